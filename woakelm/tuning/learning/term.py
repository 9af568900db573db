"""One kernel term with its parameters open to learning."""

from __future__ import annotations

import numpy as np

from woakelm.arrays import Floats
from woakelm.models.kernels import KERNELS, Measure, measure_against
from woakelm.models.terms import Term, Warp
from woakelm.tuning.learning.adam import Parameter
from woakelm.tuning.learning.axes import PIECES, Axes

ROUGH = ("l1", "laplace")  # these do not mind the corners of a warp
MANY_COLUMNS = 40  # beyond this no mixing is learnt, and the costly L1 kernel takes the most promising
WEIGHT_STIFFNESS = 0.1
BEND_STIFFNESS = 10.0
MIXING_STIFFNESS = 10.0  # for each column
MIXING_PACE = 0.6
CENTRING = np.arange(PIECES, 0, -1) / (PIECES + 1)  # each rise's share in the mean height of the knots


class LearningTerm:
    """A piece of a warp rises by size · weight · bend · (straight + lean · ranked) / (1 + lean)."""

    def __init__(self, name: str, axes: Axes, amplitude: float) -> None:
        self.name, self._kernel, self._axes = name, KERNELS[name], axes
        absolute = self._kernel.measure == "absolute"
        self._columns = np.sort(
            np.argsort(-axes.promise, kind="stable")[: MANY_COLUMNS if absolute else None]
        )
        count = len(self._columns)
        # Among many inputs, equal weights would leave all rows equally far apart, with no gradient to follow.
        weights = np.maximum(axes.promise[self._columns], min(1.0, 8 / len(axes.promise)))
        size = 0.5 / weights.sum() if absolute else 0.7 / np.linalg.norm(weights)
        self._amplitude, self._size = Parameter(np.log(amplitude)), Parameter(np.log(size), 0.01)
        self._weights = Parameter(np.log(weights), WEIGHT_STIFFNESS)
        lean = {"l1": 1.0, "laplace": -0.5, "linear": -np.inf}.get(name, -3.0)
        self._lean = Parameter(np.full(count, max(lean, -100.0)), 0.2, pace=float(lean > -np.inf))
        self._bends = Parameter(np.zeros((count, PIECES)), BEND_STIFFNESS, pace=0.7 * (name in ROUGH))
        self._mixing = None
        if self._kernel.measure == "squared" and 1 < count <= MANY_COLUMNS:
            self._mixing = Parameter(np.eye(count), MIXING_STIFFNESS * count, MIXING_PACE / count**0.5)
        self.variation = amplitude  # how much of the target's variance it moves between the rows of a batch

    def term(self, scale: float = 1.0) -> Term:
        values = np.cumsum(np.column_stack([np.zeros(len(self._columns)), sum(self._rises())]), axis=1)
        warp = Warp(
            self._columns, self._axes.knots[self._columns], values - values.mean(axis=1, keepdims=True)
        )
        mixing = self._mixing.value.copy() if self._mixing else None
        return Term(self.name, float(self._amplitude.exp) * scale, warp, mixing)

    def matrix(self, rows: Floats) -> Floats:
        """Its kernel matrix on a batch. `descend` works on the same batch."""
        self._climb, rises = self._axes.climb(rows, self._columns), np.add(*self._rises())
        self._warped = self._climb.heights(rises) - rises @ CENTRING
        self._view = self._warped @ self._mixing.value if self._mixing else self._warped
        self._measures = measure_against(self._kernel.measure, self._view)(self._view)
        self._values = self._kernel.profile(self._measures.copy())
        variation = self._amplitude.exp * (self._values.diagonal().mean() - self._values.mean())
        self.variation += 0.2 * (float(variation) - self.variation)
        return self._amplitude.exp * self._values

    def descend(self, by_matrix: Floats, rate: float) -> None:
        """One step, given the loss's gradient by the batch's kernel matrix."""
        by_measure = by_matrix * self._kernel.slope(self._measures, self._values)
        by_view = self._amplitude.exp * _by_rows(self._kernel.measure, self._view, by_measure)
        by_warped = by_view @ self._mixing.value.T if self._mixing else by_view
        by_rise = self._climb.by_rises(by_warped) - np.outer(by_warped.sum(axis=0), CENTRING)
        straight, ranked = self._rises()
        by_bend = by_rise * (straight + ranked)
        by_weight = by_bend.sum(axis=1)
        rank_share = self._lean.exp / (1 + self._lean.exp)

        self._lean.descend((by_rise * ranked).sum(axis=1) - rank_share * by_weight, rate)
        self._bends.descend(by_bend, rate)
        self._weights.descend(by_weight, rate)
        self._size.descend(by_weight.sum(), rate)
        self._amplitude.descend(self._amplitude.exp * np.vdot(by_matrix, self._values), rate)
        if self._mixing:
            self._mixing.descend(self._warped.T @ by_view, rate)

    def _rises(self) -> tuple[Floats, Floats]:
        lean = self._lean.exp[:, None]
        scale = self._size.exp * self._weights.exp[:, None] * self._bends.exp / (1 + lean)
        return scale * self._axes.straight[self._columns], scale * lean * self._axes.ranked[self._columns]


def _by_rows(measure: Measure, rows: Floats, by_measure: Floats) -> Floats:
    """From a symmetric gradient by the measures between rows to the gradient by the rows."""
    if measure == "dot":
        gradient: Floats = 2 * by_measure @ rows
        return gradient
    if measure == "squared":
        moments: Floats = by_measure.sum(axis=1)[:, None] * rows - by_measure @ rows
        return 4 * moments
    # Single precision, and signs by clipping, are several times faster.
    pulls, signs = by_measure.astype(np.float32), np.empty(by_measure.shape, np.float32)
    sums = []
    for column in np.ascontiguousarray(rows.T * 1e20, dtype=np.float32):
        np.clip(np.subtract(column[:, None], column, out=signs), -1, 1, out=signs)
        sums.append(2 * np.vecdot(signs, pulls))
    return np.array(sums, dtype=float).T
