"""A simulated reactor, logged once a minute, at any length and width."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

TARGET = "Yield"
NOISE = 0.3
MOVES = 6  # what the operators and the weather do, which all tags follow in part


def simulated_plant(rows, inputs=20, seed=0):
    """Eight tags drive the yield: smoothly, through products, past a saturation and over a step.

    With one seed, a shorter log is the end of a longer one.
    """
    rng = np.random.default_rng(seed)
    loadings = rng.normal(size=(MOVES, inputs)) / np.sqrt(MOVES)
    moves = _wandering(rng.uniform(30, 300, MOVES), rows, [seed, 1])
    own = _wandering(rng.uniform(3, 30, inputs), rows, [seed, 2])
    tags = 0.8 * moves @ loadings + 0.6 * own
    feed, heat, pressure, catalyst, recycle, level, coolant, air = tags[:, :8].T
    target = (
        3 * np.tanh(feed * heat / 2)
        + 2 * np.sin(1.5 * pressure + catalyst)
        + 3 * np.exp(-((recycle - 0.5 * heat) ** 2))
        + 1.5 * np.minimum(level, 0.5)
        + 0.8 * (coolant > 0.7)
        + 0.5 * air * catalyst
        + NOISE * np.random.default_rng([seed, 3]).normal(size=rows)
    )
    readings = tags * rng.uniform(1, 20, inputs) + rng.uniform(100, 500, inputs)
    frame = pd.DataFrame(readings, columns=[f"Tag {number + 1}" for number in range(inputs)])
    frame = frame.assign(**{TARGET: 70 + target}).round(3)[::-1].reset_index(drop=True)
    frame.insert(0, "Time", pd.date_range(end="2026-01-01", periods=rows, freq="min"))
    return frame


def _wandering(minutes, rows, seed):
    """Series of unit variance, each of which forgets its past in so many minutes."""
    shocks = np.random.default_rng(seed).normal(size=(rows, len(minutes)))
    return np.column_stack(
        [
            lfilter([np.sqrt(1 - kept**2)], [1, -kept], column)
            for kept, column in zip(np.exp(-1 / minutes), shocks.T, strict=True)
        ]
    )
