"""A table as read from a file, and the choices that went into reading it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from woakelm.arrays import Floats, Ints, Mask, Times

ZONE = "utc_offsets"


@dataclass(frozen=True)
class Conventions:
    """How a file was written. A model keeps this, since later files of its kind may not show it."""

    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    time_column: str | None = None

    def for_separator(self, separator: str | None) -> Conventions:
        """A file with another separator was saved by another program, perhaps in another locale."""
        return self if separator == self.separator else Conventions(time_column=self.time_column)


@dataclass(frozen=True)
class ReadOptions:
    """Corrections to the reader. `None` leaves a choice to it."""

    sheet: str | None = None
    header_row: int | None = None  # as the file numbers it, from 1; 0 for no header
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    time_column: str | None = None  # "" for no time column
    interval: str | None = None  # such as "10min": put all tags on this common interval

    @property
    def conventions(self) -> Conventions:
        return Conventions(self.separator, self.decimal, self.date_order, self.time_column)

    def following(self, earlier: Conventions) -> ReadOptions:
        """What these options and the file itself leave open is then settled as in an earlier file."""
        return replace(SequelOptions(**vars(self)), earlier=earlier)


@dataclass(frozen=True)
class SequelOptions(ReadOptions):
    earlier: Conventions = Conventions()


@dataclass(frozen=True)
class Censored:
    """The cells of one column written like <0.01 or >500."""

    rows: Ints
    limits: Floats
    below: Mask


@dataclass(frozen=True, eq=False)
class LabJoin:
    """How a lab file's results became a column."""

    file: str
    column: str
    lateness: Ints  # for each row, the microseconds from its time to that of its sample
    unmatched: dict[str, int]  # results without a row of their own, by reason
    conventions: Conventions = Conventions()


@dataclass(frozen=True, eq=False)
class Table:
    """Rows in the file's order, under a range index and distinct text names.

    A column is float64 (NaN where missing, never infinite) or text. The time column alone is datetime64,
    without a zone: in UTC when the file gave offsets, which `utc_offsets` then keeps.
    """

    frame: pd.DataFrame
    name: str = "table"
    time_column: str | None = None
    utc_offsets: Ints | None = None  # minutes, one a row
    units: dict[str, str] = field(default_factory=dict)  # only those that the name does not show
    missing: dict[str, dict[str, int]] = field(default_factory=dict)  # column -> kind of cell -> count
    censored: dict[str, Censored] = field(default_factory=dict)
    held: dict[str, Mask] = field(default_factory=dict)  # rows where a common interval repeats an old reading
    digits: dict[str, int] = field(default_factory=dict)  # of number columns written with zeros, as 01 is
    date_parts: tuple[str, ...] = ()  # columns such as Year, from which the time column was made
    has_header: bool = True
    sheets: tuple[str, ...] = ()
    understood: ReadOptions = field(default_factory=ReadOptions)  # what was used, given or detected
    summary: str = ""  # the reading in one line
    notes: tuple[str, ...] = ()
    fingerprint: str = ""  # SHA-256 of the bytes read
    lab: LabJoin | None = None

    def __post_init__(self) -> None:
        # The frame carries its clock changes, so that a model given the frame alone knows the local time.
        if self.time_column is not None and self.utc_offsets is not None:
            times = self.frame[self.time_column].to_numpy()
            rows = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnat(times))]
            offsets = self.utc_offsets[rows]
            changes = rows[np.diff(offsets, prepend=offsets[:1] + 1) != 0]
            self.frame.attrs[ZONE] = {str(times[row]): int(self.utc_offsets[row]) for row in changes}

    def zoned_like(self, frame: pd.DataFrame) -> Table:
        """With the offsets that the frame of a zoned table carries."""
        changes = frame.attrs.get(ZONE)
        if not changes or self.time_column is None or self.utc_offsets is not None:
            return self
        starts = np.array(list(changes), dtype="datetime64[us]")
        latest = np.searchsorted(starts, self.frame[self.time_column].to_numpy(), "right") - 1
        return replace(self, utc_offsets=np.array(list(changes.values()))[np.maximum(latest, 0)])

    @property
    def number_columns(self) -> list[str]:
        return [name for name, dtype in self.frame.dtypes.items() if dtype == np.float64]

    @property
    def text_columns(self) -> list[str]:
        others = {*self.number_columns, self.time_column}
        return [name for name in self.frame.columns if name not in others]

    def local_times(self) -> Times | None:
        """The time of each row as the plant's clock showed it."""
        if self.time_column is None:
            return None
        times: Times = self.frame[self.time_column].to_numpy()
        return times if self.utc_offsets is None else times + self.utc_offsets.astype("timedelta64[m]")

    def label(self, column: str) -> str:
        """The column's name with its unit, for an axis."""
        unit = self.units.get(column)
        return f"{column} ({unit})" if unit else column
