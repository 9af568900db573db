"""Kernel functions. Each is a profile of one measure between two rows, which come divided by σ.

docs/method.md gives their formulas.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from woakelm.arrays import Floats
from woakelm.errors import SettingsError

Measure = Literal["squared", "absolute", "dot"]  # Σ(a - b)², Σ|a - b| and Σab

CACHED_VALUES = 60_000  # kernel values at a time, so that they stay in cache
# Below this, products of kernel values turn denormal, which is many times slower.
LOWEST_EXPONENT = -300.0
# Shrinks |a|² + |b|² by more than its rounding error, so that equal rows lie at distance 0 exactly.
NORM_SHRINK = 1 - 2.0**-48
# Beyond this |b|², as with unscaled inputs, |a|² + |b|² - 2ab would lose the distance between neighbours.
LARGEST_NORM = 1e7


def squared_distances(A: Floats, B: Floats) -> Floats:
    """|a - b|² for (n, p) and (m, p) rows, as (n, m)."""
    distances: Floats = scipy.spatial.distance.cdist(A, B, "sqeuclidean")
    return distances


def measure_against(measure: Measure, B: Floats) -> Callable[[Floats], Floats]:
    """A function from (n, p) rows to their (n, m) measures against the (m, p) rows of B."""
    if measure == "dot":
        return lambda A: A @ B.T
    if measure == "absolute":
        packed = np.ascontiguousarray(B)
        return lambda A: scipy.spatial.distance.cdist(np.ascontiguousarray(A), packed, "cityblock")
    origin = B.mean(axis=0)
    centred = B - origin
    if (norms := _norms(centred)).max() > LARGEST_NORM:
        return lambda A: squared_distances(A, B)
    right = np.vstack([-2 * centred.T, np.ones(len(B)), norms])

    def squared(A: Floats) -> Floats:
        A = A - origin
        product: Floats = np.column_stack([A, _norms(A), np.ones(len(A))]) @ right
        return _at_least(product, 0.0)

    return squared


def _norms(rows: Floats) -> Floats:
    norms: Floats = np.einsum("ij,ij->i", rows, rows) * NORM_SHRINK
    return norms


def _at_least(values: Floats, floor: float) -> Floats:
    """In place. Against a scalar, clip is three times as fast as maximum."""
    return values.clip(floor, np.inf, out=values)


def _decay(values: Floats, rate: float, out: Floats | None) -> Floats:
    exponent = _at_least(np.multiply(values, -rate, out=out), LOWEST_EXPONENT)
    return np.exp(exponent, out=exponent)


def rbf(squared: Floats, sigma: float, out: Floats | None = None) -> Floats:
    """exp(-d² / (2σ²))."""
    return _decay(squared, 0.5 / sigma**2, out)


def _matern(squared: Floats) -> Floats:
    distance = np.sqrt(squared)
    squared *= 5 / 3
    distance *= 5**0.5
    squared += distance
    squared += 1
    squared *= _decay(distance, 1.0, distance)
    return squared


def _matern_slope(squared: Floats, _: Floats) -> Floats:
    distance = np.sqrt(5 * squared)
    slope = _decay(distance, 1.0, None)
    distance += 1
    slope *= distance
    slope *= -5 / 6
    return slope


def _laplace_slope(squared: Floats, values: Floats) -> Floats:
    # Equal rows stay equal whatever the metric, so the cusp between them has no slope.
    slope: Floats = -2 * np.sqrt(squared)
    slope[slope == 0] = np.inf
    return np.divide(values, slope, out=slope)


@dataclass(frozen=True)
class Kernel:
    label: str
    measure: Measure
    profile: Callable[[Floats], Floats]  # measure -> kernel value; it may overwrite its argument
    slope: Callable[[Floats, Floats], Floats | float]  # measure, kernel value -> derivative of the profile

    def against(self, B: Floats) -> Callable[[Floats], Floats]:
        """A function from (n, p) rows to their (n, m) kernel values against the (m, p) rows of B."""
        measure = measure_against(self.measure, B)
        return lambda A: self.profile(measure(A))


KERNELS = {
    "rbf": Kernel("RBF", "squared", lambda d: rbf(d, 1.0, d), lambda _, k: k / -2),
    "matern": Kernel("Matérn", "squared", _matern, _matern_slope),
    "laplace": Kernel("Laplace", "squared", lambda d: _decay(np.sqrt(d, out=d), 1.0, d), _laplace_slope),
    "l1": Kernel("L1 exponential", "absolute", lambda d: _decay(d, 1.0, d), lambda _, k: -k),
    "polynomial": Kernel(
        "cubic polynomial",
        "dot",
        lambda d: (1 + d) ** 2 * (1 + d),
        lambda d, _: 3 * (1 + d) ** 2,
    ),
    "linear": Kernel("linear", "dot", lambda d: d, lambda _, __: 1.0),
}


def check_kernel(name: str) -> None:
    if name not in KERNELS:
        raise SettingsError(f"There is no kernel named {name!r}. Choose one of {', '.join(KERNELS)}.")
