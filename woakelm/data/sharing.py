"""Sharing a table's rows among training, validation and test.

The test rows are chosen by their place alone, usable or not, so nothing in them can move the border.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from woakelm.arrays import Ints, Mask
from woakelm.data import checks
from woakelm.data.categories import FEW_VALUES, encode
from woakelm.data.cleaning import CleaningSettings
from woakelm.data.cleaning.sequences import thinned
from woakelm.data.columns import labels, numbers
from woakelm.data.dataset import Part
from woakelm.data.inputs import Roles, choose_inputs
from woakelm.data.ledger import Ledger
from woakelm.data.series import SplitKind, suggest_split
from woakelm.data.splits import LEFT_OUT, SplitSettings, Splitter, repeats_by_nature, row_codes
from woakelm.data.table import Table

AFRESH = "Cleaning left too few rows on one side, so those that remain were split afresh."
ENOUGH_TO_TEST = 10  # rows


def split_kind(table: Table, roles: Roles, split: SplitSettings, looks_back: bool) -> tuple[SplitKind, str]:
    kind: SplitKind
    if looks_back:
        return (
            "time",
            "The model looks back in time, so it is tested on rows later than those it learnt from.",
        )
    if roles.is_class and table.time_column is None:  # such files are often sorted by class
        kind, reason = "random", "The file has no time column, so each class is shared out at random."
    else:
        kind, reason = suggest_split(table, roles.target, split.test_size)
    if split.kind in (None, kind):
        return kind, reason
    if kind == "time":
        return "random", "A random split was asked for. These rows form a series, so its scores may flatter."
    return "time", "A split in the order of the rows was asked for."


class Sharing:
    """Writes the parts into a ledger. Its arrays are in the ledger's order."""

    def __init__(self, ledger: Ledger, split: SplitSettings, splitter: Splitter, places: Mask) -> None:
        """`places` are the rows that count towards the test share, with or without a target."""
        self._ledger, self._split, self.splitter, self._places = ledger, split, splitter, places
        if splitter.kind == "time":  # the record begins with its first result
            self._places = places & np.logical_or.accumulate(ledger.in_use)
        self.is_afresh = False

    def tie_copies(self, table: Table, roles: Roles, cleaning: CleaningSettings) -> None:
        """Keep equal rows on one side, even if a counter tells them apart."""
        order, usable, size = self._ledger.order, self._ledger.in_use, self._split.test_size
        # Which columns count is judged far from the test rows.
        parts = self._drawn(
            replace(self.splitter, groups=None), Part.TEST, size + (1 - size) / 4, self._places
        )
        early = (parts == Part.TRAIN) & usable
        log = choose_inputs(table, roles, thinned(order[early]), cleaning).log
        doubtful, numeric = {entry.column for entry in log if entry.undo}, set(table.number_columns)
        names = {source for item in roles.offered if item.name not in doubtful for source in item.sources}
        target, *inputs = (
            numbers(table, name) if name in numeric else labels(table, name)[0]
            for name in (roles.target, *sorted(names))
        )
        outcomes = (target[order] if self.splitter.classes is None else self.splitter.classes)[early]
        is_few = roles.is_class or len(np.unique(outcomes)) <= FEW_VALUES
        if not (is_few and inputs and repeats_by_nature(row_codes(inputs)[order[early]], outcomes)):
            copies = _apart(row_codes([target, *inputs])[order], ~usable)
            self.splitter = replace(self.splitter, copies=copies)

    def hold_out_test(self) -> None:
        self._ledger.held_back = self._hold_out(Part.TEST, self._split.test_size, self._places)

    def hold_out_validation(self) -> None:
        parts = self._ledger.parts
        parts[parts == Part.VALIDATION] = Part.TRAIN
        self._hold_out(Part.VALIDATION, self._split.validation_share_of_fitted, parts == Part.TRAIN)

    def mend_test(self) -> bool:
        """Split the usable rows afresh if one side has next to none, as when an export ends in a shutdown."""
        usable, size = self._ledger.in_use, self._split.test_size
        test = np.count_nonzero(self._ledger.parts == Part.TEST)
        due = (np.count_nonzero(usable) - test) * size / (1 - size)
        is_sound = max(due / 10, min(due / 3, ENOUGH_TO_TEST)) <= test <= 5 * due + 1
        if is_sound or np.array_equal(usable, self._places):
            return False
        self._ledger.parts[usable], self._places, self.is_afresh = Part.TRAIN, usable, True
        self.hold_out_test()
        return True

    def is_validation_lopsided(self) -> bool:
        """Whether cleaning has taken most of the training rows, or most of the validation rows."""
        train, held = (np.count_nonzero(self._ledger.parts == it) for it in (Part.TRAIN, Part.VALIDATION))
        share = self._split.validation_share_of_fitted
        return bool(3 * held < share * (train + held) or 3 * train < (1 - share) * (train + held))

    def _hold_out(self, part: Part, share: float, among: Mask) -> Mask:
        """The rows of `among` that went."""
        ledger = self._ledger
        checks.need_enough_rows(ledger)
        parts = self._drawn(self.splitter, part, share, among)
        tie = "repeats a row" if self.splitter.groups is None else "repeats a row or continues a group"
        ledger.leave_out(
            ledger.in_table_order(among & (parts == LEFT_OUT)), f"{tie} that the model learns from"
        )
        ledger.parts[ledger.in_use & (parts == part)] = part
        gone: Mask = among & (parts != Part.TRAIN)
        return gone

    @staticmethod
    def _drawn(splitter: Splitter, part: Part, share: float, among: Mask) -> Ints:
        parts = np.where(among, np.int64(Part.TRAIN), LEFT_OUT)
        splitter.hold_out(parts, part, share)
        return parts


def splitter_for(table: Table, roles: Roles, order: Ints, kind: SplitKind, seed: int) -> Splitter:
    """It ties the rows of a group, and those of one moment."""
    splitter = Splitter(kind, seed, copies=np.arange(len(order)))
    if roles.is_class:
        splitter = replace(splitter, classes=encode(table, roles.target, ())[0][order])
    if roles.group is not None:
        codes = labels(table, roles.group)[0][order]
        splitter = replace(splitter, groups=_apart(codes, codes < 0))
    if kind == "time" and table.time_column is not None:
        return replace(splitter, moments=table.frame[table.time_column].to_numpy()[order].view(np.int64))
    return splitter


def _apart(codes: Ints, alone: Mask) -> Ints:
    """With a code of its own for each of some rows."""
    return np.where(alone, codes.max() + np.cumsum(alone), codes)
