"""The RBF kernel matrices of fixed rows, for one σ after another."""

import numpy as np
from scipy.linalg import blas

from woakelm.arrays import Floats
from woakelm.models.kernels import rbf, squared_distances

STRIP = 48  # rows built at a time, so that they stay in cache


class RBFMatrix:
    """Between the rows of X, and from other rows to them. Distances are kept; buffers hold the latest σ."""

    def __init__(self, X: Floats, others: Floats) -> None:
        self._starts = range(0, len(X), STRIP)
        self._strips = [squared_distances(X[at : at + STRIP], X[at:]) for at in self._starts]
        self._squared_others = squared_distances(others, X)
        self._upper, self._others = np.zeros((len(X), len(X))), np.empty_like(self._squared_others)
        self._sigma: float | None = None

    def multiply(self, sigma: float, vector: Floats) -> Floats:
        """K v. BLAS reads only one triangle."""
        self._build(sigma)
        product: Floats = blas.dsymv(1.0, self._upper.T, vector, lower=1)
        return product

    def at_others(self, sigma: float, weights: Floats) -> Floats:
        """For (count, rows of X) weights, the (count, other rows) predictions."""
        self._build(sigma)
        predictions: Floats = (self._others @ weights.T).T
        return predictions

    def _build(self, sigma: float) -> None:
        if sigma == self._sigma:
            return
        for at, strip in zip(self._starts, self._strips, strict=True):
            self._upper[at : at + STRIP, at:] = rbf(strip, sigma)
        for at in range(0, len(self._others), STRIP):
            rbf(self._squared_others[at : at + STRIP], sigma, out=self._others[at : at + STRIP])
        self._sigma = sigma
