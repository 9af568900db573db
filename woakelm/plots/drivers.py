"""What moves a model's answer."""

import numpy as np
import plotly.graph_objects as go

from woakelm.plots import style
from woakelm.plots.fit import band, dots, line
from woakelm.plots.style import figure, keep_cloud, text
from woakelm.workflows.predictor import Predictor
from woakelm.workflows.response import response_curve, response_surface
from woakelm.workflows.result import TuneResult

MOST_BARS = 20
IMPORTANCE_NOTE = (
    "How far RMSE on held-out rows rises when one input is shuffled. It shows reliance, not cause."
)


def importance(importances: dict[str, float]) -> go.Figure:
    names, rises = list(importances)[:MOST_BARS], list(importances.values())[:MOST_BARS]
    places = list(range(len(names)))
    bars = go.Bar(x=rises, y=places, orientation="h", marker_color=style.MODEL, hoverinfo="x")
    ticks = [text(name if len(name) <= 40 else f"{name[:39]}…") for name in names]
    chart = figure([bars], "Rise in RMSE", height=max(220, 90 + min(24 * len(names), 320)))
    return chart.update_yaxes(autorange="reversed", tickvals=places, ticktext=ticks, showgrid=False)


def response(result: TuneResult, name: str) -> go.Figure:
    """The fitted curve along one input, over the measured rows."""
    model = result.predictor
    curve, feature = response_curve(model, name), model.features[name]
    predictions, lower, upper = (curve[column].to_numpy() for column in ("prediction", "lower", "upper"))
    if feature.categories:
        errors = {"array": upper - predictions, "arrayminus": predictions - lower, "color": style.MODEL}
        points = dots(list(map(text, curve.index)), predictions, "Model", style.MODEL, size=10, opacity=1)
        return figure(
            [points.update(error_y=errors)], feature.label, model.target_label, xaxis_type="category"
        )
    x, traces = curve.index.to_numpy(), []
    if name in model.preparation.owners:  # with lags, its first column is at its main delay
        values = result.X[:, model.preparation.owners.index(name)]
        drawn = keep_cloud(result.rows.actual, values)
        traces.append(dots(values[drawn], result.rows.actual[drawn], "Measured", style.MEASURED, 4, 0.35))
    traces += [
        *band(x, lower, upper),
        line(x, predictions, "Extrapolating", style.MODEL, 1.5, line_dash="dot", showlegend=False),
        line(x, np.where(curve["status"] == "ok", predictions, np.nan), "Model", style.MODEL, 3),
    ]
    return figure(traces, feature.label, model.target_label)


def surface(model: Predictor, first: str, second: str) -> go.Figure:
    grid = response_surface(model, first, second)
    scale = {"title": {"text": text(model.target_label), "side": "right"}, "thickness": 14}
    levels = go.Contour(
        x=grid.x, y=grid.y, z=grid.predictions, colorscale="Viridis", colorbar=scale, line_width=0.3, name=""
    )
    pale = [[0, "rgba(255, 255, 255, 0.55)"], [1, "rgba(255, 255, 255, 0)"]]
    veil = go.Heatmap(
        x=grid.x,
        y=grid.y,
        z=grid.known * 1,
        zmin=0,
        zmax=1,
        colorscale=pale,
        showscale=False,
        hoverinfo="skip",
        zorder=1,
    )
    return figure([levels, veil], model.features[first].label, model.features[second].label, height=380)
