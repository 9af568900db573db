"""Find a table's columns by name, and take their values as numbers or as labels."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.table import Table
from woakelm.errors import DataError

NAMES_LISTED = 12


def plain(text: str) -> str:
    """Text without the differences that nobody means: case, padding, doubled spaces, full-width forms."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def find_column(names: Iterable[str], wanted: str) -> str | None:
    """The name that `wanted` stands for, or None."""
    names = list(names)
    if wanted in names:
        return wanted
    key = plain(wanted)
    matches = [name for name in names if plain(name) == key]
    if len(matches) > 1:
        raise DataError(f"'{wanted}' could be {quoted(matches, ' or ')}. Write the name as the file does.")
    return matches[0] if matches else None


def match_column(names: Iterable[str], wanted: str, role: str = "column") -> str:
    """Like `find_column`, but a missing column is an error that offers the nearest names."""
    names = list(names)
    found = find_column(names, wanted)
    if found is not None:
        return found
    key = plain(wanted)
    by_key = {plain(name): name for name in names}
    near = difflib.get_close_matches(key, by_key) or [other for other in by_key if key and key in other]
    hint = (
        f"Did you mean {quoted((by_key[other] for other in near), ' or ')}?"
        if near
        else f"Its columns are {quoted(names)}."
    )
    raise DataError(f"The {role} '{wanted}' is missing from the file. {hint}")


def quoted(names: Iterable[str], joint: str = ", ") -> str:
    """Names for a message, cut short when there are many."""
    names = list(names)
    listed = joint.join(f"'{name}'" for name in names[:NAMES_LISTED])
    return listed if len(names) <= NAMES_LISTED else f"{listed} and {len(names) - NAMES_LISTED} more"


def numbers(table: Table, name: str) -> Floats:
    """A column as numbers, NaN where it holds none. Do not write to the result."""
    column = table.frame[name]
    if column.dtype == np.float64:
        values: Floats = column.to_numpy()
        return values
    values = pd.to_numeric(column, errors="coerce").to_numpy(dtype=np.float64, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def labels(table: Table, name: str) -> tuple[Ints, list[str]]:
    """A code for each row (-1 where blank) and the label of each code, in order of appearance."""
    codes, found = pd.factorize(table.frame[name])
    # Grades 1, 2 and 2A are text in one export and, without 2A, numbers in the next.
    form = f"0{table.digits.get(name, 1)}.15g"
    texts = [format(label, form) if isinstance(label, float) else str(label) for label in found.tolist()]
    return codes.astype(np.int64), texts


def is_numbered(table: Table, name: str) -> bool:
    """Whether a column holds numbers, or codes such as 007."""
    column = table.frame[name]
    return bool(
        column.dtype == np.float64 or all(str(label).isdecimal() for label in column.dropna().unique())
    )


def held(table: Table, name: str) -> Mask:
    """Where a common interval has repeated an old reading of the column."""
    return table.held.get(name, np.zeros(len(table.frame), dtype=bool))


def time_order(table: Table) -> Ints:
    """The table's rows from oldest to newest; rows without a time come last."""
    if table.time_column is None:
        return np.arange(len(table.frame))
    times = table.frame[table.time_column]
    return (
        np.arange(len(times))
        if times.is_monotonic_increasing
        else np.argsort(times.to_numpy(), kind="stable")
    )
