"""The evidence behind a verdict, a tab at a time."""

from collections.abc import Callable

import streamlit as st

from pages.common import show
from pages.common.charts import chart
from pages.common.results.in_time import ageing_tab, delays_tab, forecast_tab
from pages.common.text import literal
from pages.common.tune.runs import try_lags, tune_again
from pages.common.workspace import Workspace
from woakelm.evaluation.convergence import bounds_hit, narrowed, read_convergence, widened
from woakelm.evaluation.scores import PART_NAMES
from woakelm.plots import drivers, fit, search
from woakelm.workflows import tables
from woakelm.workflows.result import TuneResult


def fit_tab(result: TuneResult) -> None:
    rows, label = result.rows, result.predictor.target_label
    scores, baselines = st.columns(2, gap="medium")
    with scores:
        show.table(tables.scores_table(result))
        st.caption(tables.scores_note(result))
    with baselines:
        if result.scores.baselines:
            show.table(tables.baselines_table(result))
        else:
            st.caption("Baselines are scored on test rows, and this run kept none.")
    names = {part: name for part, name in PART_NAMES.items() if result.scores.metrics[part]}
    curves, parity = st.columns([5, 3], gap="medium")
    with parity:
        chart(fit.parity(rows, label))
    with curves:
        place = st.container()
        shown = st.segmented_control(
            "Rows shown",
            [*names, "all"],
            default=rows.judged_part,
            format_func=lambda part: names.get(part, "All rows"),
            required=True,
            label_visibility="collapsed",
        )
        with place:
            chart(fit.curves(rows, None if shown == "all" else shown, label, result.split == "time"))


def residuals_tab(result: TuneResult) -> None:
    rows, part = result.rows, result.rows.judged_part
    st.caption(
        "Sound errors scatter evenly around zero. A slope, a funnel or a wave is something left unlearnt."
    )
    figures = fit.residuals(rows, part), fit.residuals(rows, part, True), fit.residual_histogram(rows, part)
    for column, figure in zip(st.columns(3), figures, strict=True):
        with column:
            chart(figure)


def drivers_tab(result: TuneResult) -> None:
    model = result.predictor
    names = result.features_by_importance()
    importance, curve = st.columns([2, 3], gap="medium")
    with importance:
        st.caption(drivers.IMPORTANCE_NOTE)
        chart(drivers.importance(result.importances))
        if result.dropped:
            st.caption(literal(tables.run_facts(result)["Input selection"]))
    if not names:
        return
    with curve:
        numeric = [name for name in names if not model.features[name].categories]
        with st.container(horizontal=True):
            first = st.selectbox("Fitted curve along", names)
            others = [name for name in numeric if name != first and first in numeric]
            second = st.selectbox("Surface with", others, None, placeholder="A second input")
        chart(drivers.surface(model, first, second) if second else drivers.response(result, first))
        note = "The other inputs stay at their typical values. Dotted or pale parts are extrapolation."
        st.caption(f"This is the steady state. {note}" if model.preparation.lags else note)


def search_tab(result: TuneResult) -> None:
    around = result.surroundings
    charts = {
        read_convergence(result.trace): search.convergence(result.trace),
        "If the validation error still falls at the right, more rows would help.": search.error_curve(
            around.learning, "Rows fitted"
        ),
        "A larger C fits harder: underfit lies to the left, overfit to the right.": search.error_curve(
            around.along_c, "log₁₀ C", around.chosen.log_c
        ),
        "A larger σ is smoother: overfit lies to the left, underfit to the right.": search.error_curve(
            around.along_sigma, "log₁₀ σ", around.chosen.log_sigma
        ),
    }
    cells = [*st.columns(2, gap="medium"), *st.columns(2, gap="medium")]
    for cell, (reading, figure) in zip(cells, charts.items(), strict=True):
        with cell:
            st.caption(reading)
            chart(figure)


def model_tab(result: TuneResult) -> None:
    show.facts(tables.run_facts(result))
    if result.log:
        st.subheader("Cleaning", anchor=False)
        show.table(tables.cleaning_table(result.log))


def search_again(result: TuneResult, workspace: Workspace) -> None:
    """One click to wider or narrower bounds."""
    hit = bounds_hit(result.trace)
    moves = [("Widen and tune again", widened, f"The best value lies on {' and '.join(hit)}.")] * bool(hit)
    moves.append(("Fine search", narrowed, "Tune again with bounds close around the best value."))
    try_lags(result, workspace)
    for label, move, note in moves:
        tune_again(result, workspace, label, note, search=move(result.settings.search, result.trace))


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
