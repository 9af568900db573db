"""The rows of the table, the quality of each column, and which columns move together."""

from __future__ import annotations

import numpy as np
import pandas as pd
import streamlit as st

from pages.common.data import grids
from pages.common.data.loading import Loaded
from pages.common.kept import kept
from pages.common.workspace import Workspace
from woakelm.data.cleaning import CleaningSettings
from woakelm.data.dataset import Dataset
from woakelm.data.survey import survey
from woakelm.errors import WoaKelmError
from woakelm.workflows import exploring

END_ROWS = 5
GLANCE_COLUMNS = 50
BROWSE_ROWS = 1_000
BROWSE_COLUMNS = 200
MOST_CORRELATED = 20
DIGITS = "%.8g"  # Streamlit's own format would show a trace of 0.00004 as 0
QUALITY_HELP = {
    "Blanks": "Empty cells, status words, error cells and censored results.",
    "Sentinels": "Codes such as -9999 that stand for no reading. They count as missing.",
    "Frozen": "Rows in long stretches where a tag that normally moves does not.",
    "Spikes": "Readings that leap away from their neighbours and straight back. They are kept: set physical "
    "limits under Cleaning if they are impossible.",
}


def preview(workspace: Workspace, loaded: Loaded) -> None:
    rows, columns = loaded.table.frame.shape
    if st.session_state.get("browse-rows"):
        _browse_rows(loaded)
    else:
        st.html(workspace.cached("preview", loaded.causes, lambda: _ends(loaded)))
    width = f" and {_first(BROWSE_COLUMNS, columns, 'columns')}" if columns > GLANCE_COLUMNS else ""
    st.toggle(f"Browse {_first(BROWSE_ROWS, rows, 'rows')}{width}", key="browse-rows")


def _ends(loaded: Loaded) -> str:
    table, roles = loaded.table, _roles(loaded)
    names = list(roles)[:GLANCE_COLUMNS]
    rows = exploring.some_rows(table, exploring.end_rows(table, END_ROWS), names)
    return grids.rows_grid(rows, {name: table.label(name) for name in names}, roles)


def _browse_rows(loaded: Loaded) -> None:
    table, names = loaded.table, list(_roles(loaded))[:BROWSE_COLUMNS]
    rows = exploring.some_rows(table, np.arange(min(BROWSE_ROWS, len(table.frame))), names)
    config = {
        table.label(name): st.column_config.NumberColumn(format=DIGITS) for name in table.number_columns
    }
    st.dataframe(rows.rename(columns=table.label), height=340, column_config=config, placeholder="")


def quality(workspace: Workspace, loaded: Loaded) -> None:
    cleaning = workspace.settings.cleaning
    found = workspace.outcome(
        "survey", (loaded.causes, cleaning), lambda: _survey(loaded, cleaning), "Surveying the columns…"
    )
    if isinstance(found, WoaKelmError):
        st.caption("The columns can be surveyed once the message above has been dealt with.")
        return
    columns, grid = found
    if st.session_state.get("browse-columns"):
        config = {name: st.column_config.NumberColumn(help=words) for name, words in QUALITY_HELP.items()}
        config |= dict.fromkeys(("Lowest", "Mean", "Highest"), st.column_config.NumberColumn(format=DIGITS))
        st.dataframe(columns, height=340, hide_index=True, column_config=config, placeholder="")
    else:
        st.html(grid)
    st.toggle(f"Sort and search all {len(columns):,} columns", key="browse-columns")


def _survey(loaded: Loaded, cleaning: CleaningSettings) -> tuple[pd.DataFrame, str]:
    qualities = survey(loaded.table, cleaning, loaded.dataset)
    columns = exploring.quality_table(loaded.table, qualities, _roles(loaded))
    return columns, grids.quality_grid(columns[:GLANCE_COLUMNS], QUALITY_HELP)


def correlation(_: Workspace, loaded: Loaded) -> None:
    if loaded.dataset is None or len(loaded.dataset.labels) > 2:
        st.caption("Correlation needs a target of numbers, or of two classes, and at least one input.")
        return
    st.html(kept(_correlations, loaded.dataset))
    st.caption(
        "The inputs that follow the target most closely come first. Correlation sees only straight lines: an "
        "input near 0 may still matter."
    )


def _correlations(dataset: Dataset) -> str:
    return grids.correlation_grid(exploring.correlations(dataset, MOST_CORRELATED))


def _roles(loaded: Loaded) -> dict[str, str]:
    return exploring.column_roles(loaded.table, loaded.target, loaded.dataset)


def _first(most: int, count: int, noun: str) -> str:
    return f"all {count:,} {noun}" if count <= most else f"the first {most:,} {noun}"
