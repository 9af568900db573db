"""Long blocks in which most tags stand at zero or are frozen together."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.cleaning.sequences import as_index, long_runs, present, repeats, runs, thinned
from woakelm.data.columns import numbers
from woakelm.data.table import Table

SHORTEST = 12  # rows
NEAR_ZERO = 0.02  # of a tag's running level, since a stopped flow meter still shows noise
LIVE_MOVES = 0.3
LIVE_LEVELS = 20


def find_shutdowns(table: Table, rows: Ints, unseen: Mask) -> Mask:
    """Which of `rows`, given in time order, lie in a shutdown.

    The `unseen` ones are judged among all the rows, but have no say in how the others are judged.
    """
    ordered, seen = as_index(rows), as_index(np.flatnonzero(~unseen))
    votes = np.zeros((2, len(rows)), dtype=np.int16)  # idle tags, live tags
    seen_votes = votes[:, seen].copy()
    for name in table.number_columns:
        values = numbers(table, name)[ordered]
        seen_values = values[seen]
        readings = present(seen_values)
        if is_live(readings):
            band = zero_band(readings)
            _vote(votes, values, band)
            _vote(seen_votes, seen_values, band)
    seen_idle = _mostly_idle(seen_votes)
    shortest = _longer_than_chance(seen_idle)
    stopped = _blocks(_mostly_idle(votes), shortest)
    stopped[seen] = _blocks(seen_idle, shortest)
    return stopped


def idle_rows(tags: Iterable[Floats], bands: Iterable[float], count: int) -> Mask:
    """Where most of the tags are frozen, or within their bands around zero."""
    votes = np.zeros((2, count), dtype=np.int16)
    for values, band in zip(tags, bands, strict=True):
        _vote(votes, values, band)
    return _mostly_idle(votes)


def is_live(readings: Floats) -> bool:
    """Whether a tag normally moves, unlike a set point, a design level or a held lab value."""
    moves = len(readings) - np.count_nonzero(repeats(readings))
    return bool(moves >= LIVE_MOVES * len(readings)) and len(np.unique(thinned(readings))) >= LIVE_LEVELS


def zero_band(readings: Floats) -> float:
    """How near zero a tag counts as stopped. One that swings both ways passes zero in its ordinary work."""
    # Counting each value once keeps both a long stop and a repeated sentinel from setting the level.
    levels = np.unique(thinned(readings))
    band = NEAR_ZERO * float(np.quantile(np.abs(levels), 0.6))
    low, high = np.quantile(levels, [0.05, 0.95])
    return 0.0 if min(-low, high) > 5 * band else band


def _vote(votes: NDArray[np.int16], values: Floats, band: float) -> None:
    votes[0] += repeats(values) | ((values <= band) & (values >= -band))
    votes[1] += ~np.isnan(values)


def _mostly_idle(votes: NDArray[np.int16]) -> Mask:
    idle: Mask = (votes[0] >= 2) & (votes[0] > votes[1] // 2)
    return idle


def _longer_than_chance(idle: Mask) -> float:
    """Where a historian's dead band makes short pauses common, a block must be longer to be unmistakable."""
    _, lengths = runs(idle)
    pauses = lengths[lengths < SHORTEST]
    return max(SHORTEST, 2 * float(pauses.mean() * np.log(len(pauses)))) if len(pauses) else SHORTEST


def _blocks(idle: Mask, shortest: float) -> Mask:
    blocks = long_runs(idle, shortest)
    # A flicker of a row or two does not end a shutdown.
    flickers = ~blocks & ~long_runs(~blocks, 3)
    return blocks | flickers if blocks.any() else blocks
