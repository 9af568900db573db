"""A vote beside its members, its mistakes, and the search for its weights."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.dataset import Dataset, Part
from woakelm.evaluation.scores import PART_NAMES, PARTS
from woakelm.plots import style
from woakelm.plots.fit import line
from woakelm.plots.style import figure
from woakelm.progress import Trace
from woakelm.voting.scores import MEASURES, Confusion
from woakelm.voting.standings import LABELS
from woakelm.workflows.vote.result import VoteResult

MEMBER = "rgba(125, 136, 148, 0.6)"
COLOURS = {"vote": style.MODEL, "equal": "rgba(31, 131, 196, 0.5)", "majority": style.FAINT}
CLASS_LINES = tuple(
    product(("solid", "dash", "dot"), (style.MODEL, "#e69f00", "#009e73", style.MEASURED_LINE))
)
LOSS = "Best out-of-fold loss"
MEMBERS_NOTE = "The starred member was the best in cross-validation: it is the one to beat."
CURVES_NOTE = "Each curve sets one class against all others, as the probability needed to name it falls."
MOST_CURVE_POINTS = 400
MOST_WRITTEN_CLASSES = 20
LONGEST_TICK = 24
CROWDED_LETTERS = 45


def members(result: VoteResult, measure: str = "accuracy", height: int = 380) -> go.Figure:
    """Each member's score below the two votes', and beside it the member's weight."""
    scores = {name: confusion.measures()[measure] for name, confusion in result.judged.everyone().items()}
    ranked, chosen = sorted(result.weights, key=lambda name: -scores[name]), result.judged.chosen
    names, colours = ["vote", "equal", *ranked, "majority"], {**COLOURS, chosen: style.CHOSEN}
    score_bars = _bars([scores[name] for name in names], ".1%", [colours.get(name, MEMBER) for name in names])
    weight_bars = _bars([result.weights.get(name) for name in names], ".2f", style.MODEL).update(xaxis="x2")
    title = f"{MEASURES[measure]} on the {result.judged_rows}"
    labels = [LABELS[name] + " ★" * (name == chosen) for name in names]
    chart = _bar_chart([score_bars, weight_bars], labels, title, height)
    span = [0, 1.25 * max(result.weights.values())]
    return _beside(chart, 0.64, {"title": "Weight in the vote", "range": span, "domain": [0.68, 1]})


def live_vote(lineup: Sequence[str], ended: Mapping[str, Confusion | None], trace: Trace | None) -> go.Figure:
    """Members as they finish, beside the convergence of the search."""
    scores = [confusion.score("accuracy") if (confusion := ended.get(name)) else 0.0 for name in lineup]
    training = next((name for name in lineup if name not in ended), None)
    words = [
        f"{score:.1%}" if ended.get(name) else "failed" if name in ended else "training…" * (name == training)
        for name, score in zip(lineup, scores, strict=True)
    ]
    bars = _bars(scores, ".1%", style.MODEL).update(text=words)
    best = trace.best if trace else np.empty(0)
    curve = line(np.arange(len(best)), best, LOSS, style.CHOSEN, 2.5, xaxis="x2", yaxis="y2")
    chart = _bar_chart([bars, curve], [LABELS[name] for name in lineup], "Accuracy in cross-validation", 420)
    shown, span = {"visible": trace is not None}, [0, trace.planned_iterations if trace else 1]
    _beside(chart, 0.48, {"title": "Iteration", "domain": [0.58, 1], "anchor": "y2", "range": span, **shown})
    if trace is None:
        waiting = "When the members are trained,<br>the whales search for their weights."
        chart.add_annotation(text=waiting, x=0.79, y=0.5, xref="paper", yref="paper", xanchor="center")
    loss_axis = {"title": LOSS, "anchor": "x2", "gridcolor": style.FAINT, "zeroline": False, **shown}
    return chart.update_annotations(showarrow=False, opacity=0.6).update_layout(yaxis2=loss_axis)


def convergence(trace: Trace, height: int = 320) -> go.Figure:
    curve = line(np.arange(len(trace.best)), trace.best, LOSS, style.CHOSEN, 2.5)
    return figure([curve], "Iteration", LOSS, height)


def confusion_matrix(confusion: Confusion, labels: Sequence[str], height: int = 380) -> go.Figure:
    """Shaded by the share of each actual class, so that a rare class shows."""
    shares = confusion.counts / np.maximum(confusion.support, 1)[:, None]
    names = [style.text(label) for label in labels]
    cells = go.Heatmap(
        z=shares,
        text=np.where(confusion.counts > 0, confusion.counts.astype(str), "").tolist(),
        texttemplate="%{text}" if len(labels) <= MOST_WRITTEN_CLASSES else "",
        hovertext=[[f"{actual}, named {named}" for named in names] for actual in names],
        hovertemplate="%{hovertext}: %{z:.1%}<extra></extra>",
        colorscale=[[0, "#eef4f9"], [1, "#0b6aa8"]],
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    ticks = _ticks(labels)
    # Left to itself, Plotly slants crowded labels to the right and drops the last.
    across = {**ticks, "tickangle": -35 if len(labels) * max(map(len, labels)) > CROWDED_LETTERS else 0}
    return figure([cells], "Named by the vote", "Actual class", height, xaxis=across, yaxis=_downwards(ticks))


def roc_curves(result: VoteResult) -> go.Figure:
    from sklearn.metrics import roc_auc_score, roc_curve  # slow to load

    traces = [line([0, 1], np.arange(2.0), "Chance", style.FAINT, showlegend=False, hoverinfo="skip")]
    for (label, truth, said), look in zip(_one_against_the_rest(result), CLASS_LINES, strict=False):
        alarms, found, _ = roc_curve(truth, said)
        traces.append(_curve(alarms, found, label, roc_auc_score(truth, said), look))
    legend = {"x": 0.98, "xanchor": "right", "title": "Area under ROC"}
    return _square(traces, "False alarms among the other rows", "Recall", legend)


def precision_curves(result: VoteResult) -> go.Figure:
    from sklearn.metrics import average_precision_score, precision_recall_curve  # slow to load

    traces = []
    for (label, truth, said), look in zip(_one_against_the_rest(result), CLASS_LINES, strict=False):
        precision, recall, _ = precision_recall_curve(truth, said)
        traces.append(_curve(recall, precision, label, average_precision_score(truth, said), look))
    return _square(traces, "Recall", "Precision", {"x": 0.03, "title": "Average precision"})


CURVES = roc_curves, precision_curves


def class_sizes(data: Dataset) -> go.Figure:
    """The rows of each class, by part."""
    sizes = {
        PARTS[part]: np.bincount(data.y[data.parts == part].astype(int), minlength=len(data.labels))
        for part in (Part.TRAIN, Part.TEST)
    }
    bars = [
        go.Bar(x=rows, name=f"{PART_NAMES[part]}: {rows.sum():,} rows", marker_color=style.PART_COLOURS[part])
        for part, rows in sizes.items()
    ]
    totals = [f"{total:,}" for total in np.sum(list(sizes.values()), axis=0)]
    bars[-1].update(text=totals, textposition="outside", cliponaxis=False)
    height = min(380, 110 + 40 * len(data.labels))
    chart = figure(
        bars, "Rows", height=height, barmode="stack", margin_r=60, yaxis=_downwards(_ticks(data.labels))
    )
    return chart.update_traces(orientation="h", hoverinfo="x").update_layout(legend_traceorder="normal")


def class_counts(labels: Sequence[str], counts: Ints) -> go.Figure:
    bars = _bars(counts.tolist(), ",", style.MODEL)
    height, rows = min(380, 110 + 40 * len(labels)), _downwards(_ticks(labels))
    return figure([bars], "Rows", "Named by the vote", height, yaxis=rows, margin_r=60)


def _bars(values: Sequence[float | None], form: str, colours: str | list[str]) -> go.Bar:
    words = ["" if value is None else format(value, form) for value in values]
    look = {"marker_color": colours, "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    return go.Bar(x=values, y=np.arange(len(values)), text=words, orientation="h", **look)


def _bar_chart(traces: list[Any], labels: Sequence[str], title: str, height: int) -> go.Figure:
    shares = {"range": [0, 1.1], "tickformat": ".0%", "tickvals": np.linspace(0, 1, 6)}
    rows = _downwards(_ticks(labels))
    return figure(traces, title, height=height, xaxis=shares, yaxis=rows, showlegend=False, margin_t=6)


def _beside(chart: go.Figure, width: float, second: dict[str, Any]) -> go.Figure:
    axis = {"gridcolor": style.FAINT, "zeroline": False, "automargin": True, **second}
    return chart.update_layout(xaxis_domain=[0, width], xaxis2=axis)


def _ticks(labels: Sequence[str]) -> dict[str, Any]:
    """By place, so that Plotly takes no label for a number or a date."""
    return {"tickvals": np.arange(len(labels)), "ticktext": list(map(_short, labels)), "showgrid": False}


def _downwards(ticks: dict[str, Any]) -> dict[str, Any]:
    return {**ticks, "range": [len(ticks["tickvals"]) - 0.5, -0.5], "ticklabelstandoff": 6}


def _short(label: str) -> str:
    return style.text(label if len(label) <= LONGEST_TICK else f"{label[: LONGEST_TICK - 1]}…")


def _one_against_the_rest(result: VoteResult) -> list[tuple[str, Mask, Floats]]:
    """Each class's label, rows and probabilities, the rarest first. Of two classes, the rarer alone."""
    actual, said = result.judged_probabilities()
    counts = np.bincount(actual, minlength=len(result.labels))[: said.shape[1]]
    codes = [code for code in np.argsort(counts, kind="stable") if 0 < counts[code] < len(actual)]
    shown = codes[: 1 if len(counts) == 2 else len(CLASS_LINES)]
    return [(result.labels[code], actual == code, said[:, code]) for code in shown]


def _curve(x: Floats, y: Floats, label: str, area: float, look: tuple[str, str]) -> go.Scatter:
    kept, (dash, colour) = style.keep_peaks(y, most=MOST_CURVE_POINTS), look
    return line(x[kept], y[kept], f"{_short(label)}: {area:.3f}", colour, 2, line_dash=dash)


def _square(traces: list[Any], x_title: str, y_title: str, legend: dict[str, Any]) -> go.Figure:
    shares = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    inside = {"orientation": "v", "y": 0.03, "bgcolor": "rgba(0, 0, 0, 0)", **legend}
    return figure(traces, x_title, y_title, 380, xaxis=shares, yaxis=shares, showlegend=True, legend=inside)
