"""What Streamlit holds for each tab, and letting it go. Streamlit documents none of `streamlit.runtime`."""

import time
from collections.abc import Callable

import streamlit as st
from streamlit import runtime
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

RESUME_SECONDS = 60  # well within server.disconnectedSessionTTL, after which a session is out of reach

_last_connected: dict[str, float] = {}


def visiting() -> str:
    """The id of the session whose page is being drawn, which is watched from now on."""
    if (context := get_script_run_ctx(suppress_warning=True)) is None:
        return ""
    _last_connected[context.session_id] = time.monotonic()
    return context.session_id


def is_connected(session: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session)


def end_closed_sessions() -> None:
    """Streamlit would keep one, with the results that its buttons hold, until another tab closes."""
    now = time.monotonic()
    for session, connected in list(_last_connected.items()):
        if is_connected(session):
            _last_connected[session] = now
        elif now - connected > RESUME_SECONDS:
            del _last_connected[session]
            runtime.get_instance().clear_user_info_for_session(session)  # closes it, from any thread


def release_uploads(session: str) -> None:
    if runtime.exists():
        runtime.get_instance().uploaded_file_mgr.remove_session_files(session)


def release_spent_uploads() -> None:
    """Streamlit keeps every upload while its tab is open, even when the uploader has left the page."""
    values = [value if isinstance(value, list) else [value] for value in st.session_state.values()]
    shown = {each.file_id for value in values for each in value if isinstance(each, UploadedFile)}
    store = runtime.get_instance().uploaded_file_mgr if runtime.exists() else None
    if isinstance(store, MemoryUploadedFileManager):
        for spent in st.session_state.get("uploads_shown", set()) - shown:
            store.remove_file(visiting(), spent)
    st.session_state.uploads_shown = shown


def take_over_clearing(media: MediaFileManager) -> Callable[[], None]:
    """Streamlit clears a built download after two page runs by anyone, often before its browser has it.

    No option or hook delays that, so the method is replaced, and the caller clears at its own pace.
    """
    clear = media.remove_orphaned_files
    media.remove_orphaned_files = lambda: None  # type: ignore[method-assign]
    return clear


def chores() -> list[Callable[[], None]]:
    """To be done every so often, for as long as the server runs."""
    if not runtime.exists():
        return []
    return [end_closed_sessions, take_over_clearing(runtime.get_instance().media_file_mgr)]
