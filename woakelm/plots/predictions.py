"""Predictions for new rows."""

import numpy as np
import plotly.graph_objects as go

from woakelm.data.columns import time_order
from woakelm.plots import style
from woakelm.plots.fit import band, dots, line
from woakelm.plots.vote import class_counts, confusion_matrix
from woakelm.workflows.predict import Predictions
from woakelm.workflows.vote.classifier import Classified

FLAGS = {"extrapolating": (style.CHOSEN, "triangle-up"), "missing input": (style.LEFT_OUT, "x")}


def prediction_curves(predictions: Predictions, label: str) -> go.Figure:
    order, times = time_order(predictions.table), predictions.table.local_times()
    positions = order + 1 if times is None else times[order]
    answers = predictions.answers.iloc[order]
    values, lower, upper = (answers[name].to_numpy() for name in ("prediction", "lower", "upper"))
    drawn = style.keep_peaks(values)
    x, mode = positions[drawn], "lines+markers" if len(drawn) < 50 else "lines"
    traces = [
        *band(x, lower[drawn], upper[drawn]),
        line(x, values[drawn], "Predicted", style.MODEL, mode=mode),
    ]
    if predictions.actual is not None:
        actual = predictions.actual[order]
        rows = np.flatnonzero(~np.isnan(actual))
        rows = rows[style.keep_peaks(actual[rows], most=style.MOST_DOTS)]
        traces.insert(-1, dots(positions[rows], actual[rows], "Measured", style.MEASURED, size=4))
    for status, (colour, symbol) in FLAGS.items():
        rows = np.flatnonzero(answers["status"] == status)
        if len(rows := rows[style.keep_cloud(values[rows], most=500)]):
            reasons = [style.text(reason) for reason in answers["reason"].iloc[rows]]
            flags = dots(positions[rows], values[rows], status.capitalize(), colour, size=7, opacity=0.9)
            traces.append(flags.update(marker_symbol=symbol, hovertext=reasons))
    return style.figure(traces, "Row" if times is None else "Time", label, 260, showlegend=True)


def named_classes(classified: Classified) -> go.Figure:
    """Against the file's own classes, if it has them."""
    if classified.confusion:
        return confusion_matrix(classified.confusion, classified.labels, height=340)
    counts = classified.predictions.answers["prediction"].value_counts()
    return class_counts([str(label) for label in counts.index], counts.to_numpy(dtype=np.int64))
