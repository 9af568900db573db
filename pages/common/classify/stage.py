"""The rows before a vote, the members while they train, and the outcome afterwards."""

from functools import partial

import streamlit as st

from pages.common import show
from pages.common.charts import chart, kept_chart
from pages.common.classify.state import KIND, Ballot
from pages.common.classify.tabs import TABS
from pages.common.layout import tabbed
from pages.common.live import follow, warn_of_changes
from pages.common.text import literal
from woakelm.data.dataset import Dataset
from woakelm.export.vote_files import FILES
from woakelm.plots import vote as plots
from woakelm.workflows.jobs import Job
from woakelm.workflows.vote.result import VoteResult

STEPS = (
    "1. The members learn side by side, and each predicts training rows that it has not seen.\n"
    "2. WOA searches for the weights with which their vote does best on those rows.\n"
    "3. The test rows, untouched until then, show whether the vote beats its best member."
)
DOWNLOADS = {
    "Model": ("model.woakelm", f"For the Predict page and the predict command. {show.HOLDS_ROWS}"),
    "Workbook": ("results.xlsx", "Scores, weights, the confusion matrix and predictions."),
    "Report": ("report.html", "One file that opens offline and prints well."),
}
MORE_DOWNLOADS = {
    "Predictions (CSV)": ("predictions.csv", "Each usable row, with its class and probabilities."),
    "Weights and scores (JSON)": ("parameters.json", "What the vote command prints with --json."),
}


def stage(ballot: Ballot, dataset: Dataset | None) -> None:
    if follow(ballot.workspace, KIND, partial(_live, ballot)):
        return
    if ballot.result:
        _outcome(ballot.result, ballot)
    elif dataset:
        _invitation(dataset)


def downloads(result: VoteResult) -> None:
    show.downloads(FILES, result, DOWNLOADS, MORE_DOWNLOADS)


def _live(ballot: Ballot, job: Job[VoteResult]) -> None:
    chart(plots.live_vote(ballot.lineup, dict(ballot.ended), job.trace), key="vote")
    warn_of_changes(ballot.workspace, KIND)


def _invitation(dataset: Dataset) -> None:
    words, picture = st.container(border=True).columns([2, 3], gap="large")
    with words:
        st.subheader(literal(f"{dataset.preparation.target}: {len(dataset.labels)} classes"), anchor=False)
        st.markdown(f"Press **Classify** to hold a vote.\n\n{STEPS}")
        st.caption(literal(dataset.split_reason))
    with picture:
        kept_chart(plots.class_sizes, dataset, static=True)


def _outcome(result: VoteResult, ballot: Ballot) -> None:
    if not ballot.is_current(result):
        show.earlier("vote", result.source.name, has_table=ballot.workspace.table is not None)
    show.verdict(result.diagnosis)
    tabbed(TABS, "classify-tab", result)
