"""A slider for each input, answered at once."""

import math
from typing import Any

import streamlit as st

from pages.common.charts import chart
from pages.common.text import literal
from woakelm.export.model_file import Model
from woakelm.plots.vote import probabilities
from woakelm.workflows.features import Feature
from woakelm.workflows.tables import number
from woakelm.workflows.vote.classifier import Classifier

BEYOND = 0.2  # of an input's range, at each end
MOST_SLIDERS = 60


def what_if(model: Model) -> None:
    inputs, answer = st.columns([5, 2], gap="large")
    with inputs:
        names = list(model.features)
        if len(names) > MOST_SLIDERS:
            names = st.multiselect("Inputs to move", names, names[:12], max_selections=MOST_SLIDERS)
        columns = st.columns(3, gap="medium")
        point = {}
        for place, name in enumerate(names):
            with columns[place % 3]:
                point[name] = _control(model.features[name])
    row = model.what_if(point).iloc[0]
    with answer, st.container(border=True):
        if isinstance(model, Classifier):
            st.metric(literal(model.target_label), literal(str(row["prediction"])))
            chances = row[model.probability_columns].to_numpy(dtype=float)
            chart(probabilities(model.preparation.classes, chances), static=True, key="chances")
        else:
            st.metric(literal(model.target_label), number(float(row["prediction"])))
            st.caption(f"90% interval: {number(float(row['lower']))} to {number(float(row['upper']))}")
        if model.preparation.lags:
            st.caption("Once the plant has settled at these values.")
        if row["status"] == "ok":
            st.success("The model has seen such conditions.")
        else:
            st.warning(literal(f"{row['status'].capitalize()}: {row['reason']}."))


def _control(feature: Feature) -> float | str:
    """It keeps its value while the user looks elsewhere, until a model with another range comes."""
    memory: dict[str, Any] = {"key": f"what-if-{hash(feature)}", "persist_state": "session"}
    if feature.categories:
        return st.selectbox(
            literal(feature.label),
            feature.categories,
            feature.categories.index(str(feature.typical)),
            **memory,
        )
    span = feature.high - feature.low or 1.0
    digits = 2 - math.floor(math.log10(span))
    low, high = round(feature.low - BEYOND * span, digits), round(feature.high + BEYOND * span, digits)
    return st.slider(
        literal(feature.label),
        max(low, 0.0) if feature.low >= 0 else low,
        high,
        float(feature.typical),
        step=10.0**-digits,
        format=f"%.{max(digits, 0)}f",
        **memory,
    )
