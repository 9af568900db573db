"""Users' words on a page."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from woakelm.errors import WoaKelmError


def literal(words: str) -> str:
    """Words for anything that renders Markdown, which would otherwise fetch images and follow links."""
    # Streamlit finds links, emoji and icons after it has read the escapes; a word joiner hides them.
    joined = re.sub(r"(:(?=\S)|@|(?<=www)\.)", "\\1\u2060", words)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def show_error(error: object) -> None:
    st.error(literal(str(error)), icon=":material/error:")


@contextmanager
def errors_shown(stop: bool = True) -> Iterator[None]:
    """Show an expected failure as a message. With `stop`, the page ends there."""
    try:
        yield
    except WoaKelmError as error:
        show_error(error)
        if stop:
            st.stop()
