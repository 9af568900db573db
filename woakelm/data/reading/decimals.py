"""Whether a point or a comma marks the decimals, which decides what 1.234 and 1,234 mean."""

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Ints
from woakelm.data.reading.cells import Cells, Decimal, matches, spread
from woakelm.data.reading.grid import Body
from woakelm.data.reading.number_text import Written, read_number
from woakelm.data.reading.words import quoted
from woakelm.errors import AmbiguousFileError

_EITHER_WAY = r"^\D*[1-9]\d{0,2}[.,]\d{3}(\D[^.,]*)?$"


@dataclass(frozen=True)
class _Evidence:
    shown: Decimal | None = None
    doubtful_row: int | None = None


def decimal_marks(
    body: Body, given: Decimal | None, separator: str | None, earlier: Decimal | None
) -> tuple[list[Decimal], Decimal | None]:
    """Each column's mark, and the file's where it has just one. `earlier` is that of another file like it."""
    if given:
        return [given] * len(body.columns), given
    evidence = [_evidence(column) for column in body.columns]
    shown = {found.shown for found in evidence if found.shown}
    if not shown and earlier and any(found.doubtful_row is not None for found in evidence):
        shown.add(earlier)
    if not shown and separator == ";" and any(map(_doubts_comma, body.columns, evidence)):
        shown.add(",")  # so 1.146 beside 1,234 has a thousands mark
    common = next(iter(shown)) if len(shown) == 1 else None
    marks: list[Decimal] = []
    for column, found in zip(body.columns, evidence, strict=True):
        mark = found.shown or common
        if mark is None and found.doubtful_row is not None:
            mark = _by_separator(column, found.doubtful_row, body.lines, separator)
            shown.add(mark)
        marks.append(mark or ".")
    return marks, next(iter(shown)) if len(shown) == 1 else None


def _doubts_comma(column: Cells, found: _Evidence) -> bool:
    return found.doubtful_row is not None and "," in column[found.doubtful_row]


def _evidence(column: Cells) -> _Evidence:
    if not column.has_text or column.decimal:
        return _Evidence(column.decimal)
    rows = np.flatnonzero(column.filled)
    numbers = _numbers(column, rows)
    if len(numbers) < 0.2 * len(spread(rows)) and column.stored is None:
        return _Evidence()
    if shown := _shown(numbers):
        return _Evidence(shown)
    marked = matches(column.text, "[.,]")
    if not marked.any():
        return _Evidence()
    either_way = matches(column.text, _EITHER_WAY)
    shown = _shown(_numbers(column, np.flatnonzero(marked & ~either_way)))
    doubtful = (
        row for row, number in _numbers(column, np.flatnonzero(either_way)).items() if number.ambiguous
    )
    return _Evidence(shown, next(doubtful, None))


def _numbers(column: Cells, rows: Ints) -> dict[int, Written]:
    rows = spread(rows)
    cells = zip(rows.tolist(), column.text.take(rows).to_pylist(), strict=True)
    return {row: number for row, text in cells if text and (number := read_number(text))}


def _shown(numbers: dict[int, Written]) -> Decimal | None:
    lead = sum((number.comma is None) - (number.point is None) for number in numbers.values())
    return "." if lead > 0 else "," if lead < 0 else None


def _by_separator(column: Cells, row: int, lines: Ints, separator: str | None) -> Decimal:
    """Commas between columns go with decimal points; semicolons are used because the comma is taken."""
    cell = column[row]
    if separator == "," or (separator == " " and "." in cell):
        return "."
    if separator == ";" and "," in cell:
        return ","
    number = read_number(cell)
    readings = f"{number.point:g} or {number.comma:g}" if number else "two numbers"
    raise AmbiguousFileError(
        f"{quoted(cell)} on line {lines[row]}, in column {quoted(column.name)}, could mean {readings}, "
        'and nothing in the file settles it. Name the decimal mark with --decimal "." or --decimal ",".',
        "decimal",
    )
