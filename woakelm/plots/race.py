"""A race between optimisers: how fast, how well, and where."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from woakelm.arrays import Floats
from woakelm.comparison.race import Race
from woakelm.comparison.statistics import MARGIN, arrivals, good_enough
from woakelm.comparison.surface import Surface
from woakelm.optimizers.registry import OPTIMIZER_NAMES
from woakelm.plots import style
from woakelm.plots.fit import band, dots, line
from woakelm.plots.style import figure, keep_peaks

# WOA has the colour of the whales on the Tune page. Dashes tell the rivals apart where colours cannot.
_PALETTE = (style.MODEL, "#e69f00", "#009e73", "#cc79a7", style.MEASURED, style.MEASURED, "#56b4e9")
_PATTERNS = ("solid", "solid", "dash", "dashdot", "longdashdot", "dot", "longdash")
COLOURS = dict(zip(OPTIMIZER_NAMES, _PALETTE, strict=True))
DASHES = dict(zip(OPTIMIZER_NAMES, _PATTERNS, strict=True))
MARGIN_LABEL = f"within {MARGIN:.0%} of the best"
MOST_CURVE_POINTS = 400
MOST_FOOTPRINTS = 1_000
PANELS_ACROSS = 4
SURFACE_SHADES = [[0, "#ffe9a0"], [0.4, "#f3f6dc"], [0.7, "#bcdcd8"], [1, "#86aac8"]]
INK = "#1f2933"  # on the surface, which is light in either theme
RING = {"symbol": "circle-open", "line_width": 2}
STAR = {"symbol": "star", "line": {"color": INK, "width": 1}}
SHADES_A_DECADE = 3
SURFACE_TICKS = (0.1, 1, 10, 100)  # per cent above the best

CURVES_NOTE = "Lines are medians over the seeds, and bands hold the middle half of the runs."
OUTCOMES_NOTE = "Each dot is one run."
FOOTPRINTS_NOTE = (
    "Dots are the evaluations of the first run, and rings the best point of every run. "
    "The star is the best of the whole surface."
)


def curves(race: Race, label: str, height: int = 400) -> go.Figure:
    """The best error so far against evaluations. The first few lie far above the chart."""
    bands, medians, tops = [], [], [race.surface.least_rmse * (1 + 3 * MARGIN)]
    reference = next(iter(race.runs))
    for name in race.runs:
        lower, median, upper = np.percentile(race.curves(name), [25, 50, 75], axis=0)
        at = keep_peaks(median, most=MOST_CURVE_POINTS)
        shade = band(at + 1, lower[at], upper[at], colour=_faded(name, 0.12))[0]
        bands.append(shade.update(showlegend=False, legendgroup=name))
        width = 3 if name == reference else 1.8
        look = {"legendgroup": name, "line_dash": DASHES[name]}
        medians.append(line(at + 1, median[at], OPTIMIZER_NAMES[name], COLOURS[name], width, **look))
        tops += [median[min(race.settings.population, len(median) // 4)], upper[-1]]
    least, room = race.surface.least_rmse, max(tops) - race.surface.least_rmse
    chart = figure(
        [*bands, *medians],
        "Fitness evaluations",
        f"Best validation RMSE, {label}",
        height,
        hovermode="x unified",
    )
    chart.add_hrect(least, good_enough(race), **_margin_look("middle left"))
    return chart.update_layout(
        xaxis_range=[0, race.settings.budget],
        yaxis={
            "range": [least - 0.04 * room, least + 1.1 * room],
            "hoverformat": ".5g",
            "title_standoff": 20,
        },
        legend_traceorder="normal",
        showlegend=True,
    )


def final_errors(race: Race, label: str) -> go.Figure:
    chart = _strips({name: race.finals(name) for name in race.runs}, f"Final validation RMSE, {label}")
    return chart.add_vrect(race.surface.least_rmse, good_enough(race), **_margin_look("top right"))


def evaluations_needed(race: Race) -> go.Figure:
    """Runs that never came close stand apart, beyond the budget."""
    budget = race.settings.budget
    never = 1.12 * budget
    needed = {name: np.minimum(arrivals(race, name), never) for name in race.runs}
    ticks = np.unique(np.linspace(0, budget, 6).round()).astype(int).tolist()
    chart = _strips(needed, f"Evaluations to come {MARGIN_LABEL}")
    chart.add_vline(budget, line={"color": style.MEASURED, "width": 1, "dash": "dot"})
    return chart.update_xaxes(
        range=[0, 1.2 * budget],
        tickvals=[*ticks, never],
        ticktext=[*(f"{tick:,}" for tick in ticks), "never"],
    )


def footprints(race: Race) -> go.Figure:
    """A panel for each optimiser: where it searched, over the error surface."""
    across = min(PANELS_ACROSS, len(race.runs))
    down = -(-len(race.runs) // across)
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": 0.04, "ygap": 0.16}
    chart = figure([], height=70 + 165 * down, grid=grid, showlegend=False, coloraxis=_surface_colours())
    ground, (log_c, log_sigma) = _ground(race.surface), race.surface.optimum
    for place, (name, runs) in enumerate(race.runs.items()):
        visited = runs[0].points[:: -(-race.settings.budget // MOST_FOOTPRINTS)]
        ends = np.array([run.best_point for run in runs])
        layers = [
            go.Heatmap(ground),
            dots(visited[:, 0], visited[:, 1], "Evaluated", INK, size=3, opacity=0.55),
            dots(ends[:, 0], ends[:, 1], "Best of a run", style.CHOSEN, 9, 0.9).update(marker=RING),
            dots([log_c], np.array([log_sigma]), "Best of all", "white", 11, 1).update(marker=STAR),
        ]
        axis = str(place + 1) if place else ""
        chart.add_traces([layer.update(xaxis=f"x{axis}", yaxis=f"y{axis}") for layer in layers])
        _frame_panel(
            chart, axis, OPTIMIZER_NAMES[name], place % across == 0, place + across >= len(race.runs)
        )
    return chart


def _faded(name: str, opacity: float) -> str:
    return f"rgba{(*hex_to_rgb(COLOURS[name]), opacity)}"


def _margin_look(corner: str) -> dict[str, Any]:
    label = {"text": MARGIN_LABEL, "textposition": corner, "font": {"size": 11, "color": style.MEASURED}}
    return {"fillcolor": "rgba(125, 136, 148, 0.12)", "line_width": 0, "layer": "below", "label": label}


def _strips(values: dict[str, Floats], x_title: str) -> go.Figure:
    boxes = [
        go.Box(
            x=each,
            name=OPTIMIZER_NAMES[name],
            boxpoints="all",
            jitter=0.7,
            pointpos=0,
            marker={"color": COLOURS[name], "size": 6, "opacity": 0.8},
            line_width=1.2,
            fillcolor=_faded(name, 0.15),
            hoveron="points",
        )
        for name, each in values.items()
    ]
    return figure(boxes, x_title, height=370, showlegend=False).update_yaxes(range=[len(boxes) - 0.5, -0.9])


def _ground(surface: Surface) -> go.Heatmap:
    """Shaded by the logarithm of the excess over the best, or the valley would be all one colour."""
    excess = np.clip(100 * (np.sqrt(surface.errors) / (surface.least_rmse or 1) - 1), 0.1, 100)
    shades = np.round(SHADES_A_DECADE * np.log10(excess)).astype(np.int8)
    return go.Heatmap(x=surface.log_c, y=surface.log_sigma, z=shades, coloraxis="coloraxis", hoverinfo="skip")


def _surface_colours() -> dict[str, Any]:
    bar = {
        "title": {"text": "RMSE above the best", "side": "right"},
        "tickvals": SHADES_A_DECADE * np.log10(SURFACE_TICKS),
        "ticktext": [f"{tick:g}%" for tick in SURFACE_TICKS],
        "thickness": 12,
        "outlinewidth": 0,
    }
    return {
        "colorscale": SURFACE_SHADES,
        "cmin": -SHADES_A_DECADE,
        "cmax": 2 * SHADES_A_DECADE,
        "colorbar": bar,
    }


def _frame_panel(chart: go.Figure, axis: str, title: str, is_leftmost: bool, is_lowest: bool) -> None:
    for letter, words, is_outer in (("x", "log₁₀ C", is_lowest), ("y", "log₁₀ σ", is_leftmost)):
        labels = {
            "title": words if is_outer else "",
            "showticklabels": is_outer,
            "ticks": "",
            "automargin": True,
        }
        shared = {"matches": letter} if axis else {}  # so that all zoom together
        chart.layout[f"{letter}axis{axis}"] = {"showgrid": False, "zeroline": False, **labels, **shared}
    above = {"xref": f"x{axis} domain", "yref": f"y{axis} domain", "x": 0.5, "y": 1, "yanchor": "bottom"}
    chart.add_annotation(text=title, showarrow=False, **above)
