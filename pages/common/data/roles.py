"""The target, the inputs and the way on to Tune."""

from functools import partial
from typing import Any

import streamlit as st

from pages.common.data.desk import desk_of
from pages.common.data.loading import Loaded
from pages.common.kept import kept
from pages.common.layout import go_to
from pages.common.text import literal, show_error
from pages.common.widgets import pick_many, pick_one
from pages.common.workspace import Workspace
from woakelm.data.categories import suits_classify
from woakelm.data.columns import find_column, quoted
from woakelm.data.dataset import Dataset
from woakelm.data.reading.words import counted
from woakelm.data.table import Table
from woakelm.workflows.carry_over import with_inputs, with_target

MOST_INPUTS_ON_SHOW = 60  # a longer list waits behind a button: it would slow every click
TARGET_HELP = "The quantity, or the class, that the model is to predict."
INPUTS_HELP = "What the model may use. Leave out whatever will not be known when you need a prediction."


def role_pickers(workspace: Workspace, loaded: Loaded) -> None:
    desk, table = desk_of(workspace), loaded.table
    columns = [name for name in table.frame.columns.tolist() if name != table.time_column]
    targets = {name: name for name in (*columns, *(desk.lab.number_columns if desk.lab else ()))}
    target = find_column(targets, workspace.settings.target)
    row = st.container(horizontal=True, key="roles")
    with row.container(gap="xxsmall", width=280):
        pick_one("Target", targets, target, partial(_set_target, workspace), help=TARGET_HELP)
        if target == desk.guess:
            st.caption("A guess: pick what you want predicted.")
    with row:
        _input_picker(workspace, [name for name in columns if name != target], loaded.dataset)


def _input_picker(workspace: Workspace, offered: list[str], dataset: Dataset | None) -> None:
    chosen = _inputs(workspace, offered, dataset)
    pick = partial(pick_many, "Inputs", offered, chosen, partial(_set_inputs, workspace), wrap=True)
    if len(offered) <= MOST_INPUTS_ON_SHOW:
        pick(help=INPUTS_HELP)
        return
    with st.container(gap="xxsmall"):
        st.markdown(":small[Inputs]", help=INPUTS_HELP)
        box = st.popover("Choose the inputs", key="many-inputs", on_change="rerun", width="stretch")
    if box.open:
        with box:
            pick(label_visibility="collapsed")


def _inputs(workspace: Workspace, offered: list[str], dataset: Dataset | None) -> list[str]:
    """The user's own list, or else the default one."""
    desk, features = desk_of(workspace), workspace.settings.features
    if dataset is not None:
        desk.default_inputs = [item.name for item in dataset.preparation.inputs]
    names = desk.default_inputs if features is None else features
    return list(dict.fromkeys(filter(None, (find_column(offered, name) for name in names))))


def _set_target(workspace: Workspace, target: str | None) -> None:
    desk_of(workspace).guess = None
    workspace.settings = with_target(workspace.settings, target or "")


def _set_inputs(workspace: Workspace, chosen: tuple[str, ...]) -> None:
    workspace.settings = with_inputs(workspace.settings, chosen)


def way_on(workspace: Workspace, loaded: Loaded) -> None:
    """What will be used, or why nothing can be, beside the button to the next page."""
    dataset = loaded.dataset
    with st.container(horizontal=True, vertical_alignment="center"):
        if dataset:
            st.markdown(_tally(loaded.table, dataset) + _warning(dataset), width="stretch")
        else:
            show_error(loaded.outcome)
        if workspace.settings.features is not None:
            st.button(
                "Default inputs", icon=":material/undo:", on_click=lambda: workspace.change(features=None)
            )
        for place, page in enumerate(kept(_next_pages, loaded.table, loaded.target)):
            look: Any = {"type": "secondary" if place else "primary", "icon": ":material/arrow_forward:"}
            st.button(f"Continue to {page}", on_click=go_to, args=(page,), disabled=not dataset, **look)


def _next_pages(table: Table, target: str | None) -> tuple[str, ...]:
    """A number with few values may be a class or a quantity."""
    if target in table.text_columns:
        return ("Classify",)
    return ("Classify", "Tune") if target and suits_classify(table, target) else ("Tune",)


def _tally(table: Table, dataset: Dataset) -> str:
    used, total = len(dataset.y), len(table.frame)
    inputs = counted(len(dataset.preparation.inputs), "input")
    columns = sum(entry.action == "column left out" for entry in dataset.log)
    rows = f"All {total:,} rows" if used == total else f"{used:,} of {total:,} rows"
    lost = [counted(count, noun) for count, noun in ((total - used, "row"), (columns, "column")) if count]
    tally = f"**{rows}** and **{inputs}** will be used."
    return f"{tally} :gray[{' and '.join(lost)} left out: see Cleaning.]" if lost else tally


def _warning(dataset: Dataset) -> str:
    if not dataset.near_copies:
        return ""
    return (
        f"  \n:orange[:material/warning:] :small[Nearly copies the target: "
        f"{literal(quoted(dataset.near_copies))}. Keep it only if it is known before the target, and is not "
        "worked out from it.]"
    )
