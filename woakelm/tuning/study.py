"""What is settled before WOA starts: the folds, and a design for each of them and for the final model."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.kelm import Design
from woakelm.models.scaling import Scaling
from woakelm.models.terms import Term
from woakelm.progress import Monitor
from woakelm.tuning.folds import Fold, copies_of, folds_for
from woakelm.tuning.learning.learner import CELL_ROWS, Learner, learn
from woakelm.tuning.patches import spread
from woakelm.tuning.records import Problem
from woakelm.tuning.settings import Fitness, SearchSettings

QUICK_ROWS = 1_000  # so few need no hurry
HURRIED_ROWS = 3_000
HURRIED_CELL_ROWS = 300
FOR_EVER = 1e12  # rows
GRAIN = 2.0**-20  # of the target's spread


@dataclass(frozen=True, eq=False)
class Study:
    problem: Problem
    y: Floats  # standardised
    variance: float  # of the target
    fitness: Fitness
    copies: Ints  # for each row, the first row that it is a copy of
    design: Design  # with a first guess at C and σ
    folds: list[tuple[Fold, Design]]  # each with a design that has learnt nothing from its scored rows
    used: Ints  # the rows that models are fitted to

    @classmethod
    def of(cls, problem: Problem, settings: SearchSettings, monitor: Monitor) -> Study:
        deviation = float(problem.y.std()) or 1.0
        # Rounding removes the last-digit noise of the target's offset and unit, which could steer the search.
        y = np.round((problem.y - problem.y.mean()) / deviation / GRAIN) * GRAIN
        asked = settings.fitness_for(problem.ordered, problem.groups is not None)
        fitness: Fitness = "holdout" if problem.is_validation.any() else asked
        forward = fitness == "walk" or (fitness == "holdout" and problem.ordered)
        everything = np.arange(len(y))
        copies = everything if fitness == "holdout" else copies_of(problem)
        rows = np.unique(copies)
        folds = folds_for(problem, fitness, rows, settings.seed)

        if settings.preset == "classic":
            scaling = Scaling.min_max(problem.X[~problem.is_validation])
            design = Design(scaling, 100.0, 0.5, (Term(settings.kernel or "rbf"),), cell_rows=CELL_ROWS)
            designs = [design] * len(folds)
        else:
            design, designs = _learnt(problem, y, rows, folds, forward, settings, monitor)
        pairs = list(zip(folds, designs, strict=True))
        study = cls(problem, y, deviation**2, fitness, copies, design, pairs, everything)
        return study.changed(_carrying_no_offset) if problem.is_change else study

    def at(self, C: float, sigma: float) -> Study:
        return self.changed(lambda design: replace(design, C=C, sigma=sigma))

    def without_trend(self) -> Study:
        return self.changed(lambda design: replace(design, trend_penalty=None))

    @property
    def is_hurried(self) -> bool:
        return self.design.cell_rows == HURRIED_CELL_ROWS

    @property
    def can_hurry(self) -> bool:
        return len(self.used) > QUICK_ROWS and not self.is_hurried

    def hurried(self) -> Study:
        """For a stopped run: so few rows, in such small cells, that what is left to do takes a moment."""
        if not self.can_hurry:
            return self
        scored = [spread(fold.scored, HURRIED_ROWS // 10) for fold, _ in self.folds]
        used = np.unique(np.concatenate([spread(self.used, HURRIED_ROWS), *scored]))
        folds = [
            (
                replace(
                    fold, fitted=np.intersect1d(fold.fitted, used), scored=np.intersect1d(fold.scored, used)
                ),
                design,
            )
            for fold, design in self.folds
        ]
        return replace(self, folds=folds, used=used).changed(
            lambda design: replace(design, cell_rows=HURRIED_CELL_ROWS)
        )

    def changed(self, change: Callable[[Design], Design]) -> Study:
        """With the same change to every design."""
        final = change(self.design)
        folds = [(fold, final if design is self.design else change(design)) for fold, design in self.folds]
        return replace(self, design=final, folds=folds)


def _learnt(
    problem: Problem,
    y: Floats,
    rows: Ints,
    folds: list[Fold],
    forward: bool,
    settings: SearchSettings,
    monitor: Monitor,
) -> tuple[Design, list[Design]]:
    """The final design, and that of each fold."""

    def learner_on(studied: Ints) -> Learner:
        groups = None if problem.groups is None else problem.groups[studied]
        X = problem.X[studied]
        return Learner(X, y[studied], settings.kernel, ordered=forward, groups=groups, seed=settings.seed)

    final = learner_on(rows)
    own = {at: learner_on(fold.studied) for at, fold in enumerate(folds) if len(fold.studied) < len(rows)}
    learn([final, *own.values()], monitor)
    design = final.design()
    return design, [own[at].design(design.C) if at in own else design for at in range(len(folds))]


def _carrying_no_offset(design: Design) -> Design:
    return replace(design, drift=design.drift and replace(design.drift, horizon=FOR_EVER))
