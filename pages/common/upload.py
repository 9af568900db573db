"""A second file beside the main one: new rows, lab results or a test file."""

from functools import partial

import streamlit as st

from pages.common.reading import Reading
from pages.common.widgets import take_files
from pages.common.workspace import Workspace
from woakelm.data.reading import NamedBytes, read_table
from woakelm.data.table import ReadOptions, Table
from woakelm.errors import WoaKelmError


def keep_upload(
    workspace: Workspace, name: str, files: tuple[NamedBytes, ...], corrected: ReadOptions | None = None
) -> None:
    workspace.memory[name] = files, corrected


def has_upload(workspace: Workspace, name: str) -> bool:
    return bool(workspace.memory.get(name, ((), None))[0])


def uploaded_table(
    workspace: Workspace, name: str, label: str, options: ReadOptions | None = None
) -> Table | None:
    """Draw the uploader and the file's reading. The file stays in the workspace under `name`."""
    keep = partial(keep_upload, workspace, name)
    take_files(label, keep, accept_multiple_files=True)
    files, corrected = workspace.memory.get(name, ((), None))
    if not files:
        workspace.forget(name)
        return None
    if workspace.memory.setdefault(f"{name} options", options) != options:  # as for another model
        workspace.memory[f"{name} options"], corrected = options, None
        keep(files)
    reading = Reading(files, corrected or options or ReadOptions(), partial(keep, files), name)
    causes = files, reading.options
    outcome = workspace.outcome(name, causes, lambda: read_table(*causes), "Reading the file…")
    if isinstance(outcome, WoaKelmError):
        reading.show_failure(outcome)
    table = None if isinstance(outcome, WoaKelmError) else outcome
    with st.container(horizontal=True, vertical_alignment="center"):
        if table:
            reading.show_summary(table)
        with st.popover("Correct the reading", key=f"correct-{name}", on_change="rerun") as box:
            if box.open:
                reading.show_corrections(table)
        st.button("Remove", icon=":material/close:", key=f"remove-{name}", on_click=keep, args=((),))
    return table
