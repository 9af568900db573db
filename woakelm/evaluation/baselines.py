"""Simple models, fitted on the KELM's rows, that it has to beat."""

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.lanczos import ShiftedSolver
from woakelm.models.parallel import blocks
from woakelm.models.ridge import ridge, ridge_predictions
from woakelm.models.scaling import Scaling

MOST_COMPONENTS = 20
HIDDEN_UNITS = 150
MOST_ELM_ROWS = 100_000  # past it, rows are taken at even steps


def baseline_predictions(X: Floats, y: Floats, X_new: Floats, ordered: bool, seed: int) -> dict[str, Floats]:
    rng, scaling = np.random.default_rng(seed), Scaling.standard(X)
    rows, new = scaling.apply(X), scaling.apply(X_new)
    return {
        "mean": np.full(len(new), y.mean()),
        "linear": ridge_predictions(rows, y, new),
        "pls": _pls(rows, y, new, np.arange(len(y)) if ordered else rng.permutation(len(y))),
        "elm": _elm(rows, y, new, rng),
    }


def pls_stages(X: Floats, y: Floats, new: Floats, most: int) -> Floats:
    """(new rows, components): the predictions of partial least squares with 1, 2, … components.

    For one target, that is least squares within the first vectors of a Lanczos run on XᵀX and Xᵀy.
    """
    centre = X.mean(axis=0)
    centred = X - centre
    gram, moments = centred.T @ centred, (y - y.mean()) @ centred
    lanczos = ShiftedSolver(gram.dot, moments, most)
    lanczos.grow(most)
    bases = (lanczos.basis[: count + 1] for count in range(lanczos.steps))
    slopes = [np.linalg.lstsq(it @ gram @ it.T, it @ moments, rcond=1e-12)[0] @ it for it in bases]
    predictions: Floats = (new - centre) @ np.transpose(slopes) + y.mean()
    return predictions


def _pls(X: Floats, y: Floats, new: Floats, order: Ints) -> Floats:
    """With as many components as suit the last fifth of `order`."""
    fitted, held = np.split(order, [int(0.8 * len(order))])
    stages = pls_stages(X[fitted], y[fitted], X[held], MOST_COMPONENTS)
    components = 1 + int(np.argmin(np.mean((stages - y[held, None]) ** 2, axis=0)))
    return pls_stages(X, y, new, components)[:, -1]


def _elm(X: Floats, y: Floats, new: Floats, rng: np.random.Generator) -> Floats:
    """The KELM's ancestor: a random hidden layer and a ridge output."""
    weights = rng.normal(size=(X.shape[1], HIDDEN_UNITS)) / np.sqrt(X.shape[1])
    biases = rng.normal(size=HIDDEN_UNITS)
    rows = slice(None, None, -(-len(X) // MOST_ELM_ROWS))
    slope, intercept = ridge(np.tanh(X[rows] @ weights + biases), y[rows])
    outputs = [np.tanh(new[block] @ weights + biases) @ slope for block in blocks(len(new), MOST_ELM_ROWS)]
    predictions: Floats = np.concatenate(outputs) + intercept
    return predictions
