"""The right-hand side of the Tune page: the search while it runs, and its replay afterwards."""

import streamlit as st

from pages.common import show
from pages.common.layout import go_to
from pages.common.live import live_chart, watch
from pages.common.text import literal
from pages.common.tune.runs import is_current, try_lags
from pages.common.workspace import Workspace
from woakelm.plots.search import live_search
from woakelm.progress import Trace
from woakelm.workflows.tables import number


def stage(workspace: Workspace) -> None:
    job, result = workspace.job("tune"), workspace.result
    if job and job.error:
        st.error(literal(job.error), icon=":material/error:")
    elif job and (job.running or job.result):
        watch(job, lambda: _search(job.trace, glide=job.pace > 0))
    elif result and is_current(result, workspace):
        show.verdict(result.diagnosis, brief=True)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("See the results", type="primary", icon=":material/arrow_forward:"):
                go_to("Results")
            try_lags(result, workspace)
            st.caption(f"{result.trace.evaluations:,} settings tried. The run took {result.seconds:.2f} s.")
        _search(result.trace, replay=True)
    else:
        with st.container(
            border=True, height=420, vertical_alignment="center", horizontal_alignment="center"
        ):
            if result:
                st.markdown("The data or settings have changed since the last run.", width="content")
            st.caption("Press **Tune** to watch the whales search for the best C and σ.", width="content")


def _search(trace: Trace | None, replay: bool = False, glide: bool = False) -> None:
    if trace is None:
        return
    log_c, log_sigma = trace.leaders[-1, :2].tolist()
    readings = {
        "Iteration": f"{trace.iterations} of {trace.planned_iterations}",
        "Best validation RMSE": number(float(trace.best[-1] ** 0.5)),
        "C": number(10**log_c),
        "σ": number(10**log_sigma),
    }
    for column, (label, value) in zip(st.columns(len(readings)), readings.items(), strict=True):
        column.metric(label, value)
    live_chart(live_search(trace, replay, glide), key="replay" if replay else "search")
