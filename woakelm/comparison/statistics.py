"""What each optimiser achieved, and whether it really differs from the first."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from woakelm.arrays import Floats
from woakelm.comparison.race import Race

MARGIN = 0.01  # of the RMSE; a smaller gap is of no use to anyone
SIGNIFICANCE = 0.05  # for all comparisons together

Finding = Literal["better", "worse", "unproven", "level"]


@dataclass(frozen=True)
class Duel:
    """A rival against the first optimiser, seed by seed."""

    gap: float  # median share by which the rival's RMSE is higher
    p_value: float  # corrected for the number of duels

    @property
    def finding(self) -> Finding:
        if abs(self.gap) <= MARGIN:
            return "level"
        if self.p_value >= SIGNIFICANCE:
            return "unproven"
        return "better" if self.gap < 0 else "worse"


def duels(race: Race) -> dict[str, Duel]:
    reference, *rivals = race.runs
    ratios = [_log_ratios(race.finals(name), race.finals(reference)) for name in rivals]
    p_values = holm(np.array([_signed_rank_test(each) for each in ratios]))
    return {
        name: Duel(float(np.expm1(np.median(each))), p_value)
        for name, each, p_value in zip(rivals, ratios, p_values.tolist(), strict=True)
    }


def holm(p_values: Floats) -> Floats:
    """Holm's step-down correction: the chance of any false finding stays within the level."""
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


def fewest_telling_runs(rivals: int) -> int:
    """With fewer, not even a win on every seed passes the corrected test."""
    return int(np.log2(2 * rivals / SIGNIFICANCE)) + 1


def good_enough(race: Race) -> float:
    """The RMSE that lies the margin above the best on the whole surface."""
    return race.surface.least_rmse * (1 + MARGIN)


def arrivals(race: Race, name: str) -> Floats:
    """The evaluations that each run needed to be good enough; infinite if it never was."""
    is_there = race.curves(name) <= good_enough(race)
    return np.where(is_there[:, -1], is_there.argmax(axis=1) + 1.0, np.inf)


def typical_arrival(race: Race, name: str) -> float:
    """The median in whole evaluations; infinite unless most runs arrived."""
    return float(np.ceil(np.median(arrivals(race, name))))


def _log_ratios(rival: Floats, reference: Floats) -> Floats:
    """For the seeds that both finished."""
    paired = min(len(rival), len(reference))
    logs = np.log(np.maximum([rival[:paired], reference[:paired]], np.finfo(float).tiny))
    return np.asarray(logs[0] - logs[1])


def _signed_rank_test(differences: Floats) -> float:
    """Wilcoxon's, two-sided. Seeds on which both ended level say nothing either way."""
    unequal = differences[differences != 0]
    return float(scipy.stats.wilcoxon(unequal).pvalue) if len(unequal) > 1 else 1.0
