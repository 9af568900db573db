"""Measured against predicted."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from woakelm.arrays import Floats, Ints
from woakelm.evaluation.scores import PART_NAMES, PARTS, ScoredRows
from woakelm.plots import style
from woakelm.plots.style import MOST_DOTS, axis, figure, keep_cloud, keep_peaks

HEIGHT = 270  # leaves room for the scores on a laptop


def band(
    x: Any, lower: Floats, upper: Floats, name: str = "90% interval", colour: str = style.MODEL_BAND
) -> list[Any]:
    known = ~np.isnan(lower)
    x, lower, upper = x[known], lower[known], upper[known]
    outline = {"x": np.concatenate([x, x[::-1]]), "y": np.concatenate([upper, lower[::-1]])}
    area = go.Scatter(**outline, name=name, mode="none", fill="toself", fillcolor=colour, hoverinfo="skip")
    return [area] if known.any() else []


def line(x: Any, y: Floats, name: str, colour: str, width: float = 1.5, **options: Any) -> go.Scatter:
    return go.Scatter(
        x=x, y=y, name=name, line={"color": colour, "width": width}, **{"mode": "lines", **options}
    )


def dots(
    x: Any, y: Floats, name: str, colour: str, size: int = 5, opacity: float = 0.65, **options: Any
) -> go.Scatter:
    marker = {"color": colour, "size": size, "opacity": opacity}
    return go.Scatter(x=x, y=y, name=name, mode="markers", marker=marker, **options)


def curves(rows: ScoredRows, part: str | None, label: str, ordered: bool) -> go.Figure:
    """One part, or with None all rows."""
    at, predicted = rows.pairs(part) if part else (np.arange(len(rows.actual)), rows.predicted)
    if not ordered:
        return _ranked(rows.actual[at], predicted, rows.half_widths[at], label)
    drawn = keep_peaks(rows.actual[at], predicted)
    at, predicted = at[drawn], predicted[drawn]
    x, x_title = _positions(rows, at)
    traces = [
        *band(x, predicted - rows.half_widths[at], predicted + rows.half_widths[at]),
        line(x, rows.actual[at], "Measured", style.MEASURED_LINE, 1.3),
        line(x, predicted, "Predicted", style.MODEL, 1.8),
    ]
    shades = [] if part else [_shade(x[rows.parts[at] == code], name) for code, name in enumerate(PARTS)]
    return figure(traces, x_title, label, HEIGHT, hovermode="x unified", shapes=list(filter(None, shades)))


def _ranked(actual: Floats, predicted: Floats, half_widths: Floats, label: str) -> go.Figure:
    """Rows picked at random are no neighbours, and a line through them in turn would be all spikes."""
    order = np.argsort(actual)
    ranks = keep_cloud((actual - predicted)[order], most=MOST_DOTS // 2)
    actual, predicted, half_widths = (values[order[ranks]] for values in (actual, predicted, half_widths))
    ends = np.column_stack([predicted - half_widths, predicted + half_widths, np.full(len(ranks), np.nan)])
    intervals = line(
        np.repeat(ranks + 1, 3), ends.ravel(), "90% interval", style.MODEL_BAND, 2, hoverinfo="skip"
    )
    traces = [
        *([] if np.isnan(half_widths).all() else [intervals]),
        dots(ranks + 1, predicted, "Predicted", style.MODEL),
        line(ranks + 1, actual, "Measured", style.MEASURED_LINE, 1.3),
    ]
    return figure(traces, "Rows, from the lowest measured value to the highest", label, HEIGHT)


def _shade(x: np.ndarray, part: str) -> dict[str, Any] | None:
    if not len(x):
        return None
    across = {"type": "rect", "x0": x[0].item(), "x1": x[-1].item(), "yref": "paper", "y0": 0, "y1": 1}
    look = {"fillcolor": style.PART_COLOURS[part], "opacity": 0.15, "line": {"width": 0}, "layer": "below"}
    return {**across, **look, "label": {"text": PART_NAMES[part], "textposition": "top left"}}


def parity(rows: ScoredRows, label: str) -> go.Figure:
    ends = np.array([rows.actual.min(), rows.actual.max()])
    traces = [line(ends, ends, "Perfect", style.MEASURED, 1, showlegend=False, hoverinfo="skip")]
    for part in PARTS:
        at, predicted = rows.pairs(part)
        actual = rows.actual[at]
        if len(drawn := keep_cloud(actual - predicted, actual, most=MOST_DOTS // 3)):
            traces.append(_part_dots(actual[drawn], predicted[drawn], part))
    return figure(traces, f"Measured {label}", "Predicted", HEIGHT)


def residuals(rows: ScoredRows, part: str) -> go.Figure:
    _, predicted, errors = _drawn_errors(rows, part)
    return _error_cloud(predicted, "Predicted", errors, part)


def residuals_in_order(rows: ScoredRows, part: str) -> go.Figure:
    at, _, errors = _drawn_errors(rows, part)
    return _error_cloud(*_positions(rows, at), errors, part)


def _drawn_errors(rows: ScoredRows, part: str) -> tuple[Ints, Floats, Floats]:
    at, predicted = rows.pairs(part)
    errors = rows.actual[at] - predicted
    drawn = keep_cloud(errors, predicted)
    return at[drawn], predicted[drawn], errors[drawn]


def _error_cloud(x: np.ndarray, x_title: str, errors: Floats, part: str) -> go.Figure:
    around_zero = axis("Measured − predicted", zeroline=True, zerolinecolor=style.MEASURED)
    return figure([_part_dots(x, errors, part)], x_title, yaxis=around_zero, showlegend=True)


def _part_dots(x: np.ndarray, y: Floats, part: str) -> go.Scatter:
    return dots(x, y, PART_NAMES[part], style.PART_COLOURS[part], 6, marker_symbol=style.PART_SYMBOLS[part])


def residual_histogram(rows: ScoredRows, part: str) -> go.Figure:
    at, predicted = rows.pairs(part)
    counts, edges = np.histogram(rows.actual[at] - predicted, bins=min(40, max(5, len(at) // 5)))
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2, y=counts, name=PART_NAMES[part], marker_color=style.PART_COLOURS[part]
    )
    return figure([bars], "Measured − predicted", "Rows", bargap=0.05, showlegend=True)


def _positions(rows: ScoredRows, at: np.ndarray) -> tuple[np.ndarray, str]:
    if rows.times is None:
        return rows.table_rows[at] + 1, "Row"
    return rows.times[at].astype("datetime64[ms]"), "Time"
