"""The classic fitness: validation error of an RBF KELM, from one Lanczos run for each σ."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy.linalg import blas

from woakelm.arrays import Floats
from woakelm.errors import SettingsError
from woakelm.models.kernels import KERNELS
from woakelm.models.lanczos import ShiftedSolver
from woakelm.models.parallel import single_threaded_blas
from woakelm.models.rbf_matrix import RBFMatrix
from woakelm.models.ridge import ridge_predictions
from woakelm.models.solve import solve_exact
from woakelm.tuning.records import ErrorCurve

# A solve is done when its residual is this share of the validation error.
PRECISION = 1e-3
# Most moves lose. One that is this many times the best error at a rough precision is not solved further.
SCREENS = ((0.15, 1.06), (0.03, 1.01))
LEAST_ERROR = 1e-7  # of the target's spread
MOST_STEPS = 700
MOST_BASIS_VALUES = 16_000_000


class HoldoutObjective:
    """Scores (log10 C, log10 σ) on scaled rows. It is also the `Landscape` of the classic preset."""

    def __init__(self, X: Floats, y: Floats, X_val: Floats, y_val: Floats) -> None:
        self._X, self._X_val = X, X_val
        self._mean, self._spread = float(y.mean()), float(y.std()) or 1.0
        self._y, self._y_val = self._standardise(y), self._standardise(y_val)
        self._matrix = RBFMatrix(X, X_val)
        self._solvers: dict[float, ShiftedSolver] = {}
        self._images: dict[float, Floats] = {}  # validation kernel times each basis vector
        self._fitness: dict[tuple[float, ...], float] = {}
        self._best = np.inf

    def __call__(self, point: Floats) -> float:
        """Validation MSE: to full precision for a point that is or comes near the best so far."""
        log_c, log_sigma = key = tuple(point.tolist())
        if key not in self._fitness:
            fitness = self._losing_error(10**log_c, log_sigma) or self._score(10**log_c, log_sigma)[1]
            self._fitness[key], self._best = fitness, min(self._best, fitness)
        return self._fitness[key]

    @single_threaded_blas()
    def errors(self, log_c: Floats, log_sigma: float) -> tuple[Floats, Floats]:
        train, validation = np.array([self._score(C, log_sigma) for C in (10**log_c).tolist()]).T
        return train, validation

    def sweep(self, log_c: Floats, log_sigma: float) -> Floats:
        """Validation errors for many rising Cs. It starts afresh, so no digit depends on earlier calls."""
        self._solvers.clear()
        self._images.clear()
        errors = []
        for C in (10**log_c).tolist()[::-1]:  # the largest needs the longest basis
            if (scores := self._score_by_lanczos(C, log_sigma)) is None:
                return self._sweep_by_eigenvalues(10**log_c, log_sigma)
            errors.append(scores[1])
        return np.array(errors[::-1])

    @single_threaded_blas()
    def learning_curve(self, log_c: float, log_sigma: float) -> ErrorCurve:
        order = np.random.default_rng(0).permutation(len(self._y))
        sizes = np.unique(np.maximum(2, len(order) // np.array([16, 8, 4, 2])))
        y, y_val = self._y * self._spread, self._y_val * self._spread
        smaller = [
            HoldoutObjective(self._X[order[:size]], y[order[:size]], self._X_val, y_val) for size in sizes
        ]
        train, validation = np.array([each._score(10**log_c, log_sigma) for each in [*smaller, self]]).T
        return ErrorCurve(np.append(sizes, len(order)).astype(float), train, validation)

    def reference_errors(self) -> tuple[float, float]:
        linear = ridge_predictions(self._X, self._y, self._X_val)
        return self._mean_square(self._y_val), self._mean_square(self._y_val - linear)

    @single_threaded_blas()
    def weights(self, log_c: float, log_sigma: float) -> Floats:
        """β for the centred target, to the last digits that matter."""
        solver = self._solver(log_sigma)
        if (z := solver.solve(10**log_c, LEAST_ERROR * np.sqrt(len(self._y)))) is None:
            return solve_exact(partial(_gram, 10**log_sigma), self._X, self._y, 10**log_c) * self._spread
        return z @ solver.basis[: len(z)] * self._spread

    def _standardise(self, y: Floats) -> Floats:
        # Rounding removes the last-digit noise of the target's offset and unit, which could steer the whales.
        return np.round((y - self._mean) / self._spread * 2.0**24) / 2.0**24

    def _mean_square(self, residuals: Floats) -> float:
        return float(blas.ddot(residuals, residuals)) / len(residuals) * self._spread**2

    def _losing_error(self, C: float, log_sigma: float) -> float | None:
        for precision, margin in SCREENS:
            if (scores := self._score_by_lanczos(C, log_sigma, precision)) and scores[
                1
            ] > margin * self._best:
                return scores[1]
        return None

    def _score(self, C: float, log_sigma: float) -> tuple[float, float]:
        if scores := self._score_by_lanczos(C, log_sigma):
            return scores
        kernel = partial(_gram, 10**log_sigma)
        try:
            beta = solve_exact(kernel, self._X, self._y, C)
        except SettingsError:  # ill-conditioned
            return np.nan, np.nan
        return self._mean_square(beta / C), self._mean_square(
            kernel(self._X_val, self._X) @ beta - self._y_val
        )

    def _score_by_lanczos(
        self, C: float, log_sigma: float, precision: float = PRECISION
    ) -> tuple[float, float] | None:
        solver, rows = self._solver(log_sigma), len(self._y)
        assumed_error = 1.0
        while (z := solver.solve(C, precision * assumed_error * np.sqrt(rows))) is not None:
            validation = self._mean_square(blas.dgemv(1.0, self._image(log_sigma, len(z)), z) - self._y_val)
            error = max(np.sqrt(validation) / self._spread, LEAST_ERROR)
            if error > assumed_error / 2:
                # Training residuals are β/C, and the basis is orthonormal.
                return self._mean_square(z / C) * len(z) / rows, validation
            assumed_error = error
        return None

    def _sweep_by_eigenvalues(self, Cs: Floats, log_sigma: float) -> Floats:
        values, vectors = np.linalg.eigh(_gram(10**log_sigma, self._X, self._X))
        shrunk = (self._y @ vectors) / (np.maximum(values, 0) + 1 / Cs[:, None])
        residuals = shrunk @ vectors.T @ _gram(10**log_sigma, self._X, self._X_val) - self._y_val
        return np.array([self._mean_square(row) for row in residuals])

    def _solver(self, log_sigma: float) -> ShiftedSolver:
        """The most recently used solvers are kept, as far as memory allows."""
        solver = self._solvers.pop(log_sigma, None)
        if solver is None:
            while sum(kept.steps for kept in self._solvers.values()) * len(self._y) > MOST_BASIS_VALUES:
                oldest = next(iter(self._solvers))
                del self._solvers[oldest], self._images[oldest]
            solver = ShiftedSolver(partial(self._matrix.multiply, 10**log_sigma), self._y, MOST_STEPS)
            self._images[log_sigma] = np.empty((0, len(self._y_val)))
        self._solvers[log_sigma] = solver
        return solver

    def _image(self, log_sigma: float, steps: int) -> Floats:
        """(validation rows, steps)."""
        image, solver = self._images[log_sigma], self._solvers[log_sigma]
        if len(image) < solver.steps:
            added = self._matrix.at_others(10**log_sigma, solver.basis[len(image) : solver.steps])
            image = self._images[log_sigma] = np.concatenate([image, added])
        return image[:steps].T


def _gram(sigma: float, A: Floats, B: Floats) -> Floats:
    return KERNELS["rbf"].against(B / sigma)(A / sigma)
