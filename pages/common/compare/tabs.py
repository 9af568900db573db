"""The views of a finished race."""

from collections.abc import Callable

import streamlit as st

from pages.common import show
from pages.common.charts import kept_chart
from pages.common.kept import kept
from woakelm.plots import race as plots
from woakelm.workflows import compare_tables as tables
from woakelm.workflows.compare import Comparison


def _progress(result: Comparison) -> None:
    kept_chart(plots.curves, result.race, result.target_label, 380)
    st.caption(f"{plots.CURVES_NOTE} {result.race.finished} runs took {result.seconds:.1f} s.")


def _standings(result: Comparison) -> None:
    show.table(kept(tables.standings, result.race))
    st.caption(tables.STANDINGS_NOTE)


def _outcomes(result: Comparison) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        kept_chart(plots.final_errors, result.race, result.target_label)
    with right:
        kept_chart(plots.evaluations_needed, result.race)
    st.caption(plots.OUTCOMES_NOTE)


def _footprints(result: Comparison) -> None:
    kept_chart(plots.footprints, result.race)
    st.caption(plots.FOOTPRINTS_NOTE)


TABS: dict[str, Callable[[Comparison], None]] = {
    "Progress": _progress,
    "Standings": _standings,
    "Run by run": _outcomes,
    "Where each searched": _footprints,
    "Rules": lambda result: show.facts(tables.comparison_facts(result)),
}
