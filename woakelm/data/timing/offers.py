"""The columns that a model could be given, and which of them earn their place."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from dataclasses import replace

import numpy as np

from woakelm.arrays import Floats, Times
from woakelm.data.timing import calendar, seasons
from woakelm.data.timing.lags import Past
from woakelm.data.timing.pruning import Trial
from woakelm.data.timing.sample import Sample
from woakelm.data.timing.taps import Tap
from woakelm.data.timing.training import Training

ANCHORED = 0.25  # the change from the last known value is modelled if its variance is under this share
HARMONICS = 8
# The share by which a block must lower the error to stay. The sum of curves misses what the KELM finds in
# combinations, so the likeliest columns go only if they do harm.
HARMLESS, USEFUL, CLEAR_GAIN = -0.003, 0.01, 0.05
# An input that acts only together with others looks idle here, and losing it costs far more than keeping an
# idle one. So a soft sensor's inputs go only if they do great harm and are few: of many, some do by chance.
HARMFUL, MOST_PRUNED = 1 / 3, 8
ROW_PRICE = 0.2  # for each share of the training rows that a long lag costs

Group = tuple[Tap, ...]


class Offers:
    """Blocks of columns at a sample's places. It starts with the target's past and the calendar."""

    def __init__(self, training: Training, sample: Sample) -> None:
        self._training, self._sample, self._settings = training, sample, training.lags.settings
        self.blocks: dict[Hashable, Floats] = {}
        self._prices: dict[Hashable, float] = {}
        self._groups = self._target_groups() if self._settings.wait else []
        self._past = self._offer_past() if self._groups else None
        self._cycles = self._offer_calendar() if self._settings.lead else ()

    def add(self, key: Hashable, block: Floats, price: float | None) -> None:
        """A block without a price is always kept."""
        self.blocks[key] = block
        if price is not None:
            self._prices[key] = price

    def prune(self, inputs: Collection[str]) -> tuple[set[Hashable], float]:
        """What stays, and its error. A soft sensor keeps all `inputs` unless fewer do clearly better."""
        trial = Trial(self.blocks, self._sample.target.y)
        if self._settings.lead:
            kept = trial.prune(self.blocks, self._prices)
            return kept, trial.error(kept)
        kept = trial.prune(self.blocks, {key: it for key, it in self._prices.items() if key not in inputs})
        if len(inputs) <= MOST_PRUNED:
            fewer = trial.prune(self.blocks, self._prices)
            if not fewer.isdisjoint(inputs) and trial.error(fewer) < (1 - HARMFUL) * trial.error(kept):
                kept = fewer
        return kept, trial.error(kept)

    def past(self, kept: Collection[Hashable]) -> Past | None:
        taps = _taps_of([group for group in self._groups if group in kept])
        return replace(self._past, taps=taps) if self._past and taps else None

    def cycles(self, kept: Collection[Hashable]) -> tuple[calendar.Cycle, ...]:
        return tuple(cycle for cycle in self._cycles if ("calendar", cycle) in kept)

    def _target_groups(self) -> list[Group]:
        """The last known value first."""
        training, settings, wait = self._training, self._settings, self._settings.wait
        if training.lags.is_sparse:
            return [(Tap(wait),)]
        longest = training.affordable
        if settings.max_lag is not None:
            longest = settings.lead + settings.max_lag if settings.lead else max(settings.max_lag, wait + 3)
        groups: list[Group] = [(tap,) for tap in seasons.recent_taps(wait) if tap.reach <= longest]
        if settings.lead:
            clock = training.history.clock
            steps = np.round((clock.moments[training.places] - clock.moments[0]) / clock.step).astype(
                np.int64
            )
            periods = seasons.periods(steps, training.y(training.places), training.lags.step)
            groups += seasons.seasonal_taps(periods, wait, training.affordable // 2)
        return [(Tap(wait),), *(group for group in groups if group[-1].reach <= training.affordable)]

    def _offer_past(self) -> Past:
        training, y, taps = self._training, self._sample.target.y, _taps_of(self._groups)
        past = Past(f"Earlier {training.plain.target}", taps, float(np.median(y)), False)
        lags = replace(training.lags, past=past)
        values = lags.past_columns(training.table, training.history, training.target)[0][self._sample.places]
        values = np.nan_to_num(values, nan=past.typical)
        last = values[:, :1]
        self.add(self._groups[0], last, CLEAR_GAIN if lags.is_sparse else None)
        for group in self._groups[1:]:
            is_recent = self._settings.lead and len(group) == 1  # a forecast has little else to go on
            lost = float(np.mean(training.depths < group[-1].reach))
            changes = values[:, [taps.index(tap) for tap in group]] - last
            self.add(group, changes, (HARMLESS if is_recent else USEFUL / 2) + ROW_PRICE * lost)
        moves_slowly = bool(np.var(y - last[:, 0]) < ANCHORED * y.var())
        return replace(past, is_anchor=moves_slowly and not lags.is_sparse)

    def _offer_calendar(self) -> tuple[calendar.Cycle, ...]:
        """It is judged without the seasonal lags, which can stand in for it here but not in the KELM."""
        training, times = self._training, self._training.table.local_times()
        if times is None or training.lags.step is None:
            return ()
        times = times[training.history.clock.rows]
        cycles = calendar.cycles_in(times[training.places], training.lags.step)
        terms: dict[str, Floats] = {it: _calendar_terms(it, times[self._sample.places]) for it in cycles}
        trial = Trial({"last": self.blocks[self._groups[0]], **terms}, self._sample.target.y)
        matters = len(trial.prune(("last", *cycles), dict.fromkeys(cycles, USEFUL))) > 1
        for cycle in cycles:
            self.add(("calendar", cycle), terms[cycle], None if matters else USEFUL)
        return cycles


def _taps_of(groups: list[Group]) -> Group:
    return tuple(dict.fromkeys(tap for group in groups for tap in group))


def _calendar_terms(cycle: calendar.Cycle, times: Times) -> Floats:
    """Enough columns for a sum of curves to follow a working day, and a weekend that differs from it."""
    hours = calendar.calendar_columns("Time of day", times)[:, 0]
    angles = np.outer(hours * np.pi / 12, np.arange(1, HARMONICS + 1))
    if cycle == "Time of day":
        return np.hstack([np.sin(angles), np.cos(angles)])
    weekday, weekend = np.hsplit(calendar.calendar_columns(cycle, times), 2)
    slower = angles[:, : HARMONICS // 2]
    return np.hstack([weekday == np.arange(6), weekend * np.sin(slower), weekend * np.cos(slower)])
