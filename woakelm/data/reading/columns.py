"""Turning a column of cells into numbers or text."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from woakelm.arrays import Floats, Mask
from woakelm.data.reading import words
from woakelm.data.reading.cells import SAMPLE_SIZE, Cells, distinct, matches, to_numpy
from woakelm.data.reading.draft import Column, Limit
from woakelm.data.reading.number_text import grammar, read_number

INFINITE = "infinite"
DOUBTFUL = "doubtful decimal mark"
_MOST_CODES = 12  # a column with so few distinct whole numbers may be a list of grades
_TRUTHS = {"true": "True", "false": "False"}


def convert(cells: Cells, decimal: str) -> Column:
    column = _numbers(cells, decimal)
    if column is None:
        return _text(cells)
    digits = _padded_digits(cells, column.values)
    return replace(column, digits=digits).rejecting(_mistyped(cells, column.values, decimal), DOUBTFUL)


def _padded_digits(cells: Cells, values: Floats) -> int:
    """The length of whole numbers such as 007, or 0 if the column has none, or has fractions too."""
    if not cells.has_text or (np.floor(values) < values).any():
        return 0
    padded = cells.text.filter(matches(cells.text, r"^0\d+$"))
    return int(pc.min(pc.binary_length(padded)).as_py() or 0)


def _mistyped(cells: Cells, values: Floats, decimal: str) -> Mask:
    """A rare 1,234 among the likes of 1.2 and 1.3 was more likely typed with the wrong mark than meant."""
    if not cells.has_text:
        return np.zeros(len(cells), dtype=bool)
    sizes = np.abs(values)
    large: Mask = sizes >= 1000
    rest = sizes[sizes < 1000]
    if not large.any() or large.sum() > 0.1 * len(rest) or not 0 < rest.max() < 100:
        return np.zeros_like(large)
    return large & matches(cells.text, rf"^-?\d{{1,2}}[^\d{decimal} ']\d{{3}}$")


def _numbers(cells: Cells, decimal: str) -> Column | None:
    if cells.has_stored_times or _is_plainly_text(cells):
        return None
    values, unread = _plain_numbers(cells, decimal)
    if not unread.any() and not np.isinf(values).any():
        return Column(cells.name, values, cells.unit)
    texts, places = distinct(cells.text.filter(unread))
    counts = np.bincount(places, minlength=len(texts)).tolist()
    readings, reasons, unit = _odd_cells(texts, counts, decimal)
    values, why = values.copy(), np.full(len(values), None)
    values[unread], why[unread] = np.array(readings)[places], np.array(reasons, dtype=object)[places]
    found = Counter[str | Limit]()
    for reason, count in zip(reasons, counts, strict=True):
        if reason is not None:
            found[reason] += count
    if not _holds_numbers(values, found):
        return None
    return Column(cells.name, values, cells.unit or unit, why).rejecting(np.isinf(values), INFINITE)


def _is_plainly_text(cells: Cells) -> bool:
    """Spares a long column of identifiers from being tried cell by cell."""
    if cells.stored is not None or len(cells) <= SAMPLE_SIZE:
        return False
    return len(set(cells.sample)) > SAMPLE_SIZE / 2 and not any(map(read_number, cells.sample))


def _plain_numbers(cells: Cells, decimal: str) -> tuple[Floats, Mask]:
    """Convert in bulk what is written in the usual ways, and mark the cells that are not."""
    if cells.stored is not None and not cells.has_text:
        return cells.stored, np.zeros(len(cells), dtype=bool)
    text = cells.text
    values = _cast_as_written(text, decimal)
    if values is None:  # most often for its status words, which sort after the digits
        values = _cast_as_written(pc.if_else(pc.less(text, ":"), text, None), decimal)
    if values is None:
        values = _cast(_without_groups(text, decimal), decimal)
    unread = np.isnan(values) & to_numpy(text.is_valid())
    if cells.stored is not None:
        values = np.where(np.isnan(cells.stored), values, cells.stored)
    return np.require(values, requirements="W"), unread


def _cast_as_written(text: pa.Array, decimal: str) -> Floats | None:
    if decimal == "," and pc.any(pc.match_substring(text, ".")).as_py():
        return None
    with suppress(pa.ArrowInvalid):
        _cast(text[:SAMPLE_SIZE], decimal)  # failing is slow, so fail early
        return _cast(text, decimal)
    return None


def _without_groups(text: pa.Array, decimal: str) -> pa.Array:
    """The cells that hold a bare number, without their thousands marks."""
    usual = rf"^[-+]?({grammar(decimal)}|\d+([{decimal}]\d*)?[eE][-+]?\d+)$"
    digits = pc.if_else(pc.match_substring_regex(text, usual), text, None)
    for mark in ("," if decimal == "." else ".", " ", "'"):
        digits = pc.replace_substring(digits, mark, "")
    return digits


def _cast(text: pa.Array, decimal: str) -> Floats:
    return to_numpy((text if decimal == "." else pc.replace_substring(text, ",", ".")).cast(pa.float64()))


def _odd_cells(
    texts: list[str], counts: list[int], decimal: str
) -> tuple[list[float], list[str | Limit | None], str]:
    """The value of each distinct odd cell, why it has none, and the unit that such cells carry."""
    numbers = [read_number(text) for text in texts]
    units = Counter[str]()
    for number, count in zip(numbers, counts, strict=True):
        if number and number.unit:
            units[number.unit] += count
    unit = max(units, key=units.__getitem__, default="")
    reasons: list[str | Limit | None] = []
    for text, number in zip(texts, numbers, strict=True):
        if number is None or number.unit.lower() not in ("", unit.lower()):
            reasons.append(INFINITE if words.is_infinite(text) else text)
        else:
            reasons.append(Limit(number.value(decimal), number.bound == "<") if number.bound else None)
    pairs = zip(numbers, reasons, strict=True)
    return (
        [number.value(decimal) if number and not reason else np.nan for number, reason in pairs],
        reasons,
        unit,
    )


def _holds_numbers(values: Floats, reasons: Counter[str | Limit]) -> bool:
    """Whether the words in a column are states of a measurement rather than categories."""
    numbers = values[~np.isnan(values)]
    said = {text: n for text, n in reasons.items() if isinstance(text, str) and text != INFINITE}
    states = {text: count for text, count in said.items() if not words.is_marker(text)}
    unknown = [count for text, count in states.items() if not words.is_state(text)]
    censored = sum(count for reason, count in reasons.items() if isinstance(reason, Limit))
    if not len(numbers):
        return not unknown and (censored > 0 or not any(map(words.is_usual_category, states)))
    if not unknown:
        return True
    levels = len(np.unique(numbers[:100_000]))
    if levels <= _MOST_CODES and (numbers == np.round(numbers)).all():
        return sum(unknown) <= max(0.02 * len(numbers), len(numbers) >= 5)
    return (
        sum(unknown) <= 0.1 * (len(numbers) + censored)
        or levels >= 3 * len(unknown)
        or _is_measured(numbers, unknown)
    )


def _is_measured(numbers: Floats, unknown: list[int]) -> bool:
    return len(numbers) >= sum(unknown) and bool((numbers != np.round(numbers)).any())


def _text(cells: Cells) -> Column:
    texts, places = distinct(cells.as_text())
    if all(text.lower() in _TRUTHS for text in texts):  # spreadsheets and programs differ in their capitals
        texts = [_TRUTHS[text.lower()] for text in texts]
    values = np.array([*texts, None], dtype=object)
    markers = np.array(
        [*(words.is_marker(text) and not (text == "-" and "+" in texts) for text in texts), False]
    )
    reasons = np.where(markers, values, None)[places] if markers.any() else None  # type: ignore[call-overload]
    values[markers] = None
    return Column(cells.name, values[places], reasons=reasons)
