"""Reading a column as it was some steps ago."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.timing.clock import Clock

FILL_REACH = 12  # steps from which a blank may borrow a reading
MOSTLY_READ = 2 / 3  # of a tap's weight; with less it counts as missing
FEWEST_FILTERED = 3  # readings in a tap, from which a filter is quicker than a pass for each


@dataclass(frozen=True)
class Tap:
    """A mean of `count` readings, `stride` steps apart, of which the newest is `delay` steps old."""

    delay: int
    count: int = 1
    decay: float = 0.0  # the time constant of a first-order lag, in steps; 0 weighs all readings alike
    stride: int = 1

    @property
    def lags(self) -> range:
        return range(self.delay, self.reach + 1, self.stride)

    @property
    def reach(self) -> int:
        return self.delay + (self.count - 1) * self.stride

    @property
    def weights(self) -> Floats:
        weights = np.exp(-np.arange(self.count) / (self.decay or np.inf))
        shares: Floats = weights / weights.sum()
        return shares

    def __str__(self) -> str:
        newest = f"t-{self.delay}" if self.delay else "t"
        if self.count == 1:
            return newest
        how = f", decay {self.decay:g}" if self.decay else f", every {self.stride}" if self.stride > 1 else ""
        return f"{newest} to t-{self.reach}{how}"


@dataclass(frozen=True, eq=False)
class History:
    """What lies behind each place of a clock."""

    clock: Clock
    running: Mask  # the places whose values count
    depth: Ints  # unbroken steps behind each place; -1 where its newest allowed row is not running

    @classmethod
    def of(cls, clock: Clock, running: Mask, stopped: Mask, lead: int) -> History:
        """A forecast cannot know what the plant did in its last `lead` steps, so only times count there."""
        running = running & ~stopped
        origin = clock.latest(lead, clock.places)
        by_values = np.where(origin >= 0, clock.stretch_starts(running, stopped)[origin], -1)
        start = np.maximum(by_values, clock.stretch_starts(np.ones_like(running)))
        return cls(clock, running, np.where(by_values >= 0, clock.steps_since(start), -1))

    def series(self, column: Floats) -> Floats:
        """A column of the table by place, with a blank at the end for the place -1."""
        return np.append(np.where(self.running, column[self.clock.rows], np.nan), np.nan)

    def back(self, lag: int, places: Ints) -> Ints:
        return np.where(self.depth[places] >= lag, self.clock.back(lag, places), -1)

    def read(self, series: Floats, tap: Tap, allowed: range) -> tuple[Floats, Mask]:
        """The tap's values, and where blanks took much of it. Fills come from `allowed` lags alone."""
        total, weight = self._sums(series, tap)
        values = total / np.where(weight > 0, weight, np.nan)
        blank = np.flatnonzero((weight == 0) & (self.depth >= tap.delay))
        for lag in _neighbours(tap, allowed):
            values[blank] = series[self.back(lag, blank)]
            blank = blank[np.isnan(values[blank])]
        return values, weight < MOSTLY_READ

    def _sums(self, series: Floats, tap: Tap) -> tuple[Floats, Floats]:
        """For every place, the weighted sum of the tap's readings and the weight of those that exist."""
        places = self.clock.places
        if tap.count < FEWEST_FILTERED or tap.stride > 1 or not len(places):
            return self._sums_by_lag(series, tap, places)
        total, weight = _filtered(series[:-1], self.clock.slots, tap)
        odd = np.flatnonzero(~self.clock.keeps_time(tap.reach) | (self.depth < tap.reach))
        total[odd], weight[odd] = self._sums_by_lag(series, tap, odd)
        return total, weight

    def _sums_by_lag(self, series: Floats, tap: Tap, places: Ints) -> tuple[Floats, Floats]:
        total, weight = np.zeros(len(places)), np.zeros(len(places))
        for lag, share in zip(tap.lags, tap.weights, strict=True):
            readings = series[self.back(lag, places)]
            known = ~np.isnan(readings)
            total += share * np.where(known, readings, 0.0)
            weight += share * known
        return total, weight


def _filtered(readings: Floats, slots: Ints, tap: Tap) -> tuple[Floats, Floats]:
    """The same sums in one pass, for readings that stand on an even grid."""

    def summed(values: Floats | Mask) -> Floats:
        delayed = np.zeros(slots[-1] + 1 + tap.delay)
        delayed[tap.delay :][slots] = values
        return np.convolve(delayed, tap.weights)[slots]

    known = ~np.isnan(readings)
    return summed(np.where(known, readings, 0.0)), summed(known)


def _neighbours(tap: Tap, allowed: range) -> Iterable[int]:
    """The last value before a blank, or failing that the next one."""
    older = range(tap.reach + 1, tap.reach + FILL_REACH + 1)
    newer = range(tap.delay - 1, tap.delay - FILL_REACH - 1, -1)
    return (lag for lag in (*older, *newer) if lag in allowed)
