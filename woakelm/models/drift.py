"""What a fit in time order allows for: errors that linger from row to row, and a straight trend."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints

PENALTIES = np.logspace(-4, 6, 41)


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


def trend_penalty(rows: Floats, y: Floats) -> float:
    """The ridge penalty with the least generalised cross-validation error."""
    centred, y = rows - rows.mean(axis=0), y - y.mean()
    spectrum, basis = np.linalg.eigh(centred.T @ centred)
    spectrum, along = np.maximum(spectrum, 0)[:, None], (y @ centred @ basis)[:, None] ** 2
    damped = spectrum + PENALTIES
    unexplained = y @ y - np.sum(along * (damped + PENALTIES) / damped**2, axis=0)
    freedom = len(y) - 1 - np.sum(spectrum / damped, axis=0)
    # With more columns than rows, the error of a fit that leaves no freedom says nothing.
    scores = np.where(freedom > 0.2 * len(y), unexplained / np.maximum(freedom, 1e-9) ** 2, np.inf)
    return float(PENALTIES[::-1][np.argmin(scores[::-1])])


def fit_trend(rows: Floats, y: Floats, penalty: float | None) -> tuple[Floats, float]:
    """Slope and intercept of a ridge regression; without a penalty, of a level line."""
    if penalty is None:
        return np.zeros(rows.shape[1]), float(y.mean())
    centre = rows.mean(axis=0)
    centred = rows - centre
    slope = np.linalg.solve(centred.T @ centred + penalty * np.eye(len(centre)), centred.T @ (y - y.mean()))
    return slope, float(y.mean() - centre @ slope)
