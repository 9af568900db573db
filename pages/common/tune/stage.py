"""The right-hand side of the Tune page: the search while it runs, and its replay afterwards."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.common import show
from pages.common.charts import chart, kept_chart
from pages.common.layout import go_to
from pages.common.live import follow, warn_of_changes
from pages.common.tune.runs import TUNE, current_result, try_lags
from pages.common.workspace import Workspace
from woakelm.plots import search
from woakelm.progress import Trace
from woakelm.workflows.jobs import Job
from woakelm.workflows.result import TuneResult
from woakelm.workflows.tables import number

INVITATION = "Press Tune to watch the whales search for the best C and σ."
CHANGED = "The settings have changed since the last run. Results still shows that one."
BEFORE_SEARCH = "The whales appear here when the search begins."


def stage(workspace: Workspace, is_roomy: bool) -> None:
    """`is_roomy` when nothing else needs the place of the chart before a run."""
    if follow(workspace, TUNE, partial(_live, workspace)):
        return
    if result := current_result(workspace):
        _outcome(result, workspace)
        return
    if (last := workspace.result) and workspace.holds(last.source, last.settings):
        st.info(CHANGED, icon=":material/history:")
    if is_roomy and not workspace.failed(TUNE):
        show.placard("", INVITATION)


def _live(workspace: Workspace, job: Job[TuneResult]) -> None:
    if trace := job.trace:
        _readings(trace)
        chart(search.live_search(trace, glide=job.pace > 0), key="search")
    else:
        show.placard("", BEFORE_SEARCH)
    warn_of_changes(workspace, TUNE)


def _outcome(result: TuneResult, workspace: Workspace) -> None:
    trace, diagnosis = result.trace, result.diagnosis
    reason_for_lags = diagnosis.advice[:1] if result.suggested_lag else ()
    show.verdict(replace(diagnosis, evidence=(), advice=reason_for_lags))
    with st.container(horizontal=True, vertical_alignment="center"):
        try_lags(result, workspace)
        st.button(
            "See the results",
            type="secondary" if result.suggested_lag else "primary",
            icon=":material/arrow_forward:",
            on_click=partial(go_to, "Results"),
        )
        st.caption(_effort(result))
    _readings(trace)
    kept_chart(search.replay, trace)


def _effort(result: TuneResult) -> str:
    trace = result.trace
    seconds = f"{result.seconds:.2f}" if result.seconds < 10 else f"{result.seconds:,.0f}"
    words = f"{trace.evaluations:,} settings tried. The run took {seconds} s."
    return f"Stopped with the best so far. {words}" if trace.iterations < trace.planned_iterations else words


def _readings(trace: Trace) -> None:
    log_c, log_sigma = trace.leaders[-1, :2].tolist()
    show.readings(
        {
            "Iteration": f"{trace.iterations} of {trace.planned_iterations}",
            "Best RMSE in the search": number(float(trace.best[-1] ** 0.5)),
            "C": number(10**log_c),
            "σ": number(10**log_sigma),
        }
    )
