"""Text with a separator between its cells. Python reads the top of it and Arrow the bulk."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from woakelm.arrays import Ints
from woakelm.data.reading import limits
from woakelm.data.reading.bulk import Bulk
from woakelm.data.reading.cells import Cells, Decimal, Kind, blanks, kind_of, matches, trimmed
from woakelm.data.reading.grid import Body, Head, extent, first_rows
from woakelm.data.reading.words import counted
from woakelm.errors import FileError

_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n|$)")
_TOP_ROWS = 50
LARGE_BYTES = 2**22  # from here on, it pays to try the short cut for tidy files


@dataclass(frozen=True)
class DelimitedGrid:
    content: bytes  # UTF-8
    separator: str
    quote: str
    decimal: Decimal | None

    def head(self, beyond: int) -> Head:
        return first_rows(self._records(0), beyond)

    def body(self, first_line: int, width: int, notes: list[str]) -> Body:
        start = next(islice(_LINE.finditer(self.content), first_line - 1, None)).start()
        top = list(islice(filter(any, (row for _, row in self._records(start))), _TOP_ROWS))
        lengths = Counter(map(len, top))
        usual = max(lengths, key=lambda length: (lengths[length], length == width), default=width)
        width = max(width, usual)
        bulk = Bulk(self.content, start, self.separator, self.quote, usual)
        limits.check_shape(bulk.line_count - _TOP_ROWS, width)
        is_large = len(self.content) > LARGE_BYTES and width == usual
        columns = bulk.as_values(top, self.decimal) if is_large else None
        columns = columns or self._with_odd_rows(bulk, width, first_line, notes)
        body = Body(columns, np.arange(first_line, first_line + len(columns[0])))
        if bulk.has_quotes:
            self._check_quotes(body)
        return body

    def _with_odd_rows(self, bulk: Bulk, width: int, first_line: int, notes: list[str]) -> list[Cells]:
        columns, odd = bulk.as_text()
        count = len(columns[0]) + len(odd)
        columns += [blanks(len(columns[0]))] * (width - bulk.length)
        if odd:
            rows = {index: self._split(text, first_line + index) for index, text in odd.items()}
            self._mend(rows, count, bulk.length, width, first_line, notes)
            columns = _insert(columns, rows, count)
        return [Cells(trimmed(columns.pop(0))) for _ in range(width)]

    def _records(self, start: int) -> Iterator[tuple[int, list[str]]]:
        lines = (line[0].decode() for line in _LINE.finditer(self.content, start))
        reader = csv.reader(lines, delimiter=self.separator, quotechar=self.quote)
        line = 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error:
            raise _open_quote(line) from None

    def _split(self, text: str, line: int) -> list[str]:
        if self.quote not in text:
            return text.split(self.separator)
        try:
            return next(
                csv.reader(io.StringIO(text, newline=""), delimiter=self.separator, quotechar=self.quote)
            )
        except csv.Error:
            raise _open_quote(line) from None

    def _mend(
        self,
        rows: dict[int, list[str]],
        count: int,
        usual: int,
        width: int,
        first_line: int,
        notes: list[str],
    ) -> None:
        """Blank the cells of odd rows that cannot be trusted, and say so."""
        last = rows.get(count - 1, [])
        if 1 < len(last) < usual and not self.content.endswith((b"\n", b"\r")):
            last[-1] = ""
            notes.append("The last line is cut short, so its last value counts as missing")
        short = [index for index, row in rows.items() if 1 < len(row) < usual and row is not last]
        long = [index for index, row in rows.items() if len(row) > width and extent(row) > width]
        shifted = [
            index for index in long if Kind.NUMBER in {kind_of(cell.strip()) for cell in rows[index][width:]}
        ]
        for index in shifted:
            rows[index] = [cell if kind_of(cell.strip()) is Kind.TIME else "?" for cell in rows[index]]
        for found, problem in (
            (short, "too few cells, and the rest count as missing"),
            (shifted, "too many values to tell which is which, so they count as missing"),
            (sorted({*long} - {*shifted}), "text beyond the last column, which is left out"),
        ):
            if found:
                notes.append(
                    f"{counted(len(found), 'line')} (first: line {first_line + found[0]}) with {problem}"
                )

    def _check_quotes(self, body: Body) -> None:
        """A stray quotation mark swallows the following lines into one cell."""
        separators = max(len(body.columns) - 1, 1)
        for column in body.columns:
            if (
                column.stored is not None
                or (pc.max(pc.binary_length(column.text)).as_py() or 0) <= 2 * separators
            ):
                continue
            for row in np.flatnonzero(matches(column.text, r"[\r\n]")).tolist():
                if column[row].count(self.separator) >= separators and re.search(r"[\r\n].*\d", column[row]):
                    raise _open_quote(body.lines[row])


def _insert(columns: list[pa.Array], rows: dict[int, list[str]], count: int) -> list[pa.Array]:
    """Put the odd rows back in their places."""
    is_odd = np.zeros(count, dtype=bool)
    is_odd[list(rows)] = True
    order: Ints = np.empty(count, dtype=np.int64)
    order[np.argsort(is_odd, kind="stable")] = np.arange(count)
    extras = (
        pa.array([row[index] if index < len(row) else None for row in rows.values()], pa.string())
        for index in range(len(columns))
    )
    return [
        pa.concat_arrays([column, extra]).take(order) for column, extra in zip(columns, extras, strict=True)
    ]


def _open_quote(line: int) -> FileError:
    return FileError(
        f"A quotation mark on line {line} is never closed, or a cell there never ends. Mend that line."
    )
