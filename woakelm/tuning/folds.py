"""Which rows are predicted from which, for each kind of fitness."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.data.splits import row_codes
from woakelm.errors import DataError
from woakelm.models.scaling import Scaling
from woakelm.tuning.records import Problem
from woakelm.tuning.settings import Fitness

K_FOLDS = 5
WALK_BORDERS = (0.46, 0.64, 0.82, 1.0)  # each stretch is about as long as a default test part
CROSS_FITS = 3
# With fewer rows than this, what the gradient steps learnt from a row flatters its leave-one-out error.
FLATTERED_ROWS = 2_000
FLATTERED_ROWS_PER_COLUMN = 150
SPIKE = 300  # standard deviations
MOST_SPIKES = 0.02  # of a fold's scored rows; more are a change in the process


@dataclass(frozen=True, eq=False)
class Fold:
    """`scored` rows are predicted from the `fitted` ones, by a design learnt on the `studied` ones.

    A row that is both scored and fitted is left out for its own prediction.
    """

    studied: Ints
    fitted: Ints
    scored: Ints

    @property
    def leaves_one_out(self) -> bool:
        return bool(np.isin(self.scored[0], self.fitted))


def copies_of(problem: Problem) -> Ints:
    """For each row, the first row that it is a copy of.

    Equal rows are no copies where repeats are in the table's nature: where the same inputs also occur with
    another target, or a few settings make up the whole table.
    """
    rows = np.arange(len(problem.y))
    settings = row_codes(problem.X.T)
    _, first, setting = np.unique(settings, return_index=True, return_inverse=True)
    if len(first) < max(3, len(rows) / 10):
        return rows
    has_other_target = np.bincount(setting, problem.y != problem.y[first][setting]) > 0
    return np.where(has_other_target[setting], rows, first[setting])


def folds_for(problem: Problem, fitness: Fitness, rows: Ints, seed: int) -> list[Fold]:
    """Folds over `rows`, among which there are no copies."""
    if fitness == "holdout":
        held = problem.is_validation[rows]
        if held.all() or not held.any():
            raise DataError("A hold-out needs training and validation rows. Set the validation size above 0.")
        return [Fold(rows[~held], rows[~held], rows[held])]
    if fitness == "walk":
        return [_without_spikes(fold, problem.X) for fold in _walk(rows, problem.groups, problem.gap)]

    flattered = len(rows) < max(FLATTERED_ROWS, FLATTERED_ROWS_PER_COLUMN * problem.X.shape[1])
    if fitness == "loo" and not flattered:
        return [Fold(rows, rows, rows)]
    parts = _parts(problem, rows, CROSS_FITS if fitness == "loo" else K_FOLDS, seed)
    folds = [
        Fold(rows[~part] if flattered else rows, rows if fitness == "loo" else rows[~part], rows[part])
        for part in (parts == each for each in np.unique(parts))
    ]
    return [_without_spikes(fold, problem.X) for fold in folds] if flattered else folds


def _without_spikes(fold: Fold, X: Floats) -> Fold:
    """A lone row far beyond all studied ones is not scored, since it would decide the fitness by itself."""
    is_far = np.abs(Scaling.standard(X[fold.studied]).apply(X[fold.scored])).max(axis=1) > SPIKE
    if is_far.all() or not 0 < is_far.sum() <= max(3, MOST_SPIKES * len(is_far)):
        return fold
    # If it is fitted all the same, the design has to learn its scale.
    studied = np.union1d(fold.studied, fold.scored[is_far]) if fold.leaves_one_out else fold.studied
    return Fold(studied, fold.fitted, fold.scored[~is_far])


def _walk(rows: Ints, groups: Ints | None, gap: int) -> list[Fold]:
    borders = np.unique(np.maximum(1, np.round(np.multiply(WALK_BORDERS, len(rows))).astype(int)))
    folds = []
    for start, end in pairwise(borders):
        past, later = rows[: max(start - gap, (start + 1) // 2)], rows[start:end]
        if groups is not None:
            begun = np.isin(groups[later], groups[past])
            if begun.all():  # a long group: its beginning is not fitted
                past = past[~np.isin(groups[past], groups[later])]
            else:
                later = later[~begun]
        if len(past):
            folds.append(Fold(past, past, later))
    if not folds:
        raise DataError(
            "Validation in time order needs groups that follow one another. "
            "Pick a group column with more, shorter groups, or use a random split."
        )
    return folds


def _parts(problem: Problem, rows: Ints, count: int, seed: int) -> Ints:
    """A part for each row: whole groups at random, or in time order unbroken stretches."""
    bundles = np.arange(len(rows))
    if problem.groups is not None:
        _, first, bundles = np.unique(problem.groups[rows], return_index=True, return_inverse=True)
        bundles = np.argsort(np.argsort(first))[bundles]
    total = int(bundles.max()) + 1
    if total < 2:
        raise DataError(
            "Validation needs at least two groups. Pick a group column with more, shorter groups."
        )
    turns = np.arange(total) if problem.ordered else np.random.default_rng(seed).permutation(total)
    parts: Ints = turns[bundles] * count // total
    return parts
