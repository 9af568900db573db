"""One look for every chart. Colours keep their meaning, and are Okabe and Ito's colour-blind set."""

import html
import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from woakelm.arrays import Floats, Ints

MEASURED = "#7d8894"
# Beside the model's line: to some eyes grey is too near blue. A dark page draws it in its own text colour.
MEASURED_LINE = "#30363e"
MODEL = "#1f83c4"
MODEL_BAND = "rgba(31, 131, 196, 0.2)"
CHOSEN = "#d55e00"
LEFT_OUT = "#cc79a7"
FAINT = "rgba(125, 136, 148, 0.25)"
PART_COLOURS = {"train": "#56b4e9", "validation": "#e69f00", "test": "#009e73"}
PART_SYMBOLS = {"train": "circle-open", "validation": "diamond", "test": "circle"}

TITLE_LETTERS = 44  # that fit along the side of a chart
MOST_POINTS = 3_000  # on a line
MOST_DOTS = 900  # each is an element of the page


def text(words: str) -> str:
    """Users' words for a chart. Plotly would read tags, %{fields} and $formulas$ in them."""
    return html.escape(words, quote=False).replace("%{", "%\u200b{").replace("$", "&#36;")


def figure(
    traces: list[Any], x_title: str = "", y_title: str = "", height: int = 340, **layout: Any
) -> go.Figure:
    """A figure in the house style. Titles may be users' words."""
    base = {
        "template": "none",
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": axis(x_title),
        "yaxis": axis(y_title),
    }
    return go.Figure(traces, base).update_layout(**layout)


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": "<br>".join(map(text, textwrap.wrap(title, TITLE_LETTERS))), "standoff": 10},
        "automargin": True,
        "gridcolor": FAINT,
        "zeroline": False,
        **options,
    }


def keep_peaks(*series: Floats, most: int = MOST_POINTS) -> Ints:
    """Rows to draw as a line: the lowest and highest of each series in each of many short stretches."""
    rows = len(series[0])
    if rows <= most:
        return np.arange(rows)
    width = -(-rows * 2 * len(series) // most)
    starts = np.arange(0, rows, width)
    kept = [np.array([0, rows - 1])]
    for values in series:
        stretches = np.pad(values, (0, len(starts) * width - rows), mode="edge").reshape(-1, width)
        blank = np.isnan(stretches)
        kept.append(starts + np.where(blank, np.inf, stretches).argmin(axis=1))
        kept.append(starts + np.where(blank, -np.inf, stretches).argmax(axis=1))
    return np.unique(np.concatenate(kept))


def keep_cloud(*series: Floats, most: int = MOST_DOTS) -> Ints:
    """Rows to draw as points: an even sample, and the extremes of each series."""
    rows = len(series[0])
    if rows <= most:
        return np.arange(rows)
    return np.union1d(np.linspace(0, rows - 1, most).astype(int), keep_peaks(*series, most=most // 10))
