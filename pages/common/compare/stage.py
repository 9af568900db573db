"""The race while it runs, and its outcome afterwards."""

import streamlit as st

from pages.common import show
from pages.common.charts import kept_chart
from pages.common.compare.state import KIND, Contest
from pages.common.compare.tabs import TABS
from pages.common.layout import tabbed
from pages.common.live import follow, warn_of_changes
from woakelm.export.compare_files import FILES
from woakelm.plots import race as plots
from woakelm.workflows.compare import Comparison

INVITATION = (
    "Press Compare to race it against swarms, a genetic algorithm, and grid, random and Bayesian search.",
    "All get the same rows, objective, bounds and number of evaluations. Test rows play no part.",
)
MAPPING = "The validation error is worked out once for every C and σ, so that all race over the same ground."
DOWNLOADS = {
    "Report": ("comparison.html", "The verdict and every chart, in one file that opens offline."),
    "Workbook": ("comparison.xlsx", "Standings, runs and median curves, with an Excel chart."),
}
MORE_DOWNLOADS = {
    "Every evaluation (CSV)": ("evaluations.csv", "Each C and σ that was tried, with its error."),
    "Error surface (CSV)": ("surface.csv", "The validation error at every node of the mesh."),
    "Summary (JSON)": ("comparison.json", "What the compare command prints with --json."),
}


def stage(contest: Contest, target: str) -> None:
    if follow(contest.workspace, KIND, lambda _: _live(contest)):
        return
    if (result := contest.result) is None:
        show.placard(f"Would something simpler than WOA tune a model of {target} as well?", *INVITATION)
        return
    if not contest.is_current(result):
        show.earlier("comparison", result.source.name, has_table=True)
    show.verdict(result.verdict, is_neutral=True)
    tabbed(TABS, "compare-tab", result)


def downloads(result: Comparison) -> None:
    show.downloads(FILES, result, DOWNLOADS, MORE_DOWNLOADS)


def _live(contest: Contest) -> None:
    if race := contest.live:
        kept_chart(plots.curves, race, contest.label, 440, key="race")
        st.caption(f"{race.finished} of {race.planned} runs have finished. {plots.CURVES_NOTE}")
    else:
        show.placard("First, the course.", MAPPING)
    warn_of_changes(contest.workspace, KIND)
