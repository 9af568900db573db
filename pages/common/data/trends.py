"""Trends, over which a drag leaves rows out."""

from __future__ import annotations

import streamlit as st

from pages.common.charts import Drawing, stretch_chart
from pages.common.data.desk import add_to, desk_of
from pages.common.data.loading import Loaded
from pages.common.widgets import pick_many
from pages.common.workspace import Workspace
from woakelm.data.cleaning import CleaningSettings, Period
from woakelm.plots import explore
from woakelm.workflows import exploring

FIRST_TRENDS = 3
MOST_TRENDS = 8


def trends(workspace: Workspace, loaded: Loaded) -> None:
    table, cleaning = loaded.table, workspace.settings.cleaning
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        names = _column_picker(workspace, loaded)
    if not names:
        return
    drawing = workspace.cached("trends", (loaded.causes, names), lambda: _drawing(loaded, names, cleaning))
    ends = stretch_chart(drawing, f"trends-{drawing.digest}")  # a new picture clears the last drag
    if stretch := ends and exploring.stretch_between(table, ends):
        field = "periods" if isinstance(stretch, Period) else "row_ranges"
        bar.button(f"Leave out {stretch}", type="primary", on_click=add_to, args=(workspace, field, stretch))
    else:
        bar.caption("Drag across a stretch to leave it out. Shaded ones are out already.", width="content")


def _column_picker(workspace: Workspace, loaded: Loaded) -> list[str]:
    desk, offered = desk_of(workspace), loaded.table.number_columns
    if desk.trends is not None and set(desk.trends) <= set(offered):
        names = list(desk.trends)
    else:
        first = (loaded.target, *(loaded.dataset.preparation.features if loaded.dataset else offered))
        names = [name for name in dict.fromkeys(first) if name and name in offered][:FIRST_TRENDS]

    def take(chosen: tuple[str, ...]) -> None:
        desk.trends = chosen

    pick_many(
        "Columns to draw", offered, names, take, max_selections=MOST_TRENDS, label_visibility="collapsed"
    )
    return names


def _drawing(loaded: Loaded, names: list[str], cleaning: CleaningSettings) -> Drawing:
    table, dataset = loaded.table, loaded.dataset
    series = {name: exploring.readings(table, name, dataset) for name in names}
    return Drawing.of(explore.trends(table, series, exploring.stretches_left_out(table, cleaning, dataset)))
