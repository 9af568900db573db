"""One kernel of a blend, with its own view of the inputs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.kernels import CACHED_VALUES
from woakelm.models.parallel import blocks


@dataclass(frozen=True, eq=False)
class Warp:
    """For each column a rising broken line through (knots, values), whose end pieces run on for ever."""

    columns: Ints
    knots: Floats  # (columns, points), strictly rising
    values: Floats  # (columns, points); their range is the input's weight

    def apply(self, rows: Floats) -> Floats:
        warped = np.empty((len(rows), len(self.columns)))
        slopes = np.diff(self.values) / np.diff(self.knots)
        knots, values = self.knots[:, :-1].ravel(), self.values[:, :-1].ravel()
        for block in blocks(len(rows), CACHED_VALUES // len(self.columns)):
            columns = rows[block].T[self.columns]
            piece = pieces_of(columns, self.knots)
            warped[block] = (values.take(piece) + slopes.take(piece) * (columns - knots.take(piece))).T
        return warped


def pieces_of(columns: Floats, knots: Floats) -> Ints:
    """For (columns, rows) values, the piece that each lies on. Pieces are numbered on through the columns."""
    # With so few knots, counting them is several times as fast as a binary search.
    passed = np.zeros(columns.shape, np.uint8)
    for knot in knots.T[1:-1]:
        passed += (columns > knot[:, None]).view(np.uint8)
    pieces: Ints = passed + (knots.shape[1] - 1) * np.arange(len(knots))[:, None]
    return pieces


@dataclass(frozen=True, eq=False)
class Term:
    """amplitude · kernel(u / σ, v / σ), where u = warp(scaled row) @ mixing."""

    kernel: str
    amplitude: float = 1.0
    warp: Warp | None = None
    mixing: Floats | None = None  # square

    @classmethod
    def from_parameters(cls, saved: dict[str, Any]) -> Term:
        warp = saved["warp"] and Warp(**{name: np.array(values) for name, values in saved["warp"].items()})
        return cls(saved["kernel"], saved["amplitude"], warp, saved["mixing"] and np.array(saved["mixing"]))

    def view(self, rows: Floats) -> Floats:
        warped = self.warp.apply(rows) if self.warp else rows
        return warped if self.mixing is None else warped @ self.mixing

    def width(self, columns: int) -> int:
        return len(self.warp.columns) if self.warp else columns

    def parameters(self) -> dict[str, Any]:
        warp = self.warp and {name: array.tolist() for name, array in vars(self.warp).items()}
        mixing = None if self.mixing is None else self.mixing.tolist()
        return {"kernel": self.kernel, "amplitude": self.amplitude, "warp": warp, "mixing": mixing}
