"""The steps by which preparing a table allows for time, and the rows that they cost."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from woakelm.arrays import Ints
from woakelm.data.dataset import LogEntry, Part
from woakelm.data.inputs import Choice
from woakelm.data.ledger import Ledger
from woakelm.data.prepared import Prepared
from woakelm.data.table import Table
from woakelm.data.timing.clock import duration
from woakelm.data.timing.lags import Lags
from woakelm.data.timing.learning import learn_lags
from woakelm.data.timing.training import Training
from woakelm.errors import DataError


def leave_out_unknown(table: Table, lags: Lags, ledger: Ledger) -> None:
    """A model cannot have learnt from a result that had not arrived when it made its first prediction."""
    if not lags.settings.wait:
        return
    clock = lags.clock(table)
    known_from, late = clock.known_from(table, lags.settings.wait), np.zeros(len(table.frame), dtype=bool)
    for rows in (ledger.rows(Part.VALIDATION), ledger.order[ledger.held_back]):
        if len(rows):
            first = clock.places_of(rows[:1])[0]
            late[clock.rows[:first][known_from[:first] > first]] = True
    if late[ledger.rows(Part.TRAIN)].all():
        raise DataError(
            f"The delay or horizon of {duration(lags.settings.wait, lags.step)} is longer than the training "
            "data. Shorten it, or use a longer export."
        )
    ledger.leave_out(late, "its target would not yet be known when the held-out rows begin")


def with_lags(
    table: Table, choice: Choice, lags: Lags, ledger: Ledger, insisted: Collection[str]
) -> tuple[Choice, Prepared]:
    """Learn the lags from the training rows, and leave out the rows that lack the history for them."""
    plain, stopped = choice.preparation, ledger.in_table_order(ledger.stopped)
    training = Training.of(table, plain, lags, ledger.rows(Part.TRAIN), stopped)
    learnt = learn_lags(training, insisted)
    lags = learnt.lags
    preparation = replace(plain.keep(lags.delays)[0], lags=lags)
    prepared = preparation.transform(table)
    early = prepared.early.copy()
    early[training.history.clock.rows] |= training.history.depth < lags.reach
    needed = (
        f"too little history: the model looks back {duration(lags.reach, lags.step)}, and never across a gap"
    )
    ledger.leave_out(early, needed if lags.reach else "every input is missing")

    reason = "it does not help on other periods than the one fitted"
    log = [
        LogEntry("column left out", reason, item.name, undo="keep_columns")
        for item in plain.inputs
        if item.name not in lags.delays
    ]
    if lags.reach and (repeated := int((np.diff(training.history.clock.moments) == 0).sum())):
        reason = "repeated timestamps: later rows look back to the last row of each"
        log.append(LogEntry("kept", reason, table.time_column, repeated))
    copies = tuple(name for name in choice.near_copies if lags.delays.get(name) == 0)
    return Choice(preparation, (*choice.log, *log), copies, learnt.profiles), prepared


def rows_to_wait(table: Table, lags: Lags, rows: Ints) -> int:
    """The most of these rows that follow one of them before its target is known."""
    clock = lags.clock(table)
    places = clock.places_of(rows)
    arrivals = np.searchsorted(places, clock.known_from(table, lags.settings.wait)[places])
    return int(np.quantile(arrivals - np.arange(1, len(places) + 1), 0.9, method="higher"))
