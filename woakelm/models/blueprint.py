"""The kernels of a KELM and how they see the rows."""

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats
from woakelm.models.drift import Drift
from woakelm.models.kernels import CACHED_VALUES, KERNELS
from woakelm.models.parallel import blocks
from woakelm.models.scaling import Scaling
from woakelm.models.terms import Term

BLOCK_ROWS = 4_096


@dataclass(frozen=True, eq=False)
class Blueprint:
    """Everything that was tuned."""

    scaling: Scaling
    C: float
    sigma: float
    terms: tuple[Term, ...] = (Term("rbf"),)  # the leading one first
    linear: Floats | None = None  # amplitudes of a linear kernel: one for each column, then the constant's
    trend_penalty: float | None = None  # if set, a ridge regression goes first and the kernels fit the rest
    drift: Drift | None = None
    cell_rows: int | None = None  # if set, a large table is divided into cells of this size
    cell_centres: int | None = None  # if set, a cell has kernels on so many of its rows at most

    def features(self, rows: Floats) -> Floats:
        """Each term's view of the scaled rows, divided by σ, side by side; then the linear kernel's."""
        views = [term.view(rows) / self.sigma for term in self.terms]
        if self.linear is not None:
            views.append(np.column_stack([rows, np.ones(len(rows))]) * np.sqrt(self.linear))
        return np.hstack(views)

    def split(self, features: Floats) -> list[Floats]:
        """Each term's features, then the linear kernel's."""
        widths = [term.width(len(self.scaling.low)) for term in self.terms]
        return np.split(features, np.cumsum(widths), axis=1)

    def gram(self, A: Floats, B: Floats) -> Floats:
        """Kernel values between two sets of features."""
        (*left, left_linear), (*right, right_linear) = self.split(A), self.split(B)
        gram: Floats = left_linear @ right_linear.T
        for term, rows, centres in zip(self.terms, left, right, strict=True):
            kernel = KERNELS[term.kernel].against(centres)
            for block in blocks(len(A), CACHED_VALUES // len(B)):
                values = kernel(rows[block])
                values *= term.amplitude
                gram[block] += values
        return gram

    def places(self, rows: Floats) -> Floats:
        """Scaled rows in the space where near means alike: all views, each counting as its term does."""
        places = np.empty((len(rows), sum(term.width(rows.shape[1]) for term in self.terms)))
        for block in blocks(len(rows), BLOCK_ROWS):
            places[block] = np.hstack([term.view(rows[block]) * term.amplitude**0.5 for term in self.terms])
        return places
