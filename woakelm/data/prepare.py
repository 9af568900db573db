"""From a table and the user's settings to the rows that a model learns from and is tested on.

The test rows are set aside before any value is judged, so nothing in them can reach the other rows.
Only when cleaning takes most of a part are the rows that remain split afresh.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data import checks
from woakelm.data.categories import encode, without_absent
from woakelm.data.cleaning import CleaningSettings
from woakelm.data.cleaning.exclusions import excluded_stretches, rule_holds
from woakelm.data.cleaning.holds import repeats_last
from woakelm.data.cleaning.sequences import thinned
from woakelm.data.cleaning.shutdowns import find_shutdowns
from woakelm.data.cleaning.values import ValueRule
from woakelm.data.columns import held, labels, numbers
from woakelm.data.dataset import Dataset, Part
from woakelm.data.inputs import Choice, Roles, assign_roles, choose_inputs
from woakelm.data.ledger import Ledger
from woakelm.data.log import censored_share, fill_entries, lab_entries, value_entries
from woakelm.data.prepared import Prepared
from woakelm.data.series import early_share, target_is_held
from woakelm.data.splits import (
    LEFT_OUT,
    SplitKind,
    SplitSettings,
    Splitter,
    repeats_by_nature,
    row_codes,
    suggest_split,
)
from woakelm.data.table import Table
from woakelm.data.timing.aligning import leave_out_unknown, rows_to_wait, with_lags
from woakelm.data.timing.clock import sampling_step
from woakelm.data.timing.lags import Lags
from woakelm.data.timing.learning import unlearnt
from woakelm.data.timing.settings import TimeSettings

FEW_INCOMPLETE = 0.2  # up to this share of a part, rows with blank inputs are dropped rather than filled


def prepare(
    table: Table,
    target: str,
    features: tuple[str, ...] | None,
    cleaning: CleaningSettings,
    split: SplitSettings,
    seed: int,
    timing: TimeSettings | None = None,
) -> Dataset:
    """Clean and split a table. `features=None` takes every column that makes a sound input."""
    roles = assign_roles(table, target, features, split.group, cleaning)
    if not (cleaning.keep_repeats or table.lab):
        roles = replace(roles, target_is_held=target_is_held(table, roles.target, split.test_size))
    timing = timing or TimeSettings()
    if not (timing.looks_back or table.lab):
        return prepare_roles(table, roles, cleaning, split, seed)
    lags = unlearnt(timing, sampling_step(table, early_share(split.test_size)), cleaning, roles.target)
    return prepare_roles(table, roles, cleaning, split, seed, lags)


def prepare_roles(
    table: Table,
    roles: Roles,
    cleaning: CleaningSettings,
    split: SplitSettings,
    seed: int,
    lags: Lags | None = None,
) -> Dataset:
    """`lags` are yet to be learnt."""
    kind, reason = _split_kind(table, roles, split, lags)
    ledger = _eligible_rows(table, roles, cleaning, kind == "time" or lags is not None)
    splitter = _splitter(table, roles, cleaning, ledger, kind, split.test_size, seed, lags is not None)
    choice, prepared, y = _split_and_clean(table, roles, cleaning, split, splitter, ledger, lags)
    if checks.is_lopsided(ledger, split):
        ledger.start_again()
        choice, prepared, y = _split_and_clean(table, roles, cleaning, split, splitter, ledger, lags)
    checks.need_every_part(ledger, split)
    rows, times, preparation = ledger.rows(), table.local_times(), choice.preparation
    y, names = y[rows], preparation.classes
    if roles.is_class:
        codes, names = preparation.target_labels(table, roles.target)
        codes, names = without_absent(codes[rows], names, len(preparation.classes))
        y = codes.astype(np.float64)
    return Dataset(
        X=prepared.X[rows],
        y=y,
        parts=ledger.parts[ledger.in_use],
        table_rows=rows,
        times=None if times is None else times[rows],
        groups=None if splitter.groups is None else splitter.groups[ledger.in_use],
        preparation=preparation,
        split=kind,
        split_reason=reason,
        log=(
            *ledger.log,
            *lab_entries(table),
            *choice.log,
            *value_entries(table, preparation, ledger.order[~ledger.stopped]),
            *fill_entries(preparation, prepared.missing[rows]),
        ),
        near_copies=choice.near_copies,
        censored_share=censored_share(table, roles.target),
        shutdown_rows=ledger.order[ledger.stopped],
        labels=names,
        profiles=choice.profiles,
        gap=rows_to_wait(table, lags, rows) if lags else 0,
    )


def _split_kind(table: Table, roles: Roles, split: SplitSettings, lags: Lags | None) -> tuple[SplitKind, str]:
    kind: SplitKind
    if lags and lags.settings.looks_back:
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


def _eligible_rows(table: Table, roles: Roles, cleaning: CleaningSettings, needs_times: bool) -> Ledger:
    """Leave out the rows that can be ruled out without judging any value."""
    ledger = Ledger(table)
    for stretch, mask in excluded_stretches(table, cleaning).items():
        ledger.leave_out(mask, f"excluded: {stretch}")
    times = table.local_times()
    if needs_times and times is not None:
        ledger.leave_out(np.isnat(times), "no time", table.time_column)
    target = roles.target
    if roles.is_class:
        blank = table.frame[target].isna().to_numpy()
    else:
        blank = np.isnan(ValueRule(censored=cleaning.censored).recorded(table, target))
    ledger.leave_out(blank, "no lab result for this time" if table.lab else "the target is blank", target)
    if roles.target_is_held:
        repeated = ledger.in_table_order(repeats_last(numbers(table, target)[ledger.order]))
        ledger.leave_out(repeated, "the target only holds its last result", target, "keep_repeats")
    ledger.leave_out(held(table, target), "the target has no new reading in this interval", target)
    checks.need_enough_rows(ledger)
    return ledger


def _splitter(
    table: Table,
    roles: Roles,
    cleaning: CleaningSettings,
    ledger: Ledger,
    kind: SplitKind,
    test_size: float,
    seed: int,
    is_lagged: bool,
) -> Splitter:
    order = ledger.order
    splitter = Splitter(kind, seed, copies=np.arange(len(order)))
    if roles.is_class:
        splitter = replace(splitter, classes=encode(table, roles.target, ())[0][order])
    if roles.group is not None:
        codes = labels(table, roles.group)[0][order]
        # A row without a group is a group of its own.
        splitter = replace(splitter, groups=row_codes([np.where(codes < 0, -1 - order, codes)]))
    if kind == "time" and table.time_column is not None:
        return replace(splitter, moments=table.frame[table.time_column].to_numpy()[order].view(np.int64))
    if kind == "time" and is_lagged:  # equal rows have different pasts
        return splitter
    # Rows that differ only in a counter are copies. Which columns count is judged far from the test rows.
    parts = ledger.parts.copy()
    replace(splitter, groups=None).hold_out(parts, Part.TEST, test_size + (1 - test_size) / 4)
    sample = thinned(order[parts == Part.TRAIN])
    doubtful = {entry.column for entry in choose_inputs(table, roles, sample, cleaning).log if entry.undo}
    names = {source for item in roles.offered if item.name not in doubtful for source in item.sources}
    numeric = set(table.number_columns)
    target, *inputs = (
        numbers(table, name) if name in numeric else labels(table, name)[0]
        for name in (roles.target, *sorted(names))
    )
    if splitter.classes is not None and inputs:
        early = parts == Part.TRAIN
        if repeats_by_nature(row_codes(inputs)[order[early]], splitter.classes[early]):
            return splitter
    return replace(splitter, copies=row_codes([target, *inputs])[order])


def _split_and_clean(
    table: Table,
    roles: Roles,
    cleaning: CleaningSettings,
    split: SplitSettings,
    splitter: Splitter,
    ledger: Ledger,
    lags: Lags | None,
) -> tuple[Choice, Prepared, Floats]:
    _hold_out(ledger, splitter, Part.TEST, split.test_size)
    if not cleaning.keep_shutdowns:
        _leave_out_shutdowns(table, ledger, splitter.kind)
    for rule in cleaning.rules:
        ledger.leave_out(rule_holds(table, rule, cleaning), f"excluded by the rule {rule}")
    if checks.is_lopsided(ledger, replace(split, validation_size=0)):
        ledger.start_again()
        _hold_out(ledger, splitter, Part.TEST, split.test_size)
    _hold_out(ledger, splitter, Part.VALIDATION, split.validation_share_of_fitted)
    if lags:
        leave_out_unknown(table, lags, ledger)
    choice = choose_inputs(table, roles, ledger.rows(Part.TRAIN), cleaning, splitter.kind == "time")
    y = choice.preparation.target_values(table)
    assert y is not None
    ledger.leave_out(np.isnan(y), "the target is a sentinel or outside its limits", roles.target)
    checks.need_enough_rows(ledger)
    checks.need_varying_target(roles.target, y[ledger.rows(Part.TRAIN)], choice.preparation.classes)
    if not (lags and lags.settings.wait):
        checks.need_an_input(choice)
    if lags:
        choice, prepared = with_lags(table, choice, lags, ledger, roles.insisted)
    else:
        prepared = choice.preparation.transform(table)
    _leave_out_incomplete(ledger, choice, prepared.missing, cleaning)
    checks.need_enough_rows(ledger)
    checks.need_varying_target(roles.target, y[ledger.rows(Part.TRAIN)], choice.preparation.classes)
    return choice, prepared, y


def _hold_out(ledger: Ledger, splitter: Splitter, part: Part, share: float) -> None:
    checks.need_enough_rows(ledger)
    parts = ledger.parts.copy()
    splitter.hold_out(parts, part, share)
    tie = "repeats a row" if splitter.groups is None else "repeats a row or continues a group"
    ledger.leave_out(ledger.in_table_order(parts == LEFT_OUT), f"{tie} that the model learns from")
    ledger.parts = parts


def _leave_out_shutdowns(table: Table, ledger: Ledger, kind: SplitKind) -> None:
    # Rows without a target show a shutdown as well as any, so all rows are searched.
    unseen = ledger.parts == Part.TEST
    if kind == "time":
        unseen[np.flatnonzero(ledger.parts == Part.TRAIN)[-1] + 1 :] = True
    stopped = find_shutdowns(table, ledger.order, unseen)
    ledger.stopped |= stopped
    reason = "a shutdown: most tags are at zero or frozen together"
    ledger.leave_out(ledger.in_table_order(stopped), reason, undo="keep_shutdowns")


def _leave_out_incomplete(ledger: Ledger, choice: Choice, missing: Mask, cleaning: CleaningSettings) -> None:
    first_columns: Ints = np.unique(choice.preparation.owners, return_index=True)[1]
    blanks = missing[:, first_columns].sum(axis=1)
    ledger.leave_out(blanks == len(first_columns), "every input is missing")
    if cleaning.blanks == "fill":
        return
    # Each part is judged alone: a tag that dies late in the file must not empty the test rows.
    dropped = np.zeros(len(blanks), dtype=bool)
    for rows in map(ledger.rows, Part):
        incomplete = rows[blanks[rows] > 0]
        dropped[incomplete] = cleaning.blanks == "drop" or len(incomplete) <= FEW_INCOMPLETE * len(rows)
    ledger.leave_out(dropped, "an input is missing", undo="fill_blanks")
