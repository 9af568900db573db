"""The account of a table's rows: the part that each is in, or why it is in none."""

from __future__ import annotations

import numpy as np

from woakelm.arrays import Ints, Mask
from woakelm.data.columns import time_order
from woakelm.data.dataset import LogEntry, Part, Undo
from woakelm.data.splits import LEFT_OUT
from woakelm.data.table import Table


class Ledger:
    """Its arrays are in time order. A row is counted once, under the first reason that applies to it."""

    def __init__(self, table: Table) -> None:
        self.order = time_order(table)
        self.parts = np.full(len(self.order), Part.TRAIN, dtype=np.int64)
        self.stopped = np.zeros(len(self.order), dtype=bool)
        self.held_back = np.zeros(len(self.order), dtype=bool)  # for the test, usable or not
        self._counts: dict[tuple[str, str | None, Undo | None], int] = {}

    @property
    def in_use(self) -> Mask:
        used: Mask = self.parts != LEFT_OUT
        return used

    @property
    def log(self) -> list[LogEntry]:
        return [
            LogEntry("rows left out", reason, column, count, undo)
            for (reason, column, undo), count in self._counts.items()
        ]

    @property
    def losses(self) -> str:
        """A sentence for an error message, or nothing."""
        counts = [f"{entry.count:,} ({entry.reason})" for entry in self.log]
        return f" Left out: {'; '.join(counts)}." if counts else ""

    def rows(self, part: Part | None = None) -> Ints:
        """The table's rows that are in a part, or in any."""
        return self.order[self.in_use if part is None else self.parts == part]

    def leave_out(self, mask: Mask, reason: str, column: str | None = None, undo: Undo | None = None) -> None:
        """Leave out the rows that `mask`, in the table's order, marks."""
        if mask.any() and (leaving := mask[self.order] & self.in_use).any():
            key = (reason, column, undo)
            self._counts[key] = self._counts.get(key, 0) + int(leaving.sum())
            self.parts[leaving] = LEFT_OUT

    def in_table_order(self, mask: Mask) -> Mask:
        unsorted = np.empty_like(mask)
        unsorted[self.order] = mask
        return unsorted
