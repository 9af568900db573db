"""The reading of the Data page's files."""

import streamlit as st

from pages.common.data.desk import desk_of, reopen_earlier
from pages.common.data.loading import Loaded
from pages.common.layout import folded
from pages.common.reading import Reading
from pages.common.text import literal
from pages.common.widgets import take_files
from pages.common.workspace import Workspace
from woakelm.data.reading import NamedBytes
from woakelm.data.reading.words import counted
from woakelm.data.table import Table
from woakelm.errors import AmbiguousFileError, WoaKelmError


def reading_line(workspace: Workspace, loaded: Loaded | WoaKelmError) -> None:
    if isinstance(loaded, WoaKelmError):
        st.markdown("No table is open.", width="stretch")
    else:
        notes = len(loaded.table.notes)
        pointer = f"See {counted(notes, 'note')} under Reading." if notes else ""
        _reading(workspace).show_summary(loaded.table, pointer)


def reading_failure(workspace: Workspace, error: WoaKelmError) -> None:
    _reading(workspace).show_failure(error)
    if earlier := desk_of(workspace).earlier:
        label = f"Go back to {literal(earlier.files[0].name)}"
        st.button(label, icon=":material/undo:", on_click=reopen_earlier, args=(workspace,))
    is_question = isinstance(error, AmbiguousFileError)
    folded("Correct the reading", lambda: _corrections(workspace, None), expanded=is_question)


def reading_tab(workspace: Workspace, loaded: Loaded) -> None:
    _corrections(workspace, loaded.table)


def _corrections(workspace: Workspace, table: Table | None) -> None:
    _reading(workspace).show_corrections(table)
    _file_list(workspace)


def _reading(workspace: Workspace) -> Reading:
    return Reading(
        workspace.files, workspace.settings.reading, lambda options: workspace.change(reading=options)
    )


def _file_list(workspace: Workspace) -> None:
    def add(files: tuple[NamedBytes, ...]) -> None:
        workspace.files = tuple(dict.fromkeys((*workspace.files, *files)))

    def remove(file: NamedBytes) -> None:
        workspace.files = tuple(other for other in workspace.files if other is not file)

    label = "Add files: later periods are stacked, and other tags are joined by time"
    take_files(label, add, accept_multiple_files=True)
    if len(workspace.files) > 1:
        with st.container(horizontal=True):
            for place, file in enumerate(workspace.files):
                label = f"Remove {literal(file.name)}"
                st.button(label, key=f"file-{place}", icon=":material/close:", on_click=remove, args=(file,))
