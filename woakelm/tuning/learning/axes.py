"""What is known of each input before any learning: where to bend it, and how much it seems to matter."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.terms import pieces_of

PIECES = 12
BINS = 8


@dataclass(frozen=True, eq=False)
class Axes:
    knots: Floats  # (columns, PIECES + 1), at quantiles
    straight: Floats  # (columns, PIECES), the rise over each piece of the standardised input
    ranked: Floats  # the same for its standardised rank
    promise: Floats  # (columns,), 0 to 1: the most that the input alone explains, beside the best input

    @classmethod
    def of(cls, rows: Floats, y: Floats) -> Axes:
        ordered = np.sort(rows, axis=0).T
        knots = np.array([_knots(column) for column in ordered])
        ranks = np.array([_ranks(column, at) for column, at in zip(ordered, knots, strict=True)])
        varies = np.ptp(rows, axis=0) > 0
        promise = np.array([_explained(column, y) for column in rows.T]) * varies
        straight = np.diff(knots) * varies[:, None]
        return cls(knots, straight, np.diff(ranks) * 12**0.5, promise / (promise.max() or 1.0))

    def climb(self, rows: Floats, columns: Ints) -> Climb:
        knots, values = self.knots[columns], rows.T[columns]
        piece = pieces_of(values, knots)
        return Climb(piece, ((values - knots[:, :-1].take(piece)) / np.diff(knots).take(piece)).clip(0, 1))


@dataclass(frozen=True, eq=False)
class Climb:
    """How far up its broken line each value of a batch stands. Both are (columns, rows)."""

    piece: Ints
    share: Floats  # of that piece

    def heights(self, rises: Floats) -> Floats:
        """(rows, columns), given how much each piece rises."""
        below = np.cumsum(rises, axis=1) - rises
        heights: Floats = below.take(self.piece) + self.share * rises.take(self.piece)
        return heights.T

    def by_rises(self, by_heights: Floats) -> Floats:
        """From a gradient by the heights to the gradient by the rises."""
        on_piece, within = (
            np.bincount(self.piece.ravel(), pulls.ravel(), len(self.piece) * PIECES).reshape(-1, PIECES)
            for pulls in (by_heights.T, by_heights.T * self.share)
        )
        gradient: Floats = on_piece.sum(axis=1, keepdims=True) - np.cumsum(on_piece, axis=1) + within
        return gradient


def _knots(ordered: Floats) -> Floats:
    knots = np.unique(ordered[np.linspace(0, len(ordered) - 1, PIECES + 1).round().astype(int)])
    # Values apart only by rounding would make a cliff of the piece between them.
    knots = knots[np.diff(knots, prepend=-np.inf) > 1e-9]
    if len(knots) == 1:
        knots = np.append(knots, knots[0] + 1)
    while len(knots) <= PIECES:  # a column of few values
        widest = int(np.argmax(np.diff(knots)))
        knots = np.insert(knots, widest + 1, knots[widest : widest + 2].mean())
    return knots


def _ranks(ordered: Floats, knots: Floats) -> Floats:
    values, first, counts = np.unique(ordered, return_index=True, return_counts=True)
    ranks: Floats = np.interp(knots, values, (first + counts / 2) / len(ordered))
    return ranks


def _explained(column: Floats, y: Floats) -> float:
    """The spread of the target's means over bins of the input, less what chance gives."""
    bins = np.searchsorted(np.quantile(column, np.arange(1, BINS) / BINS), column)
    counts, sums = np.bincount(bins), np.bincount(bins, y - y.mean())
    chance = (np.count_nonzero(counts) - 1) * y.var()
    return float(np.sqrt(max(np.sum(sums**2 / np.maximum(counts, 1)) - chance, 0.0) / len(y)))
