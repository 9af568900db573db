"""The Data page's tables as plain HTML, which a browser draws ten times as fast as `st.dataframe`."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from html import escape

import pandas as pd


def rows_grid(rows: pd.DataFrame, labels: Mapping[str, str], roles: Mapping[str, str]) -> str:
    """Each column under its label and its role. Dots stand for the rows between two that are shown."""
    heading = "".join(
        f'<th class="{roles[name].replace(" ", "-")}">{escape(labels[name])}<small>{roles[name]}</small>'
        for name in rows.columns
    )
    lines, last = [], 0
    for number, *cells in rows.itertuples(name=None):
        if number > last + 1:
            lines.append(f'<tr class="gap"><th>⋮<td colspan="{len(cells)}">')
        lines.append(f"<tr><th>{number:,}{''.join(f'<td>{_cell(cell)}' for cell in cells)}")
        last = number
    return _grid("rows", f"<th>Row{heading}", lines)


def quality_grid(columns: pd.DataFrame, notes: Mapping[str, str]) -> str:
    """`notes` explain some of the headings."""
    heading = "".join(
        f'<th><abbr title="{escape(notes[name])}">{name}</abbr>' if name in notes else f"<th>{name}"
        for name in columns.columns
    )
    lines = ("<tr>" + "".join(f"<td>{_cell(cell)}" for cell in row) for row in columns.to_numpy(object))
    return _grid("quality", heading, lines)


def correlation_grid(matrix: pd.DataFrame) -> str:
    """The lower half, with the columns headed by the rows' numbers. The stronger, the deeper the shade."""
    names, lines = [escape(name) for name in matrix.index], []
    for place, row in enumerate(matrix.to_numpy()):
        cells = (
            f'<td style="--strength:{abs(r):.2f}" title="{name}">{r:z.2f}' if pd.notna(r) else "<td>"
            for name, r in zip(names[:place], row, strict=False)
        )
        lines.append(f"""<tr><th><b>{place or "Target"}</b> {names[place]}{"".join(cells)}""")
    heading = "".join(f'<th title="{name}">{place or "Target"}' for place, name in enumerate(names[:-1]))
    return _grid("correlation", f"<th>{heading}", lines)


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):  # a code keeps its digits, and a reading loses the noise of its storage
        return f"{value:.15g}" if value.is_integer() else f"{value:.7g}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "milliseconds" if value.microsecond else "seconds")
    return escape(str(value))


def _grid(kind: str, heading: str, lines: Iterable[str]) -> str:
    table = f"<table><thead><tr>{heading}<tbody>{''.join(lines)}</table>"
    return f'<div class="table grid {kind}" tabindex="0">{table}</div>'
