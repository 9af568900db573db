"""Small tools for values in a row."""

from __future__ import annotations

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from woakelm.arrays import Floats, Ints, Mask

ROWS_FOR_STATISTICS = 20_000

Item = TypeVar("Item", bound=np.generic)


def thinned(values: NDArray[Item]) -> NDArray[Item]:
    """Enough of the values for a quantile or a correlation, spread evenly and in their order."""
    if len(values) <= ROWS_FOR_STATISTICS:
        return values
    return values[np.linspace(0, len(values) - 1, ROWS_FOR_STATISTICS).astype(np.int64)]


def present(values: Floats) -> Floats:
    """Without the blanks. Do not write to the result."""
    blank = np.isnan(values)
    return values[~blank] if blank.any() else values


def as_index(rows: Ints) -> Ints | slice:
    """Rows that run on without a break as a slice, which takes them from a column without a copy."""
    is_run = len(rows) and rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all()
    return slice(int(rows[0]), int(rows[-1]) + 1) if is_run else rows


def runs(mask: Mask) -> tuple[Ints, Ints]:
    """The start and the length of each stretch of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2] - edges[::2]


def long_runs(mask: Mask, shortest: float) -> Mask:
    """The mask without its stretches shorter than `shortest`."""
    _, lengths = runs(mask)
    kept = np.zeros_like(mask)
    kept[mask] = np.repeat(lengths >= shortest, lengths)
    return kept


def repeats(values: Floats) -> Mask:
    """Where a value equals the one before it."""
    same = np.zeros(len(values), dtype=bool)
    same[1:] = values[1:] == values[:-1]
    return same


def carried_forward(values: Floats) -> Floats:
    """Each blank replaced by the last value before it, if there is one."""
    return values[np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))]
