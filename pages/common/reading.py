"""How a file was understood, and the user's corrections to that."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from pages.common.text import literal, show_error
from pages.common.widgets import pick_one
from woakelm.data.reading import NamedBytes, sheet_names
from woakelm.data.table import ReadOptions, Table
from woakelm.errors import AmbiguousFileError, WoaKelmError

LABELS = {
    "sheet": "Sheet",
    "header_row": "Header row",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
    "date_order": "Date order",
    "time_column": "Time column",
    "interval": "Common interval",
}
CHOICES: dict[str, dict[Any, str]] = {
    "separator": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"},
    "decimal": {".": "Point (1,234.5)", ",": "Comma (1.234,5)"},
    "encoding": {"utf-8": "UTF-8", "utf-16": "UTF-16", "gb18030": "GB18030", "cp1252": "Windows-1252"},
    "date_order": {"dmy": "Day first (31/12/2024)", "mdy": "Month first (12/31/2024)", "ymd": "Year first"},
    "interval": {step: step for step in ("1s", "10s", "1min", "5min", "10min", "15min", "30min", "1h", "1D")},
}
HEADER_ROWS = {0: "No header"} | {row: f"Row {row}" for row in range(1, 201)}
HELP = {
    "header_row": "The line that holds the column names.",
    "interval": "Puts tags that were sampled at different moments on one grid, never using later values.",
}


@dataclass(frozen=True)
class Reading:
    """Files with the options that they are read by. `take` is given each correction."""

    files: tuple[NamedBytes, ...]
    options: ReadOptions
    take: Callable[[ReadOptions], object]
    scope: str = ""  # tells its widgets from those of another file on the page

    def show_summary(self, table: Table, remark: str = "") -> None:
        """For a horizontal container."""
        name = f":green[:material/check_circle:] **{literal(table.name)}**"
        st.markdown(f"{name} · :small[{literal(table.summary)} {remark}]", width="stretch")
        if len(table.sheets) > 1:
            sheets, take = {name: name for name in table.sheets}, partial(self._correct, "sheet")
            look: dict[str, Any] = {"width": 160, "label_visibility": "collapsed"}
            pick_one("Sheet to read", sheets, table.understood.sheet, take, scope=self.scope, **look)

    def show_failure(self, error: WoaKelmError) -> None:
        """The cause, with the answers to choose from if the file has two readings."""
        if not isinstance(error, AmbiguousFileError):
            show_error(error)
            return
        answers = CHOICES.get(error.option, {})
        way = "press the answer" if answers else f"set {LABELS[error.option]} under Correct the reading"
        st.warning(literal(f"{error} On this page, {way}."), icon=":material/help:")
        with st.container(horizontal=True):
            for value, words in answers.items():
                st.button(
                    words,
                    f"{self.scope}-{words}",
                    type="primary",
                    on_click=self._correct,
                    args=(error.option, value),
                )

    def show_corrections(self, table: Table | None) -> None:
        if table and table.notes:
            st.markdown("  \n".join(f":gray[:material/info:] {literal(note)}" for note in table.notes))
        understood = table.understood if table else ReadOptions()
        with st.container(horizontal=True):
            for option, choices in self._choices(table).items():
                self._option_box(option, choices, getattr(understood, option))

    def _choices(self, table: Table | None) -> dict[str, dict[Any, str]]:
        """Of the options that can matter to these files. One that has been set can always be unset."""
        columns = table.frame.columns.tolist() if table else []
        choices: dict[str, dict[Any, str]] = {
            **CHOICES,
            "header_row": HEADER_ROWS,
            "sheet": {name: name for name in (table.sheets if table else self._sheets())},
            "time_column": {"": "No time column", **{name: name for name in columns}},
        }
        idle = set() if len(choices["sheet"]) > 1 else {"sheet"}
        if table and len(self.files) == 1 and table.understood.encoding is None:  # it is not a text file
            idle |= {"separator", "encoding"}
        return {
            option: choices[option]
            for option in LABELS
            if option not in idle or getattr(self.options, option) is not None
        }

    def _option_box(self, option: str, choices: dict[Any, str], found: object) -> None:
        chosen = getattr(self.options, option)
        is_detected = chosen is None and found is not None
        offered = {None: f"Automatic: {choices.get(found, found)}" if is_detected else "Automatic", **choices}
        offered.setdefault(chosen, str(chosen))
        take = partial(self._correct, option)
        pick_one(LABELS[option], offered, chosen, take, scope=self.scope, help=HELP.get(option), width=250)

    def _sheets(self) -> tuple[str, ...]:
        with suppress(WoaKelmError):
            return sheet_names(self.files)
        return ()

    def _correct(self, option: str, value: Any) -> None:
        # Another sheet has a header and columns of its own.
        stale = {"header_row": None, "time_column": None} if option == "sheet" else {}
        self.take(replace(self.options, **{**stale, option: value}))
