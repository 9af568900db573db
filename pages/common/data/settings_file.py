"""Save every setting as a file, and load one."""

from functools import partial

import streamlit as st

from pages.common import show
from pages.common.data.desk import desk_of
from pages.common.text import literal, show_error
from pages.common.widgets import take_files
from pages.common.workspace import Workspace
from woakelm.data.reading import NamedBytes
from woakelm.errors import WoaKelmError
from woakelm.export.settings_file import load_settings, settings_bytes


def save_settings(workspace: Workspace) -> None:
    st.caption(
        "One file holds the reading, the columns, the cleaning, the split and the search. Load it with next "
        "month's export, or pass it to `woakelm tune --settings`."
    )
    show.download("Save settings", "settings.json", partial(settings_bytes, workspace.settings))


def settings_uploader(workspace: Workspace) -> None:
    take_files("Load saved settings", partial(_load, workspace))
    settings, outcome = st.session_state.get("settings-outcome", (None, ""))
    if settings is not workspace.settings:  # they have changed since
        return
    if isinstance(outcome, WoaKelmError):
        show_error(outcome)
    else:
        st.success(f"The settings in {literal(outcome)} are in force.", icon=":material/check_circle:")


def _load(workspace: Workspace, files: tuple[NamedBytes, ...]) -> None:
    try:
        settings = load_settings(files[0].content)
    except WoaKelmError as error:
        st.session_state["settings-outcome"] = workspace.settings, error.with_traceback(None)
        return
    st.session_state["settings-outcome"] = settings, files[0].name
    # Left whole by the next reading, they name any column that the file lacks.
    will_read = workspace.table is None or settings.reading != workspace.settings.reading
    desk_of(workspace).settings_are_given = will_read
    workspace.adopt(settings)
