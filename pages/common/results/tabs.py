"""The evidence behind a verdict, a tab at a time."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from pages.common import show
from pages.common.charts import kept_chart
from pages.common.kept import kept
from pages.common.results.in_time import ageing_tab, delays_tab, forecast_tab
from pages.common.text import literal
from woakelm.evaluation.convergence import read_convergence
from woakelm.evaluation.scores import PART_NAMES, ScoredRows
from woakelm.plots import drivers, fit, search
from woakelm.workflows import tables
from woakelm.workflows.result import TuneResult

DIGITS = {"R²": 4}  # the mean's is all but 0


def fit_tab(result: TuneResult) -> None:
    rows, label = result.rows, result.predictor.target_label
    names = {part: name for part, name in PART_NAMES.items() if result.scores.metrics[part]}
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = st.segmented_control(
            "Rows shown",
            [*names, "all"],
            default=kept(_judged_part, rows),
            format_func=lambda part: names.get(part, "All rows"),
            required=True,
            label_visibility="collapsed",
        )
        st.caption(tables.scores_note(result))
    curves, parity = st.columns([5, 3], gap="medium")
    with curves:
        kept_chart(fit.curves, rows, None if shown == "all" else shown, label, result.split == "time")
    with parity:
        kept_chart(fit.parity, rows, label)
    with st.container(key="scores"):
        show.table(kept(tables.scores_table, result).round(DIGITS))
        if result.scores.baselines:
            show.table(kept(tables.baselines_table, result).round(DIGITS))
        else:
            st.caption("Baselines are scored on test rows, and this run kept none.")


def residuals_tab(result: TuneResult) -> None:
    rows, part = result.rows, kept(_judged_part, result.rows)
    st.caption(
        "Sound errors scatter evenly around zero. A slope, a funnel or a wave is something left unlearnt."
    )
    for column, draw in zip(
        st.columns(3), (fit.residuals, fit.residuals_in_order, fit.residual_histogram), strict=True
    ):
        with column:
            kept_chart(draw, rows, part)


def drivers_tab(result: TuneResult) -> None:
    importance, curve = st.columns([2, 3], gap="medium")
    with importance:
        st.caption(drivers.IMPORTANCE_NOTE)
        kept_chart(_importance, result)
        if result.dropped:
            st.caption(literal(kept(tables.run_facts, result)["Input selection"]))
    if names := result.features_by_importance():
        with curve:
            _response(result, names)


def _response(result: TuneResult, names: list[str]) -> None:
    model = result.predictor
    numeric = [name for name in names if not model.features[name].categories]
    with st.container(horizontal=True):
        first = st.selectbox("Fitted curve along", names)
        others = [name for name in numeric if name != first and first in numeric]
        second = st.selectbox("Surface with", others, None, placeholder="A second input", disabled=not others)
    if second:
        kept_chart(drivers.surface, model, first, second)
    else:
        kept_chart(drivers.response, result, first)
    note = "The other inputs stay at their typical values. Dotted or pale parts are extrapolation."
    if lags := model.preparation.lags:
        note = f"This is {'noon on a Wednesday' if lags.cycles else 'the steady state'}. {note}"
    st.caption(note)


def search_tab(result: TuneResult) -> None:
    around, chosen = result.surroundings, result.surroundings.chosen
    first, *others = st.container(key="small-charts").columns(4)
    with first:
        kept_chart(search.convergence, result.trace)
        st.caption(read_convergence(result.trace))
    curves = (
        (around.learning, "Rows fitted", None, search.LEARNING_NOTE),
        (around.along_c, search.LOG_C, chosen.log_c, search.C_NOTE),
        (around.along_sigma, search.LOG_SIGMA, chosen.log_sigma, search.SIGMA_NOTE),
    )
    for column, (curve, title, at, note) in zip(others, curves, strict=True):
        with column:
            kept_chart(search.error_curve, curve, title, at)
            st.caption(note)


def model_tab(result: TuneResult) -> None:
    show.facts(kept(tables.run_facts, result))
    if result.log:
        st.subheader("Cleaning", anchor=False)
        show.table(tables.cleaning_table(result.log))


def tabs_for(result: TuneResult) -> dict[str, Callable[[TuneResult], None]]:
    has_inputs = bool(result.predictor.features)
    tabs = (
        ("Forecast", forecast_tab, result.forecast),
        ("Fit", fit_tab, True),
        ("Residuals", residuals_tab, True),
        ("Drivers", drivers_tab, True),
        ("Delays", delays_tab, result.profiles and has_inputs),
        ("Ageing", ageing_tab, result.ageing),
        ("Search", search_tab, True),
        ("Model", model_tab, True),
    )
    return {name: draw for name, draw, applies in tabs if applies}


def _judged_part(rows: ScoredRows) -> str:
    return rows.judged_part


def _importance(result: TuneResult) -> go.Figure:
    return drivers.importance(result.importances)
