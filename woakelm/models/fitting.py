"""From a design and rows to a model: one exact solve, a solve on centres, or overlapping cells."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.blueprint import Blueprint
from woakelm.models.cell_solver import CellSolver
from woakelm.models.cells import Gates, divide
from woakelm.models.expert import Expert
from woakelm.models.parallel import Report, in_parallel, single_threaded_blas
from woakelm.models.reduced import ReducedSolver
from woakelm.models.solve import FITTING, solve_exact
from woakelm.progress import Monitor

MOST_EXACT_ROWS = 10_000  # for a design without cells
CENTRES = 3_000


class Solution(NamedTuple):
    """What a `KELM` holds beside its design."""

    centres: Floats
    base: Expert
    fitted_rows: int
    local: tuple[Expert, ...] = ()
    gates: Gates | None = None


def solve_design(
    design: Blueprint, X: Floats, y: Floats, monitor: Monitor, copies: Ints | None = None
) -> tuple[Solution, Floats]:
    """The solution, and leave-one-out errors: NaN without `copies`, or for a design without cells."""
    rows = design.scaling.apply(X)
    if design.cell_rows is None:
        return _fit_whole(design, rows, y, monitor), np.full(len(y), np.nan)
    with single_threaded_blas():
        monitor.report(FITTING)
        cells, report = CellSolver.of(design, rows, y, copies), partial(monitor.report, FITTING)
        if len(y) <= 2 * design.cell_rows:
            solution, errors = _fit_one(cells, report)
        else:
            solution, errors = _fit_cells(cells, design.cell_rows, report)
    return _without_idle_rows(solution) if design.cell_centres else solution, errors


def _without_idle_rows(solution: Solution) -> Solution:
    experts = solution.base, *solution.local
    used = np.unique(np.concatenate([expert.centres for expert in experts]))
    base, *local = (replace(expert, centres=np.searchsorted(used, expert.centres)) for expert in experts)
    return solution._replace(centres=solution.centres[used], base=base, local=tuple(local))


def _fit_whole(design: Blueprint, rows: Floats, y: Floats, monitor: Monitor) -> Solution:
    mean, fitted_rows = float(y.mean()), len(rows)
    features = design.features(rows)
    if fitted_rows <= MOST_EXACT_ROWS:
        weights = solve_exact(design.gram, features, y - mean, design.C, monitor)
    else:
        solver = ReducedSolver(design.gram, features, CENTRES, design.C)
        weights = solver.fit(features, y - mean, partial(monitor.report, FITTING))
        rows = rows[solver.chosen]
    return Solution(rows, Expert(np.arange(len(rows)), weights, np.zeros(rows.shape[1]), mean), fitted_rows)


def _fit_one(cells: CellSolver, report: Report) -> tuple[Solution, Floats]:
    trend, count = cells.trend, len(cells.y)
    expert, errors = cells.solve(np.arange(count), report)
    base = replace(expert, slope=expert.slope + trend.slope, intercept=expert.intercept + trend.intercept)
    return Solution(cells.rows, base, count), errors


def _fit_cells(cells: CellSolver, size: int, report: Report) -> tuple[Solution, Floats]:
    design, rows, count = cells.design, cells.rows, len(cells.y)
    places = design.places(rows)
    gates, members = divide(places, size, lambda _: report(0.0))
    experts, errors = zip(*in_parallel(cells.solve, members, report), strict=True)
    solution = Solution(rows, cells.trend, count, experts, gates)
    if cells.copies is None:
        return solution, np.full(count, np.nan)

    blended, total = np.zeros(count), np.zeros(count)
    for cell, error, (served, say) in zip(members, errors, gates.share_out(places), strict=True):
        shared, in_cell, in_served = np.intersect1d(cell, served, assume_unique=True, return_indices=True)
        blended[shared] += say[in_served] * error[in_cell]
        total[shared] += say[in_served]
    return solution, blended / np.where(total > 0, total, np.nan)
