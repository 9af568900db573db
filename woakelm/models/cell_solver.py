"""The KELM of one cell: exact on a narrow cell, and on centres for a wide one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.blueprint import Blueprint
from woakelm.models.expert import Expert
from woakelm.models.parallel import Report, blocks
from woakelm.models.reduced import ReducedSolver
from woakelm.models.ridge import fit_trend
from woakelm.models.solve import cholesky, invert_lower, solve_factored

STRIP = 125  # rows of a symmetric matrix built at a time


@dataclass(frozen=True, eq=False)
class CellSolver:
    design: Blueprint
    rows: Floats  # scaled
    trend: Expert
    y: Floats  # what the trend leaves for the kernels to fit
    copies: Ints | None  # a code for each row, shared by identical rows

    @classmethod
    def of(cls, design: Blueprint, rows: Floats, y: Floats, copies: Ints | None) -> CellSolver:
        slope, intercept = fit_trend(rows, y, design.trend_penalty)
        trend = Expert(np.arange(0), np.zeros(0), slope, intercept)
        return cls(design, rows, trend, y - intercept - rows @ slope, copies)

    def solve(self, members: Ints, report: Report | None = None) -> tuple[Expert, Floats]:
        """The expert on some rows, and its leave-one-out errors on them: NaN without `copies`."""
        design, features = self.design, self.design.features(self.rows[members])
        centres, weights, errors = (
            self._on_centres(members, features, report)
            if design.cell_centres
            else self._exactly(members, features)
        )

        slope, intercept = np.zeros(self.rows.shape[1]), 0.0
        if design.linear is not None:
            slope = design.linear[:-1] * (weights @ self.rows[centres])
            intercept = design.linear[-1] * weights.sum()
        if design.drift:
            intercept += float(design.drift.carry_over(len(self.y) - 1 - centres) @ weights) / design.C
        return Expert(centres, weights, slope, float(intercept)), errors

    def _exactly(self, members: Ints, features: Floats) -> tuple[Ints, Floats, Floats]:
        design, upper = self.design, np.zeros((len(members), len(members)))
        for strip in blocks(len(members), STRIP):
            onward = slice(strip.start, None)
            values = design.gram(features[strip], features[onward])
            if design.drift:
                values += design.drift.correlation(members[onward], STRIP) / design.C
            else:
                values[np.diag_indices(len(values))] += 1 / design.C
            upper[strip, onward] = values
        factor = cholesky(upper.T, design.C)  # which reads the lower triangle alone
        weights = solve_factored(factor, self.y[members])
        if self.copies is None:
            return members, weights, np.full(len(members), np.nan)
        return members, weights, weights / _precisions(invert_lower(factor), self.copies[members])

    def _on_centres(
        self, members: Ints, features: Floats, report: Report | None
    ) -> tuple[Ints, Floats, Floats]:
        assert self.design.cell_centres
        solver = ReducedSolver(self.design.gram, features, self.design.cell_centres, self.design.C)
        weights, errors = solver.fit(features, self.y[members], report), np.full(len(members), np.nan)
        if self.copies is not None:
            _, bundle, counts = np.unique(self.copies[members], return_inverse=True, return_counts=True)
            errors = solver.left_out_errors(features, self.y[members], counts[bundle])
        return members[solver.chosen], weights, errors


def _precisions(inverse_factor: Floats, copies: Ints) -> Floats:
    """The diagonal of (I/C + K)⁻¹. For identical rows, the sum along a row of their block of it."""
    _, first, bundle, counts = np.unique(copies, return_index=True, return_inverse=True, return_counts=True)
    for later in np.flatnonzero(first[bundle] != np.arange(len(copies))):
        inverse_factor[:, first[bundle[later]]] += inverse_factor[:, later]
    precisions: Floats = (np.einsum("ij,ij->j", inverse_factor, inverse_factor)[first] / counts)[bundle]
    return precisions
