"""A second file, of lab results, whose columns can be the target."""

from dataclasses import replace

import streamlit as st

from pages.common.data.desk import LAB_FILE, desk_of
from pages.common.data.loading import Loaded
from pages.common.data.source import LAB_SAMPLES, sample_file
from pages.common.lab import lab_questions
from pages.common.text import literal
from pages.common.upload import keep_upload, uploaded_table
from pages.common.workspace import Workspace
from woakelm.data.columns import find_column
from woakelm.data.log import lab_entries
from woakelm.data.survey import suggest_target
from woakelm.data.table import Table
from woakelm.workflows.carry_over import with_target


def lab_tab(workspace: Workspace, loaded: Loaded) -> None:
    table = loaded.table
    if table.time_column is None and desk_of(workspace).lab is None:
        st.caption("Lab results are joined by time, and no time column was found. Name one under Reading.")
        return
    st.caption(
        "Each result is joined to the process values just before its sample was taken. The model learns from "
        "those rows, and then predicts at every row."
    )
    lab = uploaded_table(workspace, LAB_FILE, "Lab results, with the time of each sample")
    if lab is not desk_of(workspace).lab:
        _adopt(workspace, table, lab)
    elif lab is not None:
        _joining(workspace, loaded)
    elif name := LAB_SAMPLES.get(table.name):
        st.button(
            "Use this plant's lab file",
            icon=":material/science:",
            on_click=lambda: keep_upload(workspace, LAB_FILE, (sample_file(name),)),
        )


def _joining(workspace: Workspace, loaded: Loaded) -> None:
    table, timing = loaded.table, workspace.settings.timing
    lab_questions(
        timing.lab, loaded.outcome, lambda clock: workspace.change(timing=replace(timing, lab=clock))
    )
    if table.lab:
        others = "".join(f" {entry.count:,} {entry.reason}." for entry in lab_entries(table))
        st.markdown(
            literal(f"{table.frame[table.lab.column].count():,} process rows have a lab result.{others}")
        )


def _adopt(workspace: Workspace, table: Table, lab: Table | None) -> None:
    """A new lab file brings the target. Without one, the target goes back to the process file."""
    desk = desk_of(workspace)
    desk.lab = lab
    source = lab or replace(table, frame=table.frame.drop(columns=table.lab.column if table.lab else []))
    if find_column(source.number_columns, workspace.settings.target) is None:
        desk.guess = suggest_target(source)
        workspace.settings = with_target(workspace.settings, desk.guess)
