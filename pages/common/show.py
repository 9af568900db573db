"""Verdicts, tables and downloads, drawn the same way on every page.

Tables are plain HTML: `st.table` parses each cell as Markdown, which takes the browser longer than a chart.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from html import escape
from numbers import Real
from typing import Any

import pandas as pd
import streamlit as st

from pages.common.layout import menu
from pages.common.text import literal
from woakelm.evaluation.diagnosis import Diagnosis
from woakelm.workflows.tables import number

Offers = Mapping[str, tuple[str, str]]  # a button's label: the file's name, and a sentence of help
HOLDS_ROWS = "A model contains training rows: share it as you would the data."


def verdict(diagnosis: Diagnosis, is_neutral: bool = False) -> None:
    """The outcome of a race is neutral: green would cheer even when WOA has lost."""
    is_good = diagnosis.verdict == "good" and not diagnosis.headline.startswith("Weak")
    lines = [f"**{literal(diagnosis.headline)}**  \n{literal(' '.join(diagnosis.evidence))}"]
    lines += [f"- {literal(sentence)}" for sentence in diagnosis.advice]
    banner, icon = (st.success, "check_circle") if is_good else (st.warning, "warning")
    if is_neutral:
        banner, icon = st.info, "flag"
    banner("\n".join(lines), icon=f":material/{icon}:")
    if diagnosis.caveats:
        st.info("  \n".join(map(literal, diagnosis.caveats)), icon=":material/info:")


def earlier(run: str, file: str, has_table: bool) -> None:
    """Say that a result is not that of the data and settings in use. `run` is a noun, such as "vote"."""
    change = "The data or settings have changed since." if has_table else "Its file is not loaded."
    st.info(literal(f"This is an earlier {run}, on {file}. {change}"), icon=":material/history:")


def placard(heading: str, *lines: str) -> None:
    """Holds the place of a chart that is still to come."""
    words = "".join(f"<p>{escape(line)}</p>" for line in lines)
    st.html(f'<div class="placard"><strong>{escape(heading)}</strong>{words}</div>')


def readings(values: Mapping[str, str]) -> None:
    """A row of large numbers."""
    items = "".join(f"<div><dt>{escape(name)}<dd>{escape(value)}</div>" for name, value in values.items())
    st.html(f'<dl class="readings">{items}</dl>')


def table(frame: pd.DataFrame) -> None:
    """A small table, with its numbers rounded for reading and its text wrapped."""
    rows = frame.to_numpy(object).tolist()
    numeric = [any(isinstance(cell, Real) for cell in column) for column in zip(*rows, strict=True)]
    heading = _row("th", frame.columns, numeric or [False] * frame.shape[1])
    _table(f"<thead>{heading}</thead>", (_row("td", row, numeric) for row in rows))


def facts(items: Mapping[str, str]) -> None:
    _table("", (f'<tr><th scope="row">{escape(name)}<td>{escape(value)}' for name, value in items.items()))


def _row(tag: str, cells: Iterable[object], numeric: list[bool]) -> str:
    starts = (f'<{tag} class="number">' if is_number else f"<{tag}>" for is_number in numeric)
    return "<tr>" + "".join(start + escape(number(cell)) for start, cell in zip(starts, cells, strict=True))


def _table(heading: str, rows: Iterable[str]) -> None:
    st.html(f'<div class="table"><table>{heading}<tbody>{"".join(rows)}</tbody></table></div>')


def download(label: str, name: str, build: Callable[[], bytes], note: str | None = None) -> None:
    """`build` runs only when the button is pressed."""
    st.download_button(label, build, name, help=note, on_click="ignore", icon=":material/download:")


def downloads(
    files: Mapping[str, Callable[[Any], bytes]], result: object, first: Offers, more: Offers
) -> None:
    """A button for each of the `first`, and a menu of `more`. `files[name](result)` builds a file."""

    def offer(offers: Offers) -> None:
        for label, (name, note) in offers.items():
            download(label, name, partial(files[name], result), note)

    offer(first)
    menu("More", partial(offer, more))
