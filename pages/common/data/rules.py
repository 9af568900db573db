"""The user's own cleaning: blanks, censored results, limits, rules, periods and added inputs."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import streamlit as st

from pages.common.data.desk import add_to, change_cleaning
from pages.common.kept import kept
from pages.common.layout import folded
from pages.common.text import errors_shown
from pages.common.widgets import pick_many, pick_one
from pages.common.workspace import Workspace
from woakelm.data.cleaning import Derived, Limit, Period, RowRange, Rule
from woakelm.data.cleaning.settings import Comparison, Operation
from woakelm.data.columns import find_column, labels
from woakelm.data.table import Table
from woakelm.errors import SettingsError

BLANKS = {"auto": "Drop if few, else fill", "drop": "Drop the row", "fill": "Fill"}
CENSORED = {"missing": "Missing", "limit": "The limit", "half": "Half the limit"}
MOST_LABELS = 200


def own_cleaning(workspace: Workspace, table: Table) -> None:
    cleaning = workspace.settings.cleaning
    pick_one(
        "Blank inputs",
        BLANKS,
        cleaning.blanks,
        lambda choice: change_cleaning(workspace, blanks=choice),
        st.radio,
        horizontal=True,
        help="In time order a blank takes the last value before it, and otherwise the median of the training "
        "rows. The target is never filled in.",
    )
    if table.censored:
        pick_one(
            "Results such as \\<0.01 count as",
            CENSORED,
            cleaning.censored,
            lambda choice: change_cleaning(workspace, censored=choice),
            st.radio,
            horizontal=True,
        )
    if not table.number_columns:
        return
    sections: dict[str, Callable[[Workspace, Table], None]] = {
        "Physical limits": _limits,
        "Leave out rows by a rule": _rule,
        "Leave out a period": _period if table.time_column else _row_range,
        "Add a ratio or a difference": _derived,
    }
    with st.container(gap="xsmall"):
        for title, draw in sections.items():
            folded(title, partial(_section, draw, workspace, table))


def _section(draw: Callable[[Workspace, Table], None], workspace: Workspace, table: Table) -> None:
    with errors_shown(stop=False):
        draw(workspace, table)


def _limits(workspace: Workspace, table: Table) -> None:
    names, cleaning = table.number_columns, workspace.settings.cleaning
    pick_many(
        "Columns that cannot be negative",
        names,
        list(filter(None, (find_column(names, name) for name in cleaning.no_negatives))),
        lambda chosen: change_cleaning(workspace, no_negatives=chosen),
    )
    with st.form("limits", border=False):
        column = st.selectbox("Column with limits", names, help="Values outside its limits count as missing.")
        left, right = st.columns(2)
        low = left.number_input("Lowest possible", value=None, format="%g", placeholder="No limit")
        high = right.number_input("Highest possible", value=None, format="%g", placeholder="No limit")
        if st.form_submit_button("Set limits"):
            if low is None and high is None:
                raise SettingsError("Enter a lowest value, a highest value or both.")
            limit = Limit(column, low, high)
            change_cleaning(workspace, limits=tuple(old for old in cleaning.limits if old.column != column))
            add_to(workspace, "limits", limit)


def _rule(workspace: Workspace, table: Table) -> None:
    column = st.selectbox("Leave out rows where", [*table.number_columns, *table.text_columns])
    is_number = column in table.number_columns
    with st.form("rule", border=False):
        left, right = st.columns([1, 2])
        comparison = left.selectbox("Comparison", get_args(Comparison) if is_number else ("=", "!="))
        value = (
            right.number_input("Value", value=None, format="%g")
            if is_number
            else right.selectbox("Value", kept(_labels, table, column), accept_new_options=True)
        )
        if st.form_submit_button("Add rule"):
            if value is None:
                raise SettingsError("Enter the value to compare with.")
            add_to(workspace, "rules", Rule(column, comparison, value))


def _labels(table: Table, column: str) -> list[str]:
    return labels(table, column)[1][:MOST_LABELS]


def _period(workspace: Workspace, table: Table) -> None:
    with st.form("period", border=False):
        st.caption("Or drag over it under Trends.")
        left, right = st.columns(2)
        start = left.text_input("From", placeholder="2024-03-12 21:00").strip()
        end = right.text_input("To", placeholder="2024-03-13 06:00").strip()
        if st.form_submit_button("Leave out the period"):
            add_to(workspace, "periods", Period(start, end))


def _row_range(workspace: Workspace, table: Table) -> None:
    with st.form("row-range", border=False):
        st.caption("Or drag over it under Trends.")
        left, right = st.columns(2)
        first = left.number_input("From row", 1, len(table.frame))
        last = right.number_input("To row", 1, len(table.frame))
        if st.form_submit_button("Leave out the rows"):
            add_to(workspace, "row_ranges", RowRange(first, last, table.fingerprint))


def _derived(workspace: Workspace, table: Table) -> None:
    names = [name for name in table.number_columns if name != workspace.settings.target]
    if len(names) < 2:
        st.caption("This needs two numeric columns besides the target.")
        return
    with st.form("derived", border=False):
        operation = st.radio("Kind", get_args(Operation), format_func=str.capitalize, horizontal=True)
        left = st.selectbox("First column", names)
        right = st.selectbox(
            "Second column", names, index=1, help="The first is divided by this, or less this."
        )
        if st.form_submit_button("Add input"):
            add_to(workspace, "derived", Derived(left, operation, right))
