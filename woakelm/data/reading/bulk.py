"""Parsing the bulk of a delimited file with Arrow."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from woakelm.data.reading.cells import Cells, Decimal, blanks, trimmed
from woakelm.data.reading.threads import for_each
from woakelm.errors import FileError

NEVER_ENDS = "A line or a quoted cell never ends. Check the file's quotation marks."
_BLOCK_BYTES = 2**21
_ISO_TIME = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d"


@dataclass(frozen=True)
class Bulk:
    data: pa.Buffer
    separator: str
    quote: str
    has_quotes: bool
    length: int  # the usual number of cells on a line

    def as_text(self) -> tuple[list[pa.Array], dict[int, str]]:
        """The rows that have the usual length as columns of text, and the other rows by their place."""
        types, odd = [pa.string()] * self.length, dict[int, str]()

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            odd[row.number - 1] = row.text
            return "skip"

        for on_odd_row in (None, set_aside):
            with suppress(pa.ArrowInvalid):
                columns = self._read(types, ".", on_odd_row)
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
            numbers = "".join(cells for cells, kind in zip(tops, types, strict=True) if kind == pa.float64())
            if numbers and (given or self.separator == "," or re.search(rf"[{mark}](?!\d{{3}}\n)", numbers)):
                try:
                    return _as_cells(self._read(types, mark), mark if mark in numbers else None)
                except pa.ArrowInvalid:
                    return None
        return None

    def _read(
        self, types: list[pa.DataType], decimal: str, on_odd_row: Callable[..., str] | None = None
    ) -> list[pa.ChunkedArray]:
        names = [str(index) for index in range(self.length)]
        table = pyarrow.csv.read_csv(
            pa.BufferReader(self.data),
            # Arrow numbers the odd rows only when it reads on one thread.
            pyarrow.csv.ReadOptions(column_names=names, use_threads=not on_odd_row, block_size=_BLOCK_BYTES),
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


def _as_cells(columns: list[pa.ChunkedArray], decimal: Decimal | None) -> list[Cells]:
    rows = len(columns[0])
    blank = blanks(rows)

    def taken(place: int) -> Cells:
        column, columns[place] = columns[place], None  # so that the next one can have its memory
        if column.type == pa.string():
            return Cells(trimmed(column.combine_chunks()))
        values = np.require(column.to_numpy(), requirements="W")
        if column.type != pa.float64():
            return Cells(blank, values)
        if np.count_nonzero(np.isnan(values)) == column.null_count:
            return Cells(blank, values, decimal=decimal)
        return Cells(pc.if_else(pc.is_nan(column).combine_chunks(), "NaN", blank), values, decimal=decimal)

    return for_each(taken, range(len(columns)), rows)
