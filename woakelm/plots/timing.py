"""Delays, the forecast past the end of a file, and a model's ageing."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from woakelm.data.dataset import DelayProfile
from woakelm.data.timing.clock import duration, scale_for
from woakelm.evaluation.ageing import Ageing
from woakelm.evaluation.scores import ScoredRows
from woakelm.plots import style
from woakelm.plots.fit import band, line
from woakelm.plots.style import figure, text
from woakelm.workflows.forecast import Forecast

MOST_PROFILES = 12
ACROSS = 4
HORIZONS_SHOWN, FEWEST_SHOWN = 5, 72  # of the backtest before a forecast
PROFILE_NOTE = "Each curve shows how much an input explains at each delay, once the others are allowed for."
AGEING_NOTE = (
    "Models were fitted up to several moments and scored on what came after. If the error climbs, retune or "
    "correct the bias before that age."
)
FORECAST_NOTE = (
    "The forecast comes from the same parameters, refitted on all rows. The backtest never saw its rows."
)


def profile_curves(profile: DelayProfile, step: int | None, is_used: bool = True) -> list[go.Scatter]:
    delays = profile.delays * scale_for(int(profile.delays[-1]), step)[1]
    colour, fill = (
        (style.MODEL, style.MODEL_BAND) if profile.is_clear and is_used else (style.MEASURED, style.FAINT)
    )
    curve = line(delays, profile.shares, "Explained", colour, 2, fill="tozeroy", fillcolor=fill)
    at = profile.delays == profile.chosen
    marker = {"color": style.CHOSEN, "size": 9}
    chosen = go.Scatter(
        x=delays[at], y=profile.shares[at], name="Delay used", mode="markers", marker=marker, cliponaxis=False
    )
    return [curve, chosen] if is_used else [curve]


def delay_profile(profile: DelayProfile, step: int | None, is_used: bool) -> go.Figure:
    """One input's, small enough for a card."""
    margin = {"l": 4, "r": 8, "t": 8, "b": 4}
    chart = figure(profile_curves(profile, step, is_used), height=105, showlegend=False, margin=margin)
    return _with_profile_axes(chart, profile, step).update_yaxes(showticklabels=False)


def delay_profiles(
    profiles: Mapping[str, DelayProfile], delays: Mapping[str, int], step: int | None
) -> go.Figure:
    """Those of the strongest inputs in use."""
    shown = [name for name in profiles if name in delays][:MOST_PROFILES]
    across = min(ACROSS, len(shown))
    down = -(-len(shown) // across)
    titles = [f"{text(name[:30])}: <b>{delay_words(profiles[name], step)}</b>" for name in shown]
    chart = figure([], height=30 + 165 * down, showlegend=False)
    make_subplots(down, across, subplot_titles=titles, figure=chart, vertical_spacing=0.4 / down)
    for place, name in enumerate(shown):
        for curve in profile_curves(profiles[name], step):
            chart.add_trace(curve, place // across + 1, place % across + 1)
    chart.update_annotations(font_size=12).update_xaxes(showgrid=False).update_yaxes(gridcolor=style.FAINT)
    return _with_profile_axes(chart, profiles[shown[0]], step)


def delay_words(profile: DelayProfile, step: int | None) -> str:
    return duration(profile.chosen, step) if profile.is_clear else "no clear delay"


def _with_profile_axes(chart: go.Figure, profile: DelayProfile, step: int | None) -> go.Figure:
    chart.update_xaxes(
        ticksuffix=f" {scale_for(int(profile.delays[-1]), step)[0]}", nticks=5, tickangle=0, zeroline=False
    )
    return chart.update_yaxes(
        range=[0, 1.12], tickvals=[0, 0.5, 1], tickformat=".0%", automargin=True, zeroline=False
    )


def forecast_curves(rows: ScoredRows, ahead: Forecast, label: str) -> go.Figure:
    """The end of the backtest, running on into the forecast."""
    last = slice(-max(FEWEST_SHOWN, HORIZONS_SHOWN * len(ahead.rows)), None)
    is_timed = rows.times is not None
    x, later = rows.table_rows[last] + 1, ahead.rows
    if rows.times is not None and ahead.times is not None:
        x, later = (times.astype("datetime64[ms]") for times in (rows.times[last], ahead.times))
    backtest = np.where(rows.of("test"), rows.predicted, rows.held_out)[last]
    traces = [
        line(x, rows.actual[last], "Measured", style.MEASURED_LINE, 1.3),
        line(x, backtest, "Backtest", style.MODEL, 1.8),
        *band(later, ahead.lower, ahead.upper),
        line(later, ahead.predictions, "Forecast", style.MODEL, 2.5, mode="lines+markers", marker_size=7),
    ]
    if len(later) == 1:  # a band needs two points
        spread = {"array": ahead.upper - ahead.predictions, "arrayminus": ahead.predictions - ahead.lower}
        traces[-1].update(error_y=spread)
    end = {"type": "line", "x0": x[-1].item(), "x1": x[-1].item(), "yref": "paper", "y0": 0, "y1": 1}
    end["line"] = {"color": style.MEASURED, "width": 1, "dash": "dot"}
    return figure(traces, "Time" if is_timed else "Row", label, hovermode="x unified", shapes=[end])


def ageing_curves(ageing: Ageing, step: int | None) -> go.Figure:
    unit, scale = scale_for(int(ageing.ages[-1]), step)
    curves = {"This model": (ageing.rmse, style.MODEL)}
    if ageing.corrected is not None:
        curves = {
            "Without bias correction": (ageing.rmse, style.MEASURED),
            "With it": (ageing.corrected, style.MODEL),
        }
    traces = [
        line(ageing.ages * scale, errors, name, colour, 2, mode="lines+markers")
        for name, (errors, colour) in curves.items()
    ]
    chart = figure(traces, f"Age of the model ({unit})", "RMSE", showlegend=len(traces) > 1)
    return chart.update_yaxes(rangemode="tozero")
