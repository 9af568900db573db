"""From a table and the user's settings to the rows that a model learns from and is tested on.

The test rows are set aside before any value is judged, so nothing in them can reach the other rows.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data import checks
from woakelm.data.categories import without_absent
from woakelm.data.cleaning import CleaningSettings
from woakelm.data.cleaning.exclusions import excluded_stretches, rule_holds
from woakelm.data.cleaning.holds import repeats_last
from woakelm.data.cleaning.shutdowns import find_shutdowns
from woakelm.data.cleaning.values import ValueRule
from woakelm.data.columns import held, numbers
from woakelm.data.dataset import Dataset, Part
from woakelm.data.inputs import Choice, Roles, assign_roles, choose_inputs
from woakelm.data.ledger import Ledger
from woakelm.data.log import censored_share, fill_entries, lab_entries, value_entries
from woakelm.data.prepared import Prepared
from woakelm.data.series import early_share, target_is_held
from woakelm.data.sharing import AFRESH, Sharing, split_kind, splitter_for
from woakelm.data.splits import SplitSettings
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
    kind, reason = split_kind(table, roles, split, bool(lags and lags.settings.looks_back))
    ledger = _eligible_rows(table, cleaning, kind == "time" or lags is not None)
    places = ledger.in_use
    _leave_out_unmeasured(table, roles, cleaning, ledger)
    sharing = Sharing(ledger, split, splitter_for(table, roles, ledger.order, kind, seed), places)
    if kind == "random" or not (table.time_column or lags):  # otherwise equal rows are other readings
        sharing.tie_copies(table, roles, cleaning)
    choice, prepared, y = _split_and_clean(table, roles, cleaning, sharing, ledger, lags)
    checks.need_every_part(ledger, split)
    rows, times, preparation = ledger.rows(), table.local_times(), choice.preparation
    y, names, groups = y[rows], preparation.classes, sharing.splitter.groups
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
        groups=None if groups is None else groups[ledger.in_use],
        preparation=preparation,
        split=kind,
        split_reason=f"{reason} {AFRESH}" if sharing.is_afresh else reason,
        log=(
            *ledger.log,
            *lab_entries(table),
            *choice.log,
            *value_entries(table, preparation, ledger.order[~ledger.stopped]),
            *fill_entries(preparation, prepared.missing, rows),
        ),
        near_copies=choice.near_copies,
        censored_share=censored_share(table, roles.target),
        shutdown_rows=ledger.order[ledger.stopped],
        labels=names,
        profiles=choice.profiles,
        gap=rows_to_wait(table, lags, ledger.order[ledger.in_use & ~ledger.held_back]) if lags else 0,
    )


def _eligible_rows(table: Table, cleaning: CleaningSettings, needs_times: bool) -> Ledger:
    """Leave out the rows that their place or time rules out."""
    ledger = Ledger(table)
    for stretch, mask in excluded_stretches(table, cleaning).items():
        ledger.leave_out(mask, f"excluded: {stretch}")
    times = table.local_times()
    if needs_times and times is not None:
        ledger.leave_out(np.isnat(times), "no time", table.time_column)
    return ledger


def _leave_out_unmeasured(table: Table, roles: Roles, cleaning: CleaningSettings, ledger: Ledger) -> None:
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


def _split_and_clean(
    table: Table,
    roles: Roles,
    cleaning: CleaningSettings,
    sharing: Sharing,
    ledger: Ledger,
    lags: Lags | None,
) -> tuple[Choice, Prepared, Floats]:
    in_time = sharing.splitter.kind == "time"
    sharing.hold_out_test()
    if not cleaning.keep_shutdowns:
        _leave_out_shutdowns(table, ledger, in_time)
    for rule in cleaning.rules:
        ledger.leave_out(rule_holds(table, rule, cleaning), f"excluded by the rule {rule}")
    sharing.mend_test()
    sharing.hold_out_validation()
    learnt = _learn(table, roles, cleaning, ledger, in_time, lags)
    if not (sharing.mend_test() or sharing.is_validation_lopsided()):
        return learnt
    del learnt  # its rows may be large
    sharing.hold_out_validation()
    return _learn(table, roles, cleaning, ledger, in_time, lags)


def _learn(
    table: Table, roles: Roles, cleaning: CleaningSettings, ledger: Ledger, in_time: bool, lags: Lags | None
) -> tuple[Choice, Prepared, Floats]:
    """The inputs that the training rows show, every row prepared by them, and every row's target."""
    if lags:
        leave_out_unknown(table, lags, ledger)
    choice = choose_inputs(table, roles, ledger.rows(Part.TRAIN), cleaning, in_time)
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


def _leave_out_shutdowns(table: Table, ledger: Ledger, in_time: bool) -> None:
    # Rows without a target show a shutdown as well as any, so all rows are searched.
    unseen = np.logical_or.accumulate(ledger.held_back) if in_time else ledger.held_back
    stopped = find_shutdowns(table, ledger.order, unseen)
    ledger.stopped |= stopped
    reason = "a shutdown: most tags are at zero or frozen together"
    ledger.leave_out(ledger.in_table_order(stopped), reason, undo="keep_shutdowns")


def _leave_out_incomplete(ledger: Ledger, choice: Choice, missing: Mask, cleaning: CleaningSettings) -> None:
    if not missing.any():
        return
    first_columns: Ints = np.unique(choice.preparation.owners, return_index=True)[1]
    blanks = missing[:, first_columns].sum(axis=1, dtype=np.int16)
    ledger.leave_out(blanks == len(first_columns), "every input is missing")
    if cleaning.blanks == "fill":
        return
    # Each part is judged alone: a tag that dies late in the file must not empty the test rows.
    dropped = np.zeros(len(blanks), dtype=bool)
    for rows in map(ledger.rows, Part):
        incomplete = rows[blanks[rows] > 0]
        dropped[incomplete] = cleaning.blanks == "drop" or len(incomplete) <= FEW_INCOMPLETE * len(rows)
    ledger.leave_out(dropped, "an input is missing", undo="fill_blanks")
