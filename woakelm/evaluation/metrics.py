"""Scores of predictions."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats

NEAR_ZERO = 0.05  # of the target's median size


@dataclass(frozen=True)
class Metrics:
    """Relative errors are fractions: 0.02 is 2%."""

    rmse: float
    mae: float
    r2: float | None  # None when the measured values do not vary
    mape: float
    max_relative_error: float


@dataclass(frozen=True)
class Percentages:
    """What relative errors are shares of: each measured value or, for a target that nears zero, its span."""

    of_span: bool
    divisor: float  # the span, or the least size that a measured value counts for

    @classmethod
    def suited_to(cls, y: Floats) -> Percentages:
        floor = NEAR_ZERO * float(np.median(np.abs(y[y != 0])) if y.any() else 1.0)
        if y.min() < floor and y.max() > -floor:
            return cls(True, float(np.ptp(y)))
        return cls(False, floor)

    def describe(self) -> str:
        if self.of_span:
            return f"The target comes near zero, so percentages are of its span ({self.divisor:.4g})."
        return "Percentages are of each measured value."


def score(actual: Floats, predicted: Floats, percentages: Percentages) -> Metrics | None:
    """Over the rows that have both values; None if there is no such row."""
    known = ~np.isnan(actual + predicted)
    if not known.any():
        return None
    actual, errors = actual[known], np.abs(actual - predicted)[known]
    relative = errors / (
        percentages.divisor if percentages.of_span else np.maximum(np.abs(actual), percentages.divisor)
    )
    square = float(np.mean(errors**2))
    return Metrics(
        rmse=square**0.5,
        mae=float(errors.mean()),
        r2=1 - square / float(actual.var()) if np.ptp(actual) else None,
        mape=float(relative.mean()),
        max_relative_error=float(relative.max()),
    )


def rounded(value: float, digits: int = 4) -> str:
    """For people: so many significant digits, and no exponent for everyday sizes."""
    return f"{value:,.0f}" if 999.5 <= abs(value) < 1e9 else f"{value:.{digits}g}"


def rmse(actual: Floats, predicted: Floats) -> float:
    return float(np.sqrt(np.mean((actual - predicted) ** 2)))
