"""A slider for each input, answered at once."""

import math
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.common import show
from pages.common.text import literal
from woakelm.export.model_file import Model
from woakelm.workflows.features import Feature
from woakelm.workflows.tables import number
from woakelm.workflows.vote.classifier import Classifier

BEYOND = 0.2  # of an input's range, at each end
MOST_SLIDERS = 60
MOST_CLASSES_SHOWN = 8
ANSWER = "what-if-answer"


def what_if(model: Model) -> None:
    inputs, answer = st.columns([5, 2], gap="large")
    with inputs:
        names = list(model.features)
        if len(names) > MOST_SLIDERS:
            names = st.multiselect("Inputs to move", names, names[:12], max_selections=MOST_SLIDERS)
        columns = st.columns(3 if len(names) <= 15 else 4, gap="medium")
        for place, name in enumerate(names):
            with columns[place % len(columns)]:
                _control(model.features[name])
    with answer, st.container(border=True, key="answer"):
        _answer(model, names)


@st.fragment(key=ANSWER)
def _answer(model: Model, names: list[str]) -> None:
    """A slider redraws this alone."""
    row = model.what_if({name: st.session_state[_key(model.features[name])] for name in names}).iloc[0]
    if isinstance(model, Classifier):
        show.readings({model.target_label: str(row["prediction"])})
        show.table(_chances(model, row))
    else:
        show.readings({model.target_label: number(float(row["prediction"]))})
        st.caption(f"90% interval: {number(float(row['lower']))} to {number(float(row['upper']))}")
    if model.preparation.lags:
        st.caption("Once the plant has settled at these values.")
    if row["status"] == "ok":
        st.success("The model has seen such conditions.")
    else:
        st.warning(literal(f"{row['status'].capitalize()}: {row['reason']}."))


def _chances(model: Classifier, row: pd.Series) -> pd.DataFrame:
    percent = 100 * row[model.probability_columns].to_numpy(dtype=float)
    chances = pd.DataFrame({"Class": model.preparation.classes, "Probability (%)": percent.round(1)})
    return chances.nlargest(MOST_CLASSES_SHOWN, "Probability (%)")


def _key(feature: Feature) -> str:
    """A model with another range for the input starts afresh."""
    return f"what-if-{hash(feature)}"


def _control(feature: Feature) -> None:
    label = literal(feature.label)
    wiring: dict[str, Any] = {
        "key": _key(feature),
        "persist_state": "session",
        "on_change": partial(st.rerun, ANSWER),
    }
    if feature.categories:
        st.selectbox(label, feature.categories, feature.categories.index(str(feature.typical)), **wiring)
        return
    span = feature.high - feature.low or 1.0
    digits = 2 - math.floor(math.log10(span))
    low, high = round(feature.low - BEYOND * span, digits), round(feature.high + BEYOND * span, digits)
    low = max(low, 0.0) if feature.low >= 0 else low
    st.slider(label, low, high, float(feature.typical), 10.0**-digits, f"%.{max(digits, 0)}f", **wiring)
