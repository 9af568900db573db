"""A model applied to many rows a block at a time, so that it can show progress and be stopped."""

from collections.abc import Callable

import numpy as np

from woakelm.arrays import Floats
from woakelm.errors import WoaKelmError
from woakelm.models.parallel import blocks
from woakelm.progress import Monitor

BLOCK_ROWS = 16_384


def blockwise(
    model: Callable[[Floats], Floats], X: Floats, monitor: Monitor | None = None, least_rows: int = 0
) -> Floats:
    monitor, answers = monitor or Monitor(), []
    for block in blocks(max(len(X), 1), max(BLOCK_ROWS, least_rows)):
        if monitor.stopped:
            raise WoaKelmError("The predictions were stopped before they were complete.")
        monitor.report(f"Predicting row {block.start + 1:,} of {len(X):,}", block.start / max(len(X), 1))
        answers.append(model(X[block]))
    return np.concatenate(answers)
