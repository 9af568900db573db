"""Whether a large table is better served by a few wide cells than by many narrow ones.

A narrow cell is exact, but its few rows cannot average out much noise. A wide one can, if the plant is
smooth enough for a few hundred centres to describe it there.
"""

from dataclasses import replace

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.cell_solver import CellSolver
from woakelm.models.cells import OVERLAP
from woakelm.models.kelm import Design
from woakelm.models.kernels import squared_distances
from woakelm.models.parallel import in_parallel
from woakelm.models.reduced import ReducedSolver
from woakelm.tuning.folds import Fold
from woakelm.tuning.patches import least, spread
from woakelm.tuning.study import Study

FEWEST_ROWS = 10_000
WIDE_ROWS = 40_000
WIDE_CENTRES = 700
MOST_MISSED = 1.0  # variances of the noise
TRIAL_CELLS = 12  # over all folds


def with_wide_cells(study: Study) -> Study | None:
    """None where they stand no chance."""
    if len(study.used) < FEWEST_ROWS:
        return None
    wide = study.changed(lambda it: replace(it, cell_rows=WIDE_ROWS, cell_centres=WIDE_CENTRES, drift=None))
    design, count = wide.design, 2 * WIDE_CENTRES
    sample = spread(study.used, count * max(1, len(study.used) // WIDE_ROWS))
    rows = design.scaling.apply(study.problem.X[sample])
    places = design.places(rows)
    one_cell = least(squared_distances(places[[len(rows) // 2]], places)[0], count)
    solver = ReducedSolver(design.gram, design.features(rows[one_cell]), WIDE_CENTRES, design.C)
    return wide if solver.missed < MOST_MISSED else None


def beats_narrow_cells(held_out: Floats, study: Study) -> bool:
    """Compares these predictions with those of a few of the study's own cells, on the same rows."""
    X, y, count = study.problem.X, study.problem.y, TRIAL_CELLS // len(study.folds)
    trials = [trial for fold, design in study.folds for trial in _some_cells(design, X, y, fold, count)]
    rows, errors = map(np.concatenate, zip(*trials, strict=True))
    return bool(np.nansum((y - held_out)[rows] ** 2 - errors**2) < 0)


def _some_cells(design: Design, X: Floats, y: Floats, fold: Fold, count: int) -> list[tuple[Ints, Floats]]:
    """For each cell, the scored rows that it would serve and its errors on them."""
    rows, size = design.scaling.apply(X), design.cell_rows or len(y)
    places = design.places(rows)
    copies = fold.fitted if fold.leaves_one_out else None
    cells = CellSolver.of(design, rows[fold.fitted], y[fold.fitted], copies)

    def cell_around(anchor: int) -> tuple[Ints, Floats]:
        distances = squared_distances(places[[anchor]], places)[0]
        members = np.sort(least(distances[fold.fitted], size))
        expert, left_out = cells.solve(members)
        reach = np.quantile(distances[fold.fitted[members]], 1 / OVERLAP)
        served = spread(fold.scored[distances[fold.scored] <= reach], size // 2)
        if fold.leaves_one_out:
            served, at, _ = np.intersect1d(fold.fitted[members], served, return_indices=True)
            return served, left_out[at]
        parts = (
            it.predict(design.terms, design.sigma, cells.rows, rows[served]) for it in (cells.trend, expert)
        )
        return served, y[served] - sum(parts)

    return in_parallel(cell_around, spread(fold.scored, count).tolist())
