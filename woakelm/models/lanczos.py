"""One Lanczos run that solves (K + I/C) β = y for every C.

C only shifts the diagonal, and a shift leaves the Krylov space of K and y as it is. With the basis V and the
tridiagonal T = VᵀKV, β = V z where (T + I/C) z = |y| e₁: a few microseconds for each further C.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import blas, lapack

from woakelm.arrays import Floats

STEPS_AT_ONCE = 12


class ShiftedSolver:
    """`multiply(v)` gives K v. The basis grows only when a C needs it, to at most `most_steps`."""

    def __init__(self, multiply: Callable[[Floats], Floats], y: Floats, most_steps: int) -> None:
        self._multiply = multiply
        self._norm = float(np.linalg.norm(y))
        self._most_steps = min(most_steps, len(y))
        self._diagonal = np.zeros(self._most_steps + 1)
        self._beside = np.zeros(self._most_steps + 1)
        # Untouched rows of an empty array take no memory.
        self.basis = np.empty((self._most_steps + 1, len(y)))
        self.basis[0] = y / (self._norm or 1.0)
        self.steps = 0

    def solve(self, C: float, tolerance: float) -> Floats | None:
        """The shortest z with |y - (K + I/C) β| <= tolerance; None if the steps allowed do not suffice.

        The answer does not depend on how far earlier calls have grown the basis.
        """
        while True:
            if self.steps:
                # One spare row makes LAPACK give the multiplier that holds the last step's residual.
                diagonal = self._diagonal[: self.steps + 1] + 1 / C
                diagonal[-1] = np.inf
                pivots, multipliers, failed = lapack.dpttrf(diagonal, self._beside[: self.steps])
                residuals = np.cumprod(np.abs(multipliers[: failed - 1] if failed else multipliers))
                enough = np.flatnonzero(residuals * self._norm <= tolerance)
                if len(enough):
                    return self._substitute(pivots, multipliers, int(enough[0]) + 1)
                if failed or self.steps == self._most_steps:
                    return None
            self.grow(STEPS_AT_ONCE)

    def grow(self, steps: int) -> None:
        for _ in range(min(steps, self._most_steps - self.steps)):
            self._step()

    def _substitute(self, pivots: Floats, multipliers: Floats, steps: int) -> Floats:
        right = np.zeros(steps)
        right[0] = self._norm
        if steps == 1:
            return right / pivots[:1]
        z: Floats = lapack.dpttrs(pivots[:steps], multipliers[: steps - 1], right)[0]
        return z

    def _step(self) -> None:
        step = self.steps
        vector, known = self.basis[step], self.basis[: step + 1].T
        image = self._multiply(vector)
        self._diagonal[step] = blas.ddot(image, vector)
        blas.daxpy(vector, image, a=-self._diagonal[step])
        if step:
            blas.daxpy(self.basis[step - 1], image, a=-self._beside[step - 1])
        overlap = blas.dgemv(1.0, known, image, trans=1)
        blas.dgemv(-1.0, known, overlap, beta=1.0, y=image, overwrite_y=1)
        self._beside[step] = length = blas.dnrm2(image)
        np.divide(image, length or 1.0, out=self.basis[step + 1])
        self.steps += 1
