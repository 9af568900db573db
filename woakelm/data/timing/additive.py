"""A quick stand-in for the KELM while delays are sought: a sum of curves, fitted by least squares."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from woakelm.arrays import Floats, Mask

MOST_LINGERING = 0.9  # beyond this, whitening leaves little but the instruments' noise
OWN_TERMS = 4  # of a curve, before its products
RIDGE = 1e-7  # of a column's own size, so that one which the others explain gains nothing


def standardised(values: Floats) -> Floats:
    centred = values - values.mean(axis=0)
    spread = centred.std(axis=0)
    scaled: Floats = centred / np.where(spread > 1e-12 * np.abs(values).max(axis=0), spread, np.inf)
    return scaled


def curves(values: Floats, partners: Sequence[Floats]) -> Floats:
    """(rows, candidates, terms): a line, three bends, and products with other inputs, simplest first."""
    line = standardised(values)
    soft = np.tanh(line / 2)  # so that a spike cannot pass for a curve
    square = soft * soft
    return np.stack(
        [line, square, square * soft, square * square, *(soft * it[:, None] for it in partners)], -1
    )


@dataclass(frozen=True, eq=False)
class Target:
    """Errors linger from one sample to the next. Left in, they would blur a delay and feign others."""

    y: Floats
    follows: Mask  # the sample comes straight after the one before it
    lingering: float = 0.0

    def whitened(self, values: Floats) -> Floats:
        white = values.copy()
        white[1:] -= self.lingering * values[:-1]
        white[~self.follows] = values[~self.follows] * (1 - self.lingering**2) ** 0.5
        return white

    def remainder(self, blocks: Iterable[Floats]) -> Remainder:
        basis, sizes, _ = np.linalg.svd(self.whitened(self._design(blocks)), full_matrices=False)
        basis, y = basis[:, sizes > 1e-9 * sizes[0]], self.whitened(self.y)
        return Remainder(self, basis, y - basis @ (y @ basis))

    def given(self, blocks: Iterable[Floats]) -> Target:
        """With the lingering of the errors that these columns leave."""
        design = self._design(blocks)
        errors = self.y - design @ np.linalg.lstsq(self.whitened(design), self.whitened(self.y))[0]
        errors -= errors.mean()
        carried = (errors[1:] * errors[:-1])[self.follows[1:]].sum() / max(errors @ errors, 1e-300)
        return replace(self, lingering=float(np.clip(carried, 0, MOST_LINGERING)))

    def _design(self, blocks: Iterable[Floats]) -> Floats:
        return np.column_stack([np.ones(len(self.y)), *blocks])


@dataclass(frozen=True, eq=False)
class Remainder:
    """What some columns leave unexplained of a whitened target."""

    target: Target
    basis: Floats  # orthonormal, spanning those columns
    errors: Floats

    def shares(self, candidates: Floats) -> Floats:
        """(candidates, terms): the share of it that each candidate's first one, two, … terms explain."""
        rows, count, terms = candidates.shape
        white = self.target.whitened(candidates)
        known = (self.basis.T @ white.reshape(rows, -1)).reshape(-1, count, terms).transpose(1, 0, 2)
        white = white.transpose(1, 0, 2)
        gram = white.mT @ white
        gram += RIDGE * (gram + 1) * np.eye(terms) - known.mT @ known
        along = np.linalg.solve(np.linalg.cholesky(gram), (self.errors @ white)[..., None])[..., 0]
        # The floor keeps rounding errors from being explained once a fit is exact.
        total = self.errors @ self.errors + 1e-8 * rows * self.target.y.var() + 1e-300
        shares: Floats = np.minimum(np.cumsum(along**2, axis=1) / total, 1 - 1e-12)
        return shares

    def evidence(self, shares: Floats) -> Floats:
        """The fall in the Bayesian information criterion."""
        rows, terms = len(self.errors), np.arange(1, shares.shape[1] + 1)
        free = np.maximum(rows - self.basis.shape[1] - terms, 0)
        evidence: Floats = -free * np.log1p(-shares) - np.log(rows) * terms
        return evidence

    def sizes(self) -> Remainder:
        """The size of each error: an input that only scales another's effect shows in nothing else."""
        return replace(self.target, y=np.abs(self.errors)).remainder([])
