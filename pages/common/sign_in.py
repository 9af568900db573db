"""Streamlit's own sign-in, which an [auth] section in secrets.toml switches on."""

import time
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

import streamlit as st
from streamlit.errors import StreamlitAuthError

from pages.common.text import literal


def asks_for_sign_in() -> bool:
    return _is_switched_on(int(time.monotonic()))  # a page asks several times, and the answer is on disk


@lru_cache(maxsize=1)
def _is_switched_on(_second: int) -> bool:
    """A secrets file that cannot be read counts too: a slip in it must not open the server to all."""
    if st.secrets.load_if_toml_exists():
        return "auth" in st.secrets
    return any(Path(name).is_file() for name in st.get_option("secrets.files"))


def signed_in_user() -> str:
    """Anyone else is asked to sign in, and the page ends there."""
    if not st.user.get("is_logged_in"):
        _ask()
    return f"user:{st.user['iss']}:{st.user['sub']}"


def sign_out_button() -> None:
    st.divider()
    st.caption(literal(str(st.user.get("name") or st.user.get("email") or "Signed in")))
    st.button("Sign out", icon=":material/logout:", on_click=st.logout)


def _ask() -> NoReturn:
    with st.container(horizontal_alignment="center"), st.container(border=True, width=440):
        st.title("WOA-KELM", anchor=False)
        if not st.secrets.load_if_toml_exists():
            _set_up_wrongly("secrets.toml is not valid TOML.")
        st.markdown("Sign in to use this server. Your files, runs and history are shown to you alone.")
        named = [name for name, entry in st.secrets["auth"].items() if _is_provider(entry)]
        for provider in [None] * (_is_provider(st.secrets["auth"]) or not named) + named:
            if st.button(f"Sign in with {literal(provider)}" if provider else "Sign in", type="primary"):
                try:
                    st.login(provider)
                except StreamlitAuthError as error:
                    _set_up_wrongly(" ".join(str(error).split()))
    st.stop()


def _is_provider(entry: object) -> bool:
    return isinstance(entry, Mapping) and "client_id" in entry


def _set_up_wrongly(cause: str) -> NoReturn:
    st.error(literal(f"Sign-in is set up wrongly. Tell whoever runs this server: {cause}"))
    st.stop()
