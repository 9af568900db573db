"""The parts of the target that the inputs do not explain, so that they cannot pass for effects of inputs."""

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.drift import Drift, lingering
from woakelm.tuning.learning.adam import Parameter

SLOW_SPAN = 0.3  # share of all rows
HORIZON = 0.18  # likewise: as 15% of a table is to the 85% before it
TRUSTED_DRIFT = 0.2  # taken in full, drift would make the model lean on row-to-row changes alone
LEAST_NOISE = 1e-10  # share of the kernel's diagonal; less would not factorise


class LearningNoise:
    """Independent errors, an offset for each group, and in time order a quick and a slow wander."""

    def __init__(self, rows: int, ordered: bool, groups: Ints | None) -> None:
        self._rows, self._ordered, self._groups = rows, ordered, groups
        self._white = Parameter(-3.5)
        self._shared = Parameter(np.full(2 * ordered + (groups is not None), -2.0))
        self._quick_span = Parameter(np.log(10), 0.1)
        self._floor = 0.0

    @property
    def variance(self) -> float:
        return float(self._white.exp + self._shared.exp.sum() + self._floor)

    @property
    def white(self) -> float:
        return float(self._white.exp)

    def drift(self) -> Drift | None:
        if not self._ordered:
            return None
        quick, slow = (TRUSTED_DRIFT * self._shared.exp[:2] / self.variance).tolist()
        return Drift((quick, slow), self._spans(), HORIZON * self._rows)

    def add_to(self, matrix: Floats, times: Ints) -> None:
        """For a batch of rows, by their numbers. `descend` works on the same batch."""
        self._floor = LEAST_NOISE * float(matrix.diagonal().max())
        matrix[np.diag_indices(len(times))] += self._white.exp + self._floor
        self._patterns = []
        if self._ordered:
            (quick, self._quick_gaps), (slow, _) = (lingering(times, times, span) for span in self._spans())
            self._patterns += [quick, slow]
        if self._groups is not None:
            self._patterns.append(np.equal.outer(self._groups[times], self._groups[times]).astype(float))
        for variance, pattern in zip(self._shared.exp, self._patterns, strict=True):
            matrix += variance * pattern

    def descend(self, by_matrix: Floats, rate: float) -> None:
        variances = self._shared.exp
        self._white.descend(self._white.exp * np.trace(by_matrix), rate)
        self._shared.descend(variances * [np.vdot(by_matrix, pattern) for pattern in self._patterns], rate)
        if self._ordered:
            self._quick_span.descend(
                variances[0] * np.vdot(by_matrix, self._patterns[0] * self._quick_gaps), rate
            )

    def _spans(self) -> tuple[float, float]:
        return float(self._quick_span.exp), SLOW_SPAN * self._rows
