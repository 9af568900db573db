"""The frame around every page."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from html import escape
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.common.charts import fetch_plotly_early
from pages.common.visitor import remember_browser
from pages.common.workspace import Workspace, open_workspace, stay_in_workspace

ASSETS = Path(__file__).parent / "assets"
LOGO = f"data:image/svg+xml,{quote((ASSETS / 'whale.svg').read_text('utf-8'))}"
STYLE = f"<style>{(ASSETS / 'style.css').read_text('utf-8')}</style>"
ICONS = {
    "Data": "table_chart",
    "Tune": "tune",
    "Results": "fact_check",
    "Predict": "online_prediction",
    "Compare": "leaderboard",
    "Classify": "category",
    "History": "history",
}


def start_page(name: str, question: str) -> Workspace:
    """Draw the navigation and the heading, and give the tab's workspace."""
    st.set_page_config(f"{name} · WOA-KELM", page_icon=LOGO, layout="wide", initial_sidebar_state=210)
    with _lasting():
        st.html(STYLE)
    if st.session_state.get("page") != name:  # a press that a link cut short must not wait for a later visit
        st.session_state.update(page=name, pressed=None)
    # A link straight to a later page carries on with the latest work; the Data page starts afresh.
    workspace = open_workspace(or_latest=name != "Data")
    with _lasting(), st.sidebar:
        st.html(f'<div class="brand"><img src="{LOGO}" alt="">WOA-KELM</div>')
        for page in ICONS:
            link(page, page)
        if workspace.table:
            st.html(f'<div class="file-name">{escape(workspace.table.name)}</div>')
    with st.sidebar:
        remember_browser()
        fetch_plotly_early()
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(name, anchor=False, width="content")
        st.caption(question)
    return workspace


def _lasting() -> AbstractContextManager[None]:
    """What is drawn within stays through a change of page, rather than blink and be built again.

    The browser keeps only what app.py has drawn, and Streamlit has no documented way to draw in its name.
    """
    context = get_script_run_ctx()
    return context.run_with_active_hash(context.pages_manager.main_script_hash) if context else nullcontext()


def link(page: str, label: str) -> None:
    st.page_link(_path(page), label=label, icon=f":material/{ICONS[page]}:", query_params=_address())


def go_to(page: str) -> None:
    st.switch_page(_path(page), query_params=_address())


def _address() -> dict[str, str]:
    """Put back afterwards, the workspace's id would cost a second press of the browser's Back button."""
    return {"w": st.session_state.workspace}


def _path(page: str) -> str:
    return f"pages/{page.lower()}.py"


def nothing_yet(words: str, page: str, label: str) -> NoReturn:
    """End a page that has nothing to show, with the way on."""
    with st.container(border=True):
        st.markdown(words)
        link(page, label)
    st.stop()


@st.fragment
def tabbed(tabs: Mapping[str, Callable[..., object]], key: str, *arguments: object) -> None:
    """Only the open tab is worked out, as `tabs[name](*arguments)`. A click in it reruns nothing else."""
    stay_in_workspace()
    with open_tab(list(tabs), key) as name:
        tabs[name](*arguments)


def folded(title: str, draw: Callable[[], object], expanded: bool = False, icon: str | None = None) -> None:
    """An expander whose contents are worked out only while it is open."""
    with st.expander(title, expanded, key=f"{title}-{expanded}", icon=icon, on_change="rerun") as box:
        _while_open(title, bool(box.open), draw)


def menu(title: str, draw: Callable[[], object]) -> None:
    """The same as a popover."""
    with st.popover(title, key=title, on_change="rerun") as box:
        _while_open(title, bool(box.open), draw)


def _while_open(title: str, is_open: bool, draw: Callable[[], object]) -> None:
    """And once more, or for as long as `draw` fails: the click that closes a box may bring a typed value."""
    flag = f"{title}-was-open"
    if is_open or st.session_state.get(flag):
        st.session_state[flag] = True
        draw()
        st.session_state[flag] = is_open


@contextmanager
def open_tab(names: list[str], key: str) -> Iterator[str]:
    """Tabs of which only the open one is worked out. Gives its name, and draws into it."""
    tabs = dict(zip(names, st.tabs(names, key=key, on_change="rerun"), strict=True))
    name = next(name for name, tab in tabs.items() if tab.open)
    with tabs[name]:
        yield name
