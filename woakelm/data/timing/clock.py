"""Which row stands so many sampling steps before another. Steps follow time, not row numbers."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from woakelm.arrays import Ints, Mask
from woakelm.data.columns import time_order
from woakelm.data.table import Table
from woakelm.errors import DataError

SECOND = 1_000_000
DAY = 86_400 * SECOND
UNITS = {"s": SECOND, "min": 60 * SECOND, "h": 3_600 * SECOND, "d": DAY}
GAP = 3.5  # steps between two rows; a lost scan or two is only a blank
MOST_REPEATED = 0.2  # share of rows that may repeat the time before them


def moments_of(table: Table) -> tuple[Ints, Ints]:
    """The rows that have a time, oldest first, and that time in microseconds."""
    assert table.time_column is not None
    times = table.frame[table.time_column].to_numpy().astype("datetime64[us]", copy=False)
    rows = time_order(table)[: np.count_nonzero(~np.isnat(times))]
    return rows, times.view(np.int64)[rows]


def sampling_step(table: Table, share: float = 0.7) -> int | None:
    """The usual microseconds between rows, in the earliest `share` of them. None without a time column."""
    if table.time_column is None:
        return None
    moments = moments_of(table)[1]
    intervals = np.diff(moments[: max(2, int(share * len(moments)))])
    if not len(intervals):
        raise DataError(
            f"'{table.time_column}' has too few times to show a sampling step. Use a longer file."
        )
    if (repeated := float(np.mean(intervals == 0))) > MOST_REPEATED:
        raise DataError(
            f"{repeated:.0%} of the rows have a repeated timestamp in '{table.time_column}', so delays are "
            'unclear. Put them on a common interval (--interval), or count rows (--time-column "").'
        )
    usual = int(np.quantile(intervals[intervals > 0], 0.5, method="lower"))
    near = intervals[np.abs(intervals - usual) < usual / 2]
    # Calendar months, or a logger that jitters, have no one interval.
    return usual if np.mean(near == usual) > 0.9 else round(float(f"{near.mean():.3g}"))


def duration(steps: int, step: int | None) -> str:
    """Such as "40 min", "2.5 h" or, without a time column, "4 rows"."""
    unit, scale = scale_for(steps, step)
    return (
        f"{steps:,} row{'s' * (steps != 1)}" if step is None else f"{float(f'{steps * scale:.3g}'):g} {unit}"
    )


def scale_for(steps: int, step: int | None) -> tuple[str, float]:
    """The largest unit that so many steps fill exactly or at least twice, and one step in that unit."""
    if step is None:
        return "rows", 1.0
    length = max(steps, 1) * step
    unit = next((name for name, size in reversed(UNITS.items()) if length >= 2 * size or length == size), "s")
    return unit, step / UNITS[unit]


@dataclass(frozen=True, eq=False)
class Clock:
    """A table's rows in time order. A place counts along that order, and -1 is no place."""

    rows: Ints
    moments: Ints
    step: int

    @classmethod
    def of(cls, table: Table, step: int | None) -> Clock:
        if step is None or table.time_column is None:
            return cls(time_order(table), np.arange(len(table.frame)), 1)
        return cls(*moments_of(table), step)

    @cached_property
    def places(self) -> Ints:
        return np.arange(len(self.rows))

    @cached_property
    def _is_regular(self) -> bool:
        return bool((np.diff(self.moments) == self.step).all())

    @cached_property
    def _slack(self) -> int:
        """How late a row may be and still stand for a step. In a finer file it must not take in the next."""
        return 0 if self._is_regular else int(min(self.step / 4, np.median(np.diff(self.moments)) / 2))

    def places_of(self, rows: Ints) -> Ints:
        """Of table rows that have a time."""
        by_row = np.full(self.rows.max(initial=0) + 1, -1)
        by_row[self.rows] = self.places
        return by_row[rows]

    @cached_property
    def slots(self) -> Ints:
        """Each place on an even grid of steps, where a lost scan leaves a slot free."""
        strides = np.round(np.diff(self.moments) / self.step).clip(1, math.ceil(GAP)).astype(np.int64)
        return np.append(0, np.cumsum(strides))[: len(self.rows)]

    def keeps_time(self, reach: int) -> Mask:
        """Where `back` finds, for up to `reach` steps, just what stands so many slots before."""
        if self._is_regular:
            return np.ones(len(self.rows), dtype=bool)
        errors = pd.Series(self.moments - self.moments[0] - self.slots * self.step).rolling(reach + 1)
        steady: Mask = (errors.max() - errors.min()).to_numpy() <= self._slack
        return steady

    def latest(self, lag: int, places: Ints) -> Ints:
        """The newest place that is at least `lag` steps before each of `places`."""
        if lag == 0 or self._is_regular:
            return np.maximum(places - lag, -1)
        return (
            np.searchsorted(self.moments, self.moments[places] - lag * self.step + self._slack, "right") - 1
        )

    def back(self, lag: int, places: Ints) -> Ints:
        """The place `lag` steps before each of `places`, where the file has one."""
        found = self.latest(lag, places)
        if self._is_regular:
            return found
        age = self.moments[places] - self.moments[found]
        return np.where(age < (lag + 1) * self.step - self._slack, found, -1)

    def steps_since(self, earlier: Ints) -> Ints:
        """For every place, the whole steps since another."""
        return (self.moments - self.moments[earlier] + self._slack) // self.step

    def stretch_starts(self, running: Mask, stopped: Mask | None = None) -> Ints:
        """For each running place, the first of its stretch. A gap or a stop between two ends a stretch."""
        places = np.flatnonzero(running)
        begins = np.ones(len(places), dtype=bool)
        begins[1:] = np.diff(self.moments[places]) > GAP * self.step
        if stopped is not None:
            begins[1:] |= np.diff(np.cumsum(stopped)[places]) > 0
        starts = np.full(len(running), -1)
        starts[places] = np.maximum.accumulate(np.where(begins, places, 0))
        return starts

    def known_from(self, table: Table, wait: int) -> Ints:
        """For each place, the first at which its target is known: `wait` steps on, and never at once."""
        taken, slack = self.moments, self._slack
        if table.lab is not None and self.step > 1:
            taken, slack = taken + table.lab.lateness[self.rows], 0
        return np.searchsorted(self.moments, taken + max(wait * self.step - slack, 1))


def latest_known(measured: Ints, known_from: Ints) -> Ints:
    """For every place, which of the `measured` places is the newest known there; -1 if none is yet."""
    return np.searchsorted(known_from[measured], np.arange(len(known_from)), "right") - 1
