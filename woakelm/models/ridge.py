"""Ridge regression: the trend under the kernels, and a rival to them."""

import numpy as np

from woakelm.arrays import Floats

PENALTIES = np.logspace(-4, 6, 41)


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


def ridge(rows: Floats, y: Floats) -> tuple[Floats, float]:
    """With the penalty that suits the rows."""
    return fit_trend(rows, y, trend_penalty(rows, y))


def ridge_predictions(rows: Floats, y: Floats, new: Floats) -> Floats:
    slope, intercept = ridge(rows, y)
    return new @ slope + intercept
