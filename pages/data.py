import streamlit as st

from pages.common.data.source import welcome
from pages.common.layout import ASSETS, start_page

workspace = start_page("Data", "Did my file arrive whole, and which columns matter?")
st.html(ASSETS / "data.css")
if not workspace.files:
    welcome(workspace)

# Imported last, so that a new server shows its first page and loads the rest while a file is being picked.
from pages.common.data.with_files import with_files  # noqa: E402

if workspace.files:
    with_files(workspace)
