"""A column before it is understood, and what a single cell looks like."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from woakelm.arrays import Ints, Mask
from woakelm.data.reading import words
from woakelm.data.reading.date_text import is_clock, is_date
from woakelm.data.reading.number_text import read_number

Decimal = Literal[".", ","]

SAMPLE_SIZE = 100
_NUMBER_TYPES = {float, int}


class Kind(Enum):
    BLANK = auto()
    NUMBER = auto()
    QUANTITY = auto()  # a number with its unit
    TIME = auto()
    MARKER = auto()  # #N/A, <0.01
    STATE = auto()  # Bad, Shutdown
    WORD = auto()


def kind_of(text: str) -> Kind:
    if not text:
        return Kind.BLANK
    if text.replace(".", "", 1).isdecimal():
        return Kind.NUMBER
    if number := read_number(text):
        return Kind.MARKER if number.bound else Kind.QUANTITY if number.unit else Kind.NUMBER
    if words.is_marker(text):
        return Kind.MARKER
    if words.is_state(text):
        return Kind.STATE
    return Kind.TIME if is_date(text) or is_clock(text) else Kind.WORD


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. A cell is in `text`, or in `stored` when the file holds it as a true number or time."""

    text: pa.Array  # trimmed; null where blank or stored
    stored: NDArray[Any] | None = None  # float64 or datetime64
    name: str = ""
    unit: str = ""
    decimal: Decimal | None = None  # the mark with which stored numbers were written, if they were text

    def __len__(self) -> int:
        return len(self.text)

    @property
    def has_text(self) -> bool:
        return bool(self.text.null_count < len(self))

    @property
    def has_stored_times(self) -> bool:
        return self.stored is not None and self.stored.dtype.kind == "M"

    @cached_property
    def filled(self) -> Mask:
        if self.stored is None:
            return to_numpy(self.text.is_valid())
        stored: Mask = ~np.isnan(self.stored)
        return stored | to_numpy(self.text.is_valid()) if self.has_text else stored

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from the whole length of the column."""
        rows = _spread_over(len(self)) if self.filled.all() else spread(np.flatnonzero(self.filled))
        return list(self.take(rows).as_text().to_pylist())

    @cached_property
    def is_worded(self) -> bool:
        return sum(kind_of(text) is Kind.WORD for text in self.sample) > 0.8 * len(self.sample)

    @cached_property
    def is_numeric(self) -> bool:
        return any(kind_of(text) is Kind.NUMBER for text in self.sample) and not self.is_worded

    def as_text(self) -> pa.Array:
        if self.stored is None:
            return self.text
        stored = pa.array(self.stored, from_pandas=True)
        if not self.has_stored_times:
            with suppress(pa.ArrowInvalid):
                stored = stored.cast(pa.int64())  # or long whole numbers would get an exponent
        return pc.coalesce(self.text, stored.cast(pa.string()))

    def take(self, rows: Ints) -> Cells:
        """The cells of these rows; -1 gives a blank."""
        absent = rows < 0
        stored = None if self.stored is None else self.stored[rows]
        if stored is not None:
            stored[absent] = None
        return replace(self, text=self.text.take(pa.array(rows, mask=absent)), stored=stored)

    def head(self, count: int) -> Cells:
        stored = None if self.stored is None else self.stored[:count]
        return replace(self, text=self.text[:count], stored=stored)

    def __getitem__(self, row: int) -> str:
        text = self.text[row].as_py()
        if text is None and self.stored is not None and not np.isnan(self.stored[row]):
            return cell_text(self.stored[row].item())
        return text or ""


def cells_from(values: Sequence[object]) -> Cells:
    """A column of Python values, as workbooks and frames give them. None is a blank."""
    types = set(map(type, values)) - {type(None)}
    if types <= _NUMBER_TYPES:
        return Cells(blanks(len(values)), np.array(values, dtype=float))
    if types == {str}:
        return Cells(trimmed(pa.array(values, pa.string())))
    text = pa.array(
        [None if type(value) in _NUMBER_TYPES else cell_text(value) for value in values], pa.string()
    )
    numbers = [value if type(value) in _NUMBER_TYPES else None for value in values]
    return Cells(trimmed(text), np.array(numbers, dtype=float) if types & _NUMBER_TYPES else None)


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(getattr(value, "value", value)).strip()  # an error cell has a .value


@lru_cache(maxsize=1)  # the columns of a table share one
def blanks(count: int) -> pa.Array:
    return pa.nulls(count, pa.string())


def trimmed(text: pa.Array) -> pa.Array:
    text = pc.utf8_trim_whitespace(text)
    empty = pc.equal(pc.binary_length(text), 0)
    return pc.if_else(empty, None, text) if empty.true_count else text


class Distinct(NamedTuple):
    texts: list[str]
    places: Ints  # each row's place among the texts; one past the last where blank


def distinct(text: pa.Array) -> Distinct:
    encoded = text.dictionary_encode()
    return Distinct(
        encoded.dictionary.to_pylist(), to_numpy(encoded.indices.fill_null(len(encoded.dictionary)))
    )


def matches(text: pa.Array, pattern: str) -> Mask:
    if text.null_count == len(text):
        return np.zeros(len(text), dtype=bool)
    found: Mask = to_numpy(pc.match_substring_regex(text, pattern).fill_null(False))
    return found


def spread(rows: Ints) -> Ints:
    """At most SAMPLE_SIZE of the rows, evenly spaced."""
    return rows[_spread_over(len(rows))]


def _spread_over(count: int) -> Ints:
    return np.linspace(0, count - 1, min(count, SAMPLE_SIZE)).round().astype(np.int64)


def to_numpy(array: pa.Array) -> NDArray[Any]:
    values: NDArray[Any] = array.to_numpy(zero_copy_only=False)
    return values
