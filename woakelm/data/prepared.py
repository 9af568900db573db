"""A table's rows as a model takes them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Prepared:
    """A row for each row of the table and, but for `early`, a column for each prepared column."""

    X: Floats  # finite and unscaled
    missing: Mask  # was blank, a sentinel or outside its limits, and has been filled
    unseen: Mask  # a category that the training rows did not have
    early: Mask  # has too little history for the model's lags

    @classmethod
    def blank(cls, rows: int, columns: int) -> Prepared:
        """To be filled a column at a time."""
        shape = (rows, columns)
        X, missing, unseen = (np.zeros(shape, kind, order="F") for kind in (float, bool, bool))
        return cls(X, missing, unseen, np.zeros(rows, dtype=bool))

    def of(self, rows: Mask) -> Prepared:
        return Prepared(self.X[rows], self.missing[rows], self.unseen[rows], self.early[rows])
