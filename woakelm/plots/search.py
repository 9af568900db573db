"""The course of a search, and the errors around its result."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from woakelm.arrays import Floats
from woakelm.plots import style
from woakelm.plots.fit import dots, line
from woakelm.plots.style import axis, figure
from woakelm.progress import Trace
from woakelm.tuning.records import ErrorCurve

MOST_FRAMES = 50
MOST_FOOTPRINTS = 600
WORST_SHOWN = 0.98  # a quantile of the tries: a wild one would flatten the rest
FITNESS = "RMSE in the search"
LOG_C, LOG_SIGMA = "log₁₀ C", "log₁₀ σ"
LEARNING_NOTE = "If the validation error still falls at the right, more rows would help."
C_NOTE = "A larger C fits harder: underfit lies to the left, overfit to the right."
SIGMA_NOTE = "A larger σ is smoother: overfit lies to the left, underfit to the right."
ON_PLANE = {"xaxis": "x2", "yaxis": "y2"}


def convergence(trace: Trace) -> go.Figure:
    typical = line(np.arange(len(trace.best)), np.sqrt(trace.typical), "Median whale", style.MODEL, 2)
    return figure([typical, _best_so_far(trace, trace.iterations)], "Iteration", FITNESS, height=300)


def live_search(trace: Trace, glide: bool = False) -> go.Figure:
    """The error of every try, beside the whales on the (log C, log σ) plane."""
    # Gliding keeps a core of the browser busy, which a search at full speed would miss.
    return _search(trace, **{"transition": {"duration": 400}} if glide else {})


def replay(trace: Trace) -> go.Figure:
    """The same for a finished search, with buttons that move the whales through it again."""
    steps = np.unique(np.linspace(0, trace.iterations, MOST_FRAMES).astype(int)).tolist()
    chart = _search(trace, **_replay_controls(steps))
    moving = list(range(len(chart.data)))[len(_footprints(trace)) :]
    chart.frames = [{"data": _pod(trace, step), "traces": moving, "name": str(step)} for step in steps]
    return chart


def error_curve(curve: ErrorCurve, x_title: str, chosen: float | None = None) -> go.Figure:
    colours = style.PART_COLOURS
    traces = [
        line(curve.at, np.sqrt(curve.train), "Training", colours["train"], 2, line_dash="dash"),
        line(
            curve.at, np.sqrt(curve.validation), "Validation", colours["validation"], 2, mode="lines+markers"
        ),
    ]
    if chosen is not None:
        traces.append(go.Scatter(_star([chosen], np.sqrt(curve.validation[curve.at == chosen]))))
    return figure(traces, x_title, "RMSE", height=300)


def _search(trace: Trace, **layout: Any) -> go.Figure:
    (low_c, high_c), (low_sigma, high_sigma) = trace.bounds[:2].tolist()
    errors = _errors(trace)
    errors = errors[np.isfinite(errors)]
    lowest, highest = np.quantile(errors, [0, WORST_SHOWN]).tolist() if len(errors) else (0, 1)
    box = {"x0": low_c, "x1": high_c, "y0": low_sigma, "y1": high_sigma, "xref": "x2", "yref": "y2"}
    edge = {"color": style.MEASURED, "width": 1, "dash": "dot"}
    return figure(
        [*_footprints(trace), *_pod(trace, trace.iterations)],
        height=350,
        xaxis=axis("Iteration", domain=[0, 0.48], range=_padded(0, trace.planned_iterations)),
        yaxis=axis(FITNESS, range=_padded(lowest, highest, least=0.005 * highest)),
        xaxis2=axis(LOG_C, domain=[0.52, 1], range=_padded(low_c, high_c), anchor="y2"),
        yaxis2=axis(LOG_SIGMA, range=_padded(low_sigma, high_sigma), anchor="x2", side="right"),
        legend={"orientation": "v", "x": 0.48, "xanchor": "right", "yanchor": "top"},
        shapes=[{"type": "rect", "line": edge, "layer": "below", **box}],
        **layout,
    )


def _errors(trace: Trace) -> Floats:
    """(steps, whales). A run from an earlier version kept only its median whale's."""
    return np.sqrt(trace.typical[:, None] if trace.scores is None else trace.scores)


def _footprints(trace: Trace) -> list[go.Scatter]:
    errors = _errors(trace)
    steps = np.repeat(np.arange(len(errors)), errors.shape[1])
    tries = _thinned(np.column_stack([steps, errors.ravel()]))
    places = _thinned(trace.tried[..., :2].reshape(-1, 2))
    return [
        dots(tries[:, 0], tries[:, 1], "Tried", style.MEASURED, 5, 0.45),
        dots(places[:, 0], places[:, 1], "Tried", style.MEASURED, 5, 0.45, showlegend=False, **ON_PLANE),
    ]


def _thinned(points: Floats) -> Floats:
    distinct = np.unique(points, axis=0)
    return distinct[:: -(-len(distinct) // MOST_FOOTPRINTS)]


def _pod(trace: Trace, step: int) -> list[dict[str, Any]]:
    """What moves from step to step. A replay has hundreds of these, so Plotly checks them only once."""
    errors, places, leader = _errors(trace)[step], trace.tried[step], trace.leaders[step]
    marker = {"color": style.MODEL, "size": 11, "opacity": 0.7}
    whales = {"name": "Whales", "mode": "markers", "marker": marker}
    return [
        {**whales, "x": np.full(len(errors), step), "y": errors},
        _best_so_far(trace, step),
        {**whales, "x": places[:, 0], "y": places[:, 1], "showlegend": False, **ON_PLANE},
        {**_star(leader[:1], leader[1:2]), **ON_PLANE},
    ]


def _best_so_far(trace: Trace, step: int) -> dict[str, Any]:
    x, best = np.arange(step + 1.0), np.sqrt(trace.best[: step + 1])
    if trace.scores is not None:  # the first whales are drawn at random, and most of the fall is among them
        first = np.fmin.accumulate(np.sqrt(trace.scores[0]))
        x, best = np.append(np.linspace(-1, 0, len(first)), x), np.append(first, best)
    return {
        "x": x,
        "y": best,
        "name": "Best so far",
        "mode": "lines",
        "line": {"color": style.CHOSEN, "width": 3},
    }


def _star(x: Any, y: Any) -> dict[str, Any]:
    marker = {"symbol": "star", "size": 17, "color": style.CHOSEN}
    return {"x": x, "y": y, "name": "Best", "mode": "markers", "marker": marker, "showlegend": False}


def _padded(low: float, high: float, least: float = 0.02) -> list[float]:
    margin = max(0.05 * (high - low), least)
    return [low - margin, high + margin]


def _replay_controls(steps: list[int]) -> dict[str, Any]:
    def animate(label: str, frames: list[str | None] | None, milliseconds: int) -> dict[str, Any]:
        timing = {
            "frame": {"duration": milliseconds, "redraw": False},
            "transition": {"duration": milliseconds},
        }
        return {"label": label, "method": "animate", "args": [frames, {"mode": "immediate", **timing}]}

    # Plotly lightens a button under the pointer, so the words must be dark in either theme.
    look = {"bgcolor": "#e6e9ed", "borderwidth": 0, "font": {"color": "#1f2933"}, "yanchor": "bottom"}
    buttons = [animate("▶ Replay", None, 350), animate("Pause", [None], 0)]
    menu = {"type": "buttons", "direction": "left", "x": 0, "xanchor": "left", "y": 1.02, "showactive": False}
    slider = {"x": 0, "y": 1, "len": 1, "pad": {"l": 140}, "ticklen": 0, "minorticklen": 0}
    stops = [{**animate("", [str(step)], 0), "value": str(step)} for step in steps]
    return {
        "updatemenus": [{**menu, **look, "buttons": buttons}],
        "sliders": [
            {**slider, **look, "currentvalue": {"visible": False}, "active": len(steps) - 1, "steps": stops}
        ],
        "margin": {"t": 40},
    }
