"""Formatted workbooks with native Excel charts, in which text is never taken for a formula."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

MOST_ROWS = 100_000  # a tenth of Excel's limit, past which it is slow to write and to open
MOST_CHARACTERS = 32_767  # Excel's limit for a cell
CUT = " … (the rest is too long for a cell)"
FIRST_DATE = datetime(1900, 3, 1)  # Excel has no dates before 1900, and takes that for a leap year
WIDEST = 100
OPTIONS = {
    "in_memory": True,
    "nan_inf_to_errors": True,
    "default_date_format": "yyyy-mm-dd hh:mm:ss",
}


class Workbook:
    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        self._book = xlsxwriter.Workbook(self._buffer, OPTIONS)
        self._heading = self._book.add_format({"bold": True, "bg_color": "#0b6aa8", "font_color": "white"})
        self._wrapped = self._book.add_format({"text_wrap": True, "valign": "top"})
        self._note = self._book.add_format({"bold": True})
        self._tables: dict[str, pd.DataFrame] = {}

    def add_table(self, name: str, table: pd.DataFrame, note: str = "") -> None:
        """A sheet, with any note beside it. Of a very long table it keeps the last rows, and says so."""
        sheet, shown = self._book.add_worksheet(name), table.tail(MOST_ROWS)
        self._tables[name] = shown
        for place, (heading, column) in enumerate(shown.items()):
            self._add_column(sheet, place, str(heading), column)
        sheet.freeze_panes(1, 0)
        if len(shown) < len(table):
            note = f"The first {len(table) - len(shown):,} rows are left out. The CSV file has them all."
        if note:
            sheet.write_string(0, len(table.columns) + 1, note, self._note)

    def add_chart(
        self, sheet: str, x: str, series: Mapping[str, str], y_title: str, lines: bool = True, slot: int = 0
    ) -> None:
        """Beside a sheet's table: the columns in `series`, with their colours, against the column `x`."""
        table = self._tables[sheet]

        def cells(column: str) -> list[Any]:
            return [sheet, 1, table.columns.get_loc(column), len(table), table.columns.get_loc(column)]

        chart = self._book.add_chart({"type": "scatter", **({"subtype": "straight"} if lines else {})})
        for column, colour in series.items():
            dot = {"type": "circle", "size": 4, "fill": {"color": colour}, "border": {"none": True}}
            look = {"line": {"color": colour, "width": 1.25}} if lines else {"marker": dot}
            chart.add_series(
                {"name": _plain(column), "categories": cells(x), "values": cells(column), **look}
            )
        grid = {"major_gridlines": {"visible": True, "line": {"color": "#e3e6ea"}}, "label_position": "low"}
        chart.set_x_axis({"name": _plain(x), **grid})
        chart.set_y_axis({"name": _plain(y_title), **grid})
        chart.set_title({"none": True})
        chart.set_legend({"position": "top"} if len(series) > 1 else {"none": True})
        chart.set_size({"width": 820, "height": 380})
        self._book.get_worksheet_by_name(sheet).insert_chart(1 + 20 * slot, len(table.columns) + 1, chart)

    def finish(self) -> bytes:
        self._book.close()
        return self._buffer.getvalue()

    def _add_column(self, sheet: Any, place: int, heading: str, column: pd.Series) -> None:
        known = column.dropna()
        is_number = known.dtype.kind in "iuf"
        longest = max(len(str(cell)) for cell in [heading, *([] if is_number else known.head(200))])
        sheet.set_column(place, place, min(max(longest + 3, 13), WIDEST))
        sheet.write_string(0, place, _cell_text(heading), self._heading)
        style = self._wrapped if longest + 3 > WIDEST else None
        write = sheet.write_number if is_number else sheet.write
        cells = known.to_numpy("datetime64[us]") if known.dtype.kind == "M" else known
        for row, cell in zip((np.flatnonzero(column.notna()) + 1).tolist(), cells.tolist(), strict=True):
            if isinstance(cell, str):  # write() would still take {=...} for a formula
                sheet.write_string(row, place, _cell_text(cell), style)
            elif isinstance(cell, datetime) and cell < FIRST_DATE:
                sheet.write_string(row, place, str(cell))
            else:
                write(row, place, cell, style)


def _cell_text(text: str) -> str:
    """XlsxWriter would cut a long text in silence, and take <r>...</r> for its own markup."""
    if len(text) > MOST_CHARACTERS:
        return text[: MOST_CHARACTERS - len(CUT)] + CUT
    return text + "\u200b" if text.endswith("</r>") else text


def _plain(title: str) -> str:
    """XlsxWriter takes a title like Sheet!A1 for a reference to that cell."""
    return title.replace("!", "!\u200b")


def flattened(record: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Nested JSON values as (dotted name, value)."""
    if isinstance(record, dict):
        for key, value in record.items():
            yield from flattened(value, f"{path}.{key}" if path else key)
    elif isinstance(record, list | tuple):
        for place, value in enumerate(record, start=1):
            yield from flattened(value, f"{path}[{place}]")
    elif record is not None:
        yield path, record
