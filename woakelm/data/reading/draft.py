"""A table on its way: converted columns that can still be reshaped, stacked and joined."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from woakelm.arrays import Ints, Mask, Times
from woakelm.data.table import Censored, Table

BLANK = "blank"
_MOST_KINDS = 8
_MOST_BLOCKS = 80  # pandas slows down past this many separate arrays; copying joins them


@dataclass(frozen=True)
class Limit:
    """Why a cell such as <0.01 is missing."""

    value: float
    below: bool

    def __str__(self) -> str:
        return "below a limit" if self.below else "above a limit"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: NDArray[Any]  # float64 with NaN, or str objects with None
    unit: str = ""
    reasons: NDArray[np.object_] | None = None  # a word or Limit where the cell was not simply blank
    held: Mask | None = None
    digits: int = 0  # to which whole numbers were filled with zeros

    @property
    def is_text(self) -> bool:
        return bool(self.values.dtype == object)

    @cached_property
    def absent(self) -> Mask:
        missing: Mask = pd.isna(self.values) if self.is_text else np.isnan(self.values)
        return missing

    @property
    def reported(self) -> Mask:
        """Where the file says something, be it only that the value is bad."""
        return ~self.absent if self.reasons is None else ~self.absent | pd.notna(self.reasons)

    def take(self, rows: Ints) -> Column:
        """The values of these rows; -1 gives a blank."""
        reasons = None if self.reasons is None else _take(self.reasons, rows)
        return replace(self, values=_take(self.values, rows), reasons=reasons)

    def rejecting(self, bad: Mask, reason: str | list[Limit]) -> Column:
        if not bad.any():
            return self
        values = self.values.copy()
        reasons = np.full(len(values), None) if self.reasons is None else self.reasons.copy()
        values[bad], reasons[bad] = None, reason
        return replace(self, values=values, reasons=reasons)


@dataclass(frozen=True, eq=False)
class Stamps:
    """The time column."""

    name: str
    times: Times  # microseconds; UTC when there are offsets
    offsets: Ints | None = None

    def take(self, rows: Ints) -> Stamps:
        return Stamps(self.name, self.times[rows], None if self.offsets is None else self.offsets[rows])

    @property
    def local(self) -> Times:
        return self.times if self.offsets is None else self.times + self.offsets.astype("timedelta64[m]")


@dataclass(frozen=True, eq=False)
class Draft:
    columns: list[Column]
    stamps: Stamps | None = None
    time_place: int = 0  # among the columns
    date_parts: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.stamps.times if self.stamps else self.columns[0].values)

    def to_table(self) -> Table:
        data = [(c.name, pd.Series(c.values, dtype="str") if c.is_text else c.values) for c in self.columns]
        if self.stamps:
            data.insert(self.time_place, (self.stamps.name, self.stamps.times))
        return Table(
            frame=pd.DataFrame(dict(data), copy=len(data) > _MOST_BLOCKS),
            time_column=self.stamps.name if self.stamps else None,
            utc_offsets=self.stamps.offsets if self.stamps else None,
            units={c.name: c.unit for c in self.columns if c.unit and not _shows_unit(c)},
            missing={c.name: kinds for c in self.columns if (kinds := _count_missing(c))},
            censored={c.name: censored for c in self.columns if (censored := _censored(c))},
            held={c.name: c.held for c in self.columns if c.held is not None and c.held.any()},
            digits={c.name: c.digits for c in self.columns if c.digits},
            date_parts=self.date_parts,
        )


def _take(values: NDArray[Any], rows: Ints) -> NDArray[Any]:
    taken: NDArray[Any] = np.full(len(rows), None, dtype=values.dtype)
    taken[rows >= 0] = values[rows[rows >= 0]]
    return taken


def _shows_unit(column: Column) -> bool:
    return column.name.endswith((f"({column.unit})", f"[{column.unit}]", f" {column.unit}"))


def _count_missing(column: Column) -> dict[str, int]:
    absent = column.absent
    kinds = Counter[str]()
    if column.reasons is not None:
        kinds.update(str(reason) for reason in column.reasons[absent] if reason is not None)
    counts = dict(kinds.most_common(_MOST_KINDS))
    counts["other text"] = kinds.total() - sum(counts.values())
    counts[BLANK] = counts.get(BLANK, 0) + int(np.count_nonzero(absent)) - kinds.total()
    return {kind: count for kind, count in counts.items() if count}


def _censored(column: Column) -> Censored | None:
    if column.reasons is None:
        return None
    rows = [row for row in np.flatnonzero(pd.notna(column.reasons)) if isinstance(column.reasons[row], Limit)]
    if not rows:
        return None
    limits = column.reasons[rows]
    return Censored(
        np.array(rows),
        np.array([limit.value for limit in limits]),
        np.array([limit.below for limit in limits]),
    )
