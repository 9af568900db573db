"""Figures on a page.

`st.plotly_chart` validates a figure again on every run, draws it afresh on every visit and loses the zoom
when it changes. assets/chart.js does none of these.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st
from streamlit.components.v1 import declare_component

from pages.common.kept import kept

if TYPE_CHECKING:
    import plotly.graph_objects as go

SCRIPT = (Path(__file__).parent / "assets" / "chart.js").read_text("utf-8")
PLOTLY_HEIGHT = 450  # of a figure that names none

_mount = st.components.v2.component("chart", js=SCRIPT, isolate_styles=False)


@dataclass(frozen=True)
class Drawing:
    """A figure, ready to send."""

    json: str
    height: int
    digest: str

    @classmethod
    def of(cls, figure: go.Figure) -> Drawing:
        json = figure.to_json()
        return cls(json, figure.layout.height or PLOTLY_HEIGHT, hashlib.sha256(json.encode()).hexdigest())


def chart(figure: go.Figure | Drawing, static: bool = False, key: str | None = None) -> None:
    """With a `key`, the next figure replaces this one in place: markers glide and the zoom stays."""
    _mount(data=_orders(figure, key, static=static), key=key)


def kept_chart(
    draw: Callable[..., go.Figure],
    record: Any,
    *choices: Hashable,
    static: bool = False,
    key: str | None = None,
) -> None:
    """The chart of `draw(record, *choices)`, which is built once for as long as the record lives."""
    chart(kept(_drawing, record, draw, *choices), static, key)


def stretch_chart(figure: go.Figure | Drawing, key: str) -> list[Any] | None:
    """A chart to drag across. Gives the two ends on its x axis; a new `key` clears them."""
    state = _mount(data=_orders(figure, key, selects=True), key=key, on_stretch_change=lambda: None)
    ends: list[Any] | None = state.get("stretch")
    return ends


def fetch_plotly_early() -> None:
    """The browser gets plotly.js (5 MB) while its user is still choosing a file."""
    if not st.session_state.get("has_plotly"):
        _mount(data={"library": _library()})
        st.session_state.has_plotly = True


def _drawing(record: Any, draw: Callable[..., go.Figure], *choices: Hashable) -> Drawing:
    return Drawing.of(draw(record, *choices))


def _orders(figure: go.Figure | Drawing, key: str | None, **options: bool) -> dict[str, Any]:
    drawing = figure if isinstance(figure, Drawing) else Drawing.of(figure)
    name = key or drawing.digest
    return {"library": _library(), "name": name, "figure": drawing.json, "height": drawing.height, **options}


@st.cache_resource(show_spinner=False)
def _library() -> str:
    """The address of the plotly.js that came with Plotly. Streamlit serves the folder of a component."""
    folder = declare_component("plotly", str(files("plotly") / "package_data"))
    return f"component/{folder.name}/plotly.min.js"
