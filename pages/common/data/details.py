"""The tabs under the main path. Only the open one is worked out."""

from collections.abc import Callable

import streamlit as st

from pages.common.data import tables
from pages.common.data.account import account
from pages.common.data.desk import desk_of
from pages.common.data.lab import lab_tab
from pages.common.data.loading import Loaded, load
from pages.common.data.reading import reading_tab
from pages.common.data.rules import own_cleaning
from pages.common.data.settings_file import save_settings, settings_uploader
from pages.common.data.trends import trends
from pages.common.layout import open_tab
from pages.common.workspace import Workspace, stay_in_workspace


def _cleaning(workspace: Workspace, loaded: Loaded) -> None:
    done, own = st.columns([3, 2], gap="large")
    with done:
        account(workspace, loaded.dataset)
    with own:
        own_cleaning(workspace, loaded.table)


def _settings(workspace: Workspace, _: Loaded) -> None:
    save_settings(workspace)
    settings_uploader(workspace)


TABS: dict[str, Callable[[Workspace, Loaded], None]] = {
    "Preview": tables.preview,
    "Cleaning": _cleaning,
    "Quality": tables.quality,
    "Trends": trends,
    "Correlation": tables.correlation,
    "Lab file": lab_tab,
    "Reading": reading_tab,
    "Settings file": _settings,
}


def details(workspace: Workspace) -> None:
    _tabs(workspace, _state(workspace))


@st.fragment
def _tabs(workspace: Workspace, drawn_for: object) -> None:
    """A click here reruns only the tabs, unless it has changed what the rest of the page was drawn for."""
    stay_in_workspace()
    if _state(workspace) == drawn_for and isinstance(loaded := load(workspace), Loaded):
        with open_tab(list(TABS), "data-tab") as name:
            TABS[name](workspace, loaded)
    if _state(workspace) != drawn_for:
        st.rerun()


def _state(workspace: Workspace) -> object:
    """Streamlit keeps a fragment's arguments, so these must not hold the data itself."""
    return workspace.settings, [id(file) for file in workspace.files], id(desk_of(workspace).lab)
