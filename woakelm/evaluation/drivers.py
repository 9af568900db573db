"""Which inputs a model leans on."""

from collections.abc import Callable

import numpy as np

from woakelm.arrays import Floats
from woakelm.evaluation.metrics import rmse
from woakelm.models.kelm import BATCH_VALUES
from woakelm.models.parallel import blocks

PREDICTIONS = 4_000  # in all, shared among the inputs
FEWEST_ROWS = 30
MOST_ROWS = 400


def importances(
    predict: Callable[[Floats], Floats],
    X: Floats,
    y: Floats,
    owners: tuple[str, ...],
    donors: Floats,
    seed: int,
) -> dict[str, float]:
    """How far RMSE on held-out rows rises when an input takes values from random `donors`, largest first."""
    rng = np.random.default_rng(seed)
    names = list(dict.fromkeys(owners))
    count = int(np.clip(PREDICTIONS // len(names), FEWEST_ROWS, MOST_ROWS))
    rows = np.resize(rng.permutation(len(y)), count)  # few rows are used several times over
    X, y, donated = X[rows], y[rows], donors[rng.integers(len(donors), size=count)]
    intact = rmse(y, predict(X))
    rises: dict[str, float] = {}
    for batch in blocks(len(names), BATCH_VALUES // X.size):  # a model sets up its kernels anew for each call
        swapped = [np.where(np.equal(owners, name), donated, X) for name in names[batch]]
        predictions = np.split(predict(np.vstack(swapped)), len(swapped))
        rises |= {name: rmse(y, each) - intact for name, each in zip(names[batch], predictions, strict=True)}
    return dict(sorted(rises.items(), key=lambda item: -item[1]))
