"""A table's training rows, laid out in time. Nothing later has any say in the lags."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.preparation import Preparation
from woakelm.data.table import Table
from woakelm.data.timing.lags import Lags
from woakelm.data.timing.taps import History

SPARSE = 0.5  # a target measured in fewer of the rows is a sampled one
KEPT_SHARE = 0.7  # of the training rows, by any lag that the user has not asked for


@dataclass(frozen=True, eq=False)
class Training:
    table: Table
    plain: Preparation
    lags: Lags  # as yet without taps
    columns: dict[str, Floats]  # the plain ones, by row of the table
    target: Floats  # likewise
    history: History  # with the hindsight of cleaning, so that no row is fitted or scored across a shutdown
    places: Ints

    @classmethod
    def of(cls, table: Table, plain: Preparation, lags: Lags, rows: Ints, stopped: Mask) -> Training:
        columns, target = plain.readings(table), plain.target_values(table)
        assert target is not None
        clock = lags.clock(table)
        places = clock.places_of(rows)
        measured = np.mean(~np.isnan(target[clock.rows[places[0] : places[-1] + 1]]))
        lags = replace(lags, is_sparse=bool(table.lab or plain.target_is_held or measured <= SPARSE))
        running = lags.running(table, columns, target)
        history = History.of(clock, running[clock.rows], stopped[clock.rows], 0)
        return cls(table, plain, lags, columns, target, history, places)

    @cached_property
    def affordable(self) -> int:
        """How many steps back a model may look unasked, without losing many training rows."""
        return min(int(np.quantile(self.depths, 1 - KEPT_SHARE)), int(self.places[-1]) // 4)

    @cached_property
    def depths(self) -> Ints:
        return self.history.depth[self.places]

    def y(self, places: Ints) -> Floats:
        return self.target[self.history.clock.rows[places]]
