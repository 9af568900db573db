"""The least-squares problem of a KELM over all rows, with kernels on a few centres only (Nyström)."""

import numpy as np
import scipy

from woakelm.arrays import Floats, Ints
from woakelm.models.cells import nearest_anchor
from woakelm.models.parallel import Report, blocks
from woakelm.models.solve import Kernel, cholesky, invert_lower, solve_factored

BLOCK_ROWS = 1_000
STRIP = 192
LEAST_VARIANCE = 1e-11  # of the kernel's typical value; a centre that adds less adds rounding noise
SPARE_CANDIDATES = 500
UNUSUAL_CANDIDATES = 200  # of each kind
GOLDEN = (5**0.5 - 1) / 2


class ReducedSolver:
    """Picks at most `most` rows of X as centres: each next the one that those before it explain least."""

    def __init__(self, kernel: Kernel, X: Floats, most: int, C: float) -> None:
        candidates = _candidates(X, most + SPARE_CANDIDATES)
        matrix = kernel(X[candidates], X[candidates])
        matrix[np.diag_indices(len(matrix))] += 1e-12 / C  # so that a kernel of zeros has a centre too
        prior = matrix.diagonal().copy()
        least = LEAST_VARIANCE * np.median(prior)
        factor, pivots, rank, _ = scipy.linalg.lapack.dpstrf(matrix.T, lower=1, tol=least)
        rank = min(rank, most)
        factor, self._kernel, self._C = np.tril(factor[:, :rank]), kernel, C
        self.chosen: Ints = candidates[pivots[:rank] - 1]
        unexplained = prior[pivots[rank:] - 1] - np.sum(factor[rank:] ** 2, axis=1)
        # How much of the kernel the centres miss at the other candidates, in variances of the noise.
        self.missed = C * float(unexplained.sum()) / max(len(unexplained), 1)
        self._centres = X[self.chosen]
        self._whitening = invert_lower(factor[:rank].copy())

    def fit(self, X: Floats, y: Floats, report: Report | None = None) -> Floats:
        """A weight for each centre."""
        gram, moments = np.eye(len(self.chosen)) / self._C, np.zeros(len(self.chosen))
        for block in blocks(len(X), max(BLOCK_ROWS, len(moments))):
            if report:
                report(block.start / len(X))
            features = _lower_times(self._whitening, self._kernel(X[block], self._centres).T)
            gram += features @ features.T
            moments += features @ y[block]
        self._root = cholesky(gram, self._C)
        self._weights: Floats = solve_factored(self._root, moments) @ self._whitening
        return self._weights

    def left_out_errors(self, X: Floats, y: Floats, repeats: Ints) -> Floats:
        """For fitted rows, the error without the row and its copies, which number `repeats` together."""
        to_leverage, errors = invert_lower(self._root.copy()) @ self._whitening, np.empty(len(X))
        for block in blocks(len(X), BLOCK_ROWS):
            values = self._kernel(X[block], self._centres)
            pulls = _lower_times(to_leverage, values.T)
            leverage = repeats[block] * np.einsum("ij,ij->j", pulls, pulls)
            errors[block] = (y[block] - values @ self._weights) / np.maximum(1 - leverage, 1e-9)
        return errors


def _candidates(X: Floats, count: int) -> Ints:
    """So many rows from all over, and those of rare states: the extreme ones and the remotest."""
    if len(X) <= count + UNUSUAL_CANDIDATES:
        return np.arange(len(X))
    # Even steps could keep time with a cycle.
    usual = (np.arange(count) * GOLDEN % 1 * len(X)).astype(np.int64)
    extreme = np.argsort(-np.ptp(X, axis=0), kind="stable")[: UNUSUAL_CANDIDATES // 2]
    marks = X[usual[:SPARE_CANDIDATES]]
    remoteness = np.linalg.norm(X - marks[nearest_anchor(X, marks)], axis=1)
    remote = np.argsort(remoteness, kind="stable")[-UNUSUAL_CANDIDATES:]
    return np.unique(np.concatenate([usual, X.argmin(axis=0)[extreme], X.argmax(axis=0)[extreme], remote]))


def _lower_times(lower: Floats, matrix: Floats) -> Floats:
    """Skips most of the zeros, and unlike SciPy's BLAS lets other threads run."""
    product = np.empty(matrix.shape)
    for strip in blocks(len(lower), STRIP):
        np.matmul(lower[strip, : strip.stop], matrix[: strip.stop], out=product[strip])
    return product
