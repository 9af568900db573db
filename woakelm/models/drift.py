"""What a fit in time order allows for: errors that linger from row to row."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints


def lingering(times: Ints, others: Ints, span: float) -> tuple[Floats, Floats]:
    """Correlations exp(-gap / span) between two sets of times, and the gaps in spans."""
    gaps = np.minimum(np.abs(times[:, None] - others.astype(float)) / span, 100.0)
    return np.exp(-gaps), gaps


@dataclass(frozen=True)
class Drift:
    """A slow wander of the target that no input explains. Times count rows."""

    shares: tuple[float, ...]  # of the error variance; the rest is independent from row to row
    spans: tuple[float, ...]  # how long each share lingers
    horizon: float  # how far past its last row the model is meant to serve

    def correlation(self, times: Ints, first: int | None = None) -> Floats:
        """R, which stands in for I in β = (R/C + K)⁻¹ y; or only so many of its `first` rows."""
        matrix = np.eye(len(times[:first]), len(times)) * (1 - sum(self.shares))
        for share, span in zip(self.shares, self.spans, strict=True):
            matrix += share * lingering(times[:first], times, span)[0]
        return matrix

    def carry_over(self, ages: Ints) -> Floats:
        """The mean correlation of the errors over the horizon with those of rows so long before the last."""
        spans = np.array(self.spans)
        lasting = np.array(self.shares) * -np.expm1(-self.horizon / spans) * spans / self.horizon
        carried: Floats = np.exp(-np.minimum((ages[:, None] + 1) / spans, 100.0)) @ lasting
        return carried
