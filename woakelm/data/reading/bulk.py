"""Parsing the bulk of a delimited file with Arrow."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from woakelm.data.reading.cells import Cells, Decimal, blanks, to_numpy, trimmed
from woakelm.data.reading.threads import for_each
from woakelm.errors import FileError

NEVER_ENDS = "A line or a quoted cell never ends. Check the file's quotation marks."
BLOCK_BYTES = 2**21
_ISO_TIME = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d"


class _Block(NamedTuple):
    data: pa.Buffer  # whole lines
    rows: slice


@dataclass(frozen=True)
class Bulk:
    content: bytes
    start: int
    separator: str
    quote: str
    length: int  # the usual number of cells on a line

    @cached_property
    def has_quotes(self) -> bool:
        return self.content.find(self.quote.encode(), self.start) >= 0

    @property
    def line_count(self) -> int:
        return int(self._blocks[-1].rows.stop) if self._blocks else 0

    def as_text(self) -> tuple[list[pa.Array], dict[int, str]]:
        """The rows that have the usual length as columns of text, and the other rows by their place."""
        types, odd = [pa.string()] * self.length, dict[int, str]()

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            odd[row.number - 1] = row.text
            return "skip"

        # Arrow numbers the odd rows only when it reads on one thread.
        for threads, on_odd_row in ((True, None), (False, set_aside)):
            with suppress(pa.ArrowInvalid):
                data = pa.py_buffer(self.content).slice(self.start)
                columns = self._read(data, types, ".", threads, on_odd_row)
                return [columns.pop(0).combine_chunks() for _ in types], odd
        raise FileError(NEVER_ENDS)

    def as_values(self, top: list[list[str]], given: Decimal | None) -> list[Cells] | None:
        """The short cut for a tidy file: columns that begin as plain numbers or times are parsed as such.

        None if the top rows leave the decimal mark open, or if any later line is not as tidy.
        """
        tops = ["\n".join(column) + "\n" for column in zip(*top, strict=False)]
        marks: tuple[Decimal, ...] = (given,) if given else (".", ",")
        for mark in marks if len(tops) == self.length else ():
            types = [_type_of(cells, mark) for cells in tops]
            for later in [at for at, kind in enumerate(types) if kind == pa.timestamp("s")][1:]:
                types[later] = pa.string()  # it may be a label, which must stay as written
            numbers = "".join(cells for cells, kind in zip(tops, types, strict=True) if kind == pa.float64())
            if numbers and (given or self.separator == "," or re.search(rf"[{mark}](?!\d{{3}}\n)", numbers)):
                try:
                    return self._typed(types, mark, mark if mark in numbers else None)
                except pa.ArrowInvalid:
                    return None
        return None

    @cached_property
    def _blocks(self) -> list[_Block]:
        content, start, parts = self.content, self.start, []
        end_of_line = b"\n" if content.find(b"\n", start) >= 0 else b"\r"
        while start < len(content):
            end = content.find(end_of_line, start + BLOCK_BYTES) + 1 or len(content)
            parts.append(pa.py_buffer(content)[start:end])
            start = end

        def count(part: pa.Buffer) -> int:  # several times as fast as bytes.count
            return int(np.count_nonzero(np.frombuffer(part, np.uint8)[:-1] == ord(end_of_line))) + 1

        ends = list(accumulate(for_each(count, parts, len(parts) > 1)))
        return [_Block(part, slice(*rows)) for part, *rows in zip(parts, [0, *ends], ends, strict=False)]

    def _typed(self, types: list[pa.DataType], mark: Decimal, shown: Decimal | None) -> list[Cells]:
        """Each block goes straight to its place in the columns, so that the table is never held twice."""
        rows = self.line_count
        stored = [None if kind == pa.string() else np.empty(rows, kind.to_pandas_dtype()) for kind in types]

        def parse(block: _Block) -> list[pa.Array | None]:
            columns = self._read(block.data, types, mark, threads=False)
            if len(columns[0]) != block.rows.stop - block.rows.start:
                raise pa.ArrowInvalid("A cell runs over several lines.")
            return [_store(*pair, block.rows) for pair in zip(columns, stored, strict=True)]

        def joined(texts: tuple[pa.Array | None, ...]) -> pa.Array:
            if all(text is None for text in texts):
                return blanks(rows)
            gaps = (pa.nulls(block.rows.stop - block.rows.start, pa.string()) for block in self._blocks)
            return pa.concat_arrays([text or gap for text, gap in zip(texts, gaps, strict=True)])

        texts = map(joined, zip(*for_each(parse, self._blocks, is_long=True), strict=True))
        return [
            Cells(text, values, decimal=shown if kind == pa.float64() else None)
            for text, values, kind in zip(texts, stored, types, strict=True)
        ]

    def _read(
        self,
        data: pa.Buffer,
        types: list[pa.DataType],
        decimal: str,
        threads: bool,
        on_odd_row: Callable[..., str] | None = None,
    ) -> list[pa.ChunkedArray]:
        names = [str(index) for index in range(self.length)]
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=threads, block_size=2 * BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                quote_char=self.quote if self.has_quotes else False,
                newlines_in_values=self.has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=on_odd_row,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=True)),
                decimal_point=decimal,
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
        return list(table.columns)


def _type_of(lines: str, mark: Decimal) -> pa.DataType:
    """Of a column whose first cells are these lines. A leading zero, as in 007, must be seen as written."""
    if re.fullmatch(rf"(?:(?:(?!0\d+\n)-?\d+(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?)?\n)*+", lines):
        return pa.float64()
    return pa.timestamp("s") if re.fullmatch(rf"(?:{_ISO_TIME}\n)*+", lines) else pa.string()


def _store(column: pa.ChunkedArray, stored: NDArray[Any] | None, rows: slice) -> pa.Array | None:
    """Write a block's values to their rows, and give its text if it has any."""
    cells = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if stored is None:
        return trimmed(cells)
    stored[rows] = values = to_numpy(cells)
    if np.count_nonzero(np.isnan(values)) == cells.null_count:
        return None
    return pc.if_else(pc.is_nan(cells), "NaN", None)
