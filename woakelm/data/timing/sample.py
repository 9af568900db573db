"""As many training rows as it takes to learn the lags, each with its past."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.data.timing.additive import Target
from woakelm.data.timing.clock import duration
from woakelm.data.timing.training import Training
from woakelm.errors import DataError

FEWEST = 10
SIZES = (600, 3_000)  # least and most samples taken from a long table
VALUES = 1_500_000  # samples × delays × inputs
BURST = 25  # samples on end, since a dead time shows best in the changes between neighbours


@dataclass(frozen=True, eq=False)
class Sample:
    places: Ints
    behind: Ints  # (samples, delays): the row so many steps before the newest one allowed, or -1
    target: Target

    @classmethod
    def draw(cls, training: Training, span: int) -> Sample:
        """Some of the training places that have `span` steps behind them."""
        lags, history, inputs = training.lags, training.history, len(training.plain.inputs)
        lead = lags.settings.lead
        needed = max(lead + span, 0 if lags.is_sparse else lags.settings.wait)
        places = training.places[training.depths >= needed]
        if len(places) < min(FEWEST, len(training.places) / 2):
            longest = duration(max(0, int(training.depths.max())), lags.step)
            raise DataError(
                f"The lag is longer than the data allows: a prediction would look back "
                f"{duration(needed, lags.step)}, and the longest stretch of training rows without a gap is "
                f"{longest}. Shorten the delay or the horizon, or use a longer export."
            )
        usual = np.median(np.diff(places)) if len(places) > 1 else 1
        places = _bursts(places, int(np.clip(VALUES // ((span + 1) * max(inputs, 1)), *SIZES)))
        behind = np.column_stack([history.back(lead + delay, places) for delay in range(span + 1)])
        behind = np.where((behind >= 0) & history.running[behind], history.clock.rows[behind], -1)
        return cls(places, behind, Target(training.y(places), np.append(False, np.diff(places) <= 2 * usual)))

    def recall(self, columns: Sequence[Floats]) -> Floats:
        """(samples, delays, columns), from the table's columns. Blanks take the value before, or the mean."""
        past = np.stack([np.where(self.behind < 0, np.nan, column[self.behind]) for column in columns], -1)
        if (blank := np.isnan(past)).any():
            for delay in range(past.shape[1] - 2, -1, -1):
                np.copyto(past[:, delay], past[:, delay + 1], where=blank[:, delay])
            means = np.nansum(past, axis=(0, 1)) / np.maximum((~np.isnan(past)).sum(axis=(0, 1)), 1)
            past = np.where(np.isnan(past), means, past)
        return past


def _bursts(places: Ints, count: int) -> Ints:
    if len(places) <= count:
        return places
    # Each starts anywhere in its share of the rows, so that no daily cycle aliases.
    edges = np.linspace(0, len(places), count // BURST + 1).astype(int)
    starts = np.random.default_rng(0).integers(edges[:-1], edges[1:] - BURST + 1)
    return places.take((starts[:, None] + np.arange(BURST)).ravel())
