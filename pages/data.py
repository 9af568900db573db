from importlib import import_module

import streamlit as st

from pages.common.data.details import details
from pages.common.data.loading import Loaded, load
from pages.common.data.reading import reading_failure, reading_line
from pages.common.data.roles import role_pickers, way_on
from pages.common.data.source import other_file, welcome
from pages.common.layout import ASSETS, start_page

workspace = start_page("Data", "Did my file arrive whole, and which columns matter?")
st.html(ASSETS / "data.css")
if not workspace.files:
    welcome(workspace)
    # The page is on show by now, so what Tune needs can load while its user picks a file.
    import_module("woakelm.workflows.tune")
    st.stop()

shown_in_sidebar = workspace.table
with st.container(horizontal=True, vertical_alignment="center", key="file-row"):
    file_line = st.container(horizontal=True, vertical_alignment="center")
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
