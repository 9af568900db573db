"""Averaging a model that looks back with plainer ones, unless it is surely the better.

Slow errors leave validation with few independent events, so a kernel can win there by luck. An equal-weight
combination gives up little when the kernel was right, and much less than the kernel does when it was wrong.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from woakelm.arrays import Floats
from woakelm.models.kelm import KELM, Expert
from woakelm.models.ridge import ridge, ridge_predictions
from woakelm.tuning.folds import folds_for
from woakelm.tuning.records import Problem, Tuned

PERIODS = 9  # of the validation rows, taken as independent
SURE = 2.3  # Student's t for so many periods, at 5%
MOST_GIVEN_UP = 1.25  # times the KELM's mean squared error


@dataclass(frozen=True)
class Hedge:
    """The KELM and ridge regression each get `share`. What is left goes to the last known value."""

    share: float

    def __str__(self) -> str:
        rivals = "ridge regression" if self.share == 1 / 2 else "ridge regression and the last known value"
        return f"Validation did not show the KELM to be surely better alone, so it is averaged with {rivals}."

    def applied(self, model: KELM, X: Floats, y: Floats) -> KELM:
        """Ridge regression is a slope, so the average is a KELM too."""

        def shrunk(expert: Expert, slope: Floats | float = 0.0, intercept: float = 0.0) -> Expert:
            return replace(
                expert,
                weights=self.share * expert.weights,
                slope=self.share * (expert.slope + slope),
                intercept=self.share * (expert.intercept + intercept),
            )

        base = shrunk(model.base, *ridge(model.design.scaling.apply(X), y))
        return replace(model, base=base, local=tuple(map(shrunk, model.local)))


def hedged(tuned: Tuned, problem: Problem, is_forecast: bool) -> tuple[Tuned, Hedge | None]:
    rows, y = tuned.model.design.scaling.apply(problem.X), problem.y
    linear = np.full(len(y), np.nan)
    for fold in folds_for(problem, "walk", np.arange(len(y)), 0):
        linear[fold.scored] = ridge_predictions(rows[fold.fitted], y[fold.fitted], rows[fold.scored])
    for share in (1 / 3, 1 / 2) if is_forecast and problem.is_change else (1 / 2,):
        held_out, hedge = share * (tuned.held_out + linear), Hedge(share)
        if _is_no_worse(held_out - y, tuned.held_out - y):
            model = hedge.applied(tuned.model, problem.X, y)
            return replace(tuned, model=model, held_out=held_out, notes=(*tuned.notes, str(hedge))), hedge
    return tuned, None


def _is_no_worse(errors: Floats, rival: Floats) -> bool:
    """The Diebold-Mariano test, on the means of long periods."""
    known = ~np.isnan(errors + rival)
    losses, rival = errors[known] ** 2 - rival[known] ** 2, rival[known]
    if len(losses) < PERIODS or losses.sum() > (MOST_GIVEN_UP - 1) * (rival @ rival):
        return False
    means = np.array([period.mean() for period in np.array_split(losses, PERIODS)])
    return bool(means.mean() < SURE * means.std(ddof=1) / PERIODS**0.5)
