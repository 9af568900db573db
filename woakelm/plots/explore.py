"""Trends of a table's columns, before any model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from woakelm.arrays import Floats, Mask
from woakelm.data.cleaning.sequences import runs
from woakelm.data.columns import time_order
from woakelm.data.table import Table
from woakelm.plots import style

TREND_HEIGHT = 95
MOST_SHADED = 100
MOST_POINTS = 2_000  # a high and a low for each pixel or so


def trends(table: Table, series: Mapping[str, Floats], left_out: Mask) -> go.Figure:
    """A strip for each series over one axis of times or row numbers. The arrays are in the table's order."""
    rows, times = time_order(table), table.local_times()
    if times is not None:
        rows = rows[~np.isnat(times[rows])]
    x = rows + 1 if times is None else times[rows]
    figure = style.figure(
        [],
        "" if table.time_column else "Row",
        height=60 + TREND_HEIGHT * max(len(series), 2),
        showlegend=False,
        dragmode="select",
        selectdirection="h",
        shapes=_shading(x, left_out[rows]),
        xaxis={"anchor": "free", "position": 0, "range": list(pd.Index(x[[0, -1]]))},
    )
    for place, (name, values) in enumerate(series.items()):
        _add_strip(figure, place, len(series), table.label(name), x, values[rows])
    return figure


def _add_strip(figure: go.Figure, place: int, count: int, label: str, x: NDArray[Any], y: Floats) -> None:
    known = np.flatnonzero(~np.isnan(y))
    shown = known[style.keep_peaks(y[known], most=MOST_POINTS)]
    axis, top = str(place + 1) if place else "", 1 - place / count
    figure.add_scatter(
        x=x[shown],
        y=y[shown],
        yaxis=f"y{axis}",
        mode="lines+markers" if len(shown) < 200 else "lines",
        line={"color": style.MEASURED_LINE, "width": 1},
        marker={"size": 4},
        hovertemplate="%{x}<br>%{y:.6g}<extra></extra>",
    )
    figure.layout[f"yaxis{axis}"] = {
        "domain": [top - 0.76 / count, top],
        "gridcolor": style.FAINT,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
        "nticks": 4,
    }
    paper = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    figure.add_annotation(text=style.text(label), x=0, y=top, showarrow=False, **paper)


def _shading(x: NDArray[Any], left_out: Mask) -> list[dict[str, Any]]:
    starts, lengths = runs(left_out)
    longest = np.argsort(-lengths, kind="stable")[:MOST_SHADED]
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "opacity": 0.3}
    look = {"fillcolor": style.LEFT_OUT, "line": {"color": style.LEFT_OUT, "width": 1}}
    ends = zip(pd.Index(x[starts[longest]]), pd.Index(x[(starts + lengths - 1)[longest]]), strict=True)
    return [{"x0": first, "x1": last, **band, **look} for first, last in ends]
