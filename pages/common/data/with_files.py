"""The Data page once it has files: what was read, the main path, and the tabs."""

import streamlit as st

from pages.common.data.details import details
from pages.common.data.loading import Loaded, load
from pages.common.data.reading import reading_failure, reading_line
from pages.common.data.roles import role_pickers, way_on
from pages.common.data.source import other_file
from pages.common.workspace import Workspace


def with_files(workspace: Workspace) -> None:
    shown_in_sidebar = workspace.table
    with st.container(horizontal=True, vertical_alignment="center", key="file-row"):
        file_line = st.container(horizontal=True, vertical_alignment="center", key="file-line")
        other_file(workspace)
    with file_line:
        loaded = load(workspace)
        if workspace.table is not shown_in_sidebar:
            st.rerun()
        reading_line(workspace, loaded)
    if isinstance(loaded, Loaded):
        role_pickers(workspace, loaded)
        way_on(workspace, loaded)
        details(workspace)
    else:
        reading_failure(workspace, loaded)
