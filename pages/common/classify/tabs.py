"""The views of a finished vote."""

from collections.abc import Callable

import streamlit as st

from pages.common import show
from pages.common.charts import kept_chart
from pages.common.kept import kept
from pages.common.text import literal
from woakelm.plots import vote as plots
from woakelm.voting.scores import MEASURES
from woakelm.workflows.tables import cleaning_table
from woakelm.workflows.vote import tables
from woakelm.workflows.vote.result import VoteResult


def _members(result: VoteResult) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        measure = st.segmented_control(
            "Score",
            MEASURES,
            default="accuracy",
            format_func=MEASURES.__getitem__,
            required=True,
            label_visibility="collapsed",
        )
        st.caption(plots.MEMBERS_NOTE)
    kept_chart(plots.members, result, measure, static=True)


def _scores(result: VoteResult) -> None:
    show.table(kept(tables.scores_table, result))
    st.caption(tables.MEANS_NOTE)


def _confusion(result: VoteResult) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        kept_chart(plots.confusion_matrix, result.judged.vote, result.labels)
    with right:
        show.table(result.judged.vote.table(result.labels))
        st.caption(
            "Precision: how often the vote is right when it names a class. Recall: how much of it is found."
        )


def _curves(result: VoteResult) -> None:
    for column, draw in zip(st.columns(2, gap="large"), plots.CURVES, strict=True):
        with column:
            kept_chart(draw, result)
    st.caption(plots.CURVES_NOTE)


def _search(result: VoteResult) -> None:
    kept_chart(plots.convergence, result.trace)
    st.caption(literal(f"{tables.search_note(result)} The whole run took {result.seconds:.1f} s."))


def _facts(result: VoteResult) -> None:
    show.facts(kept(tables.run_facts, result))
    if result.log:
        show.table(cleaning_table(result.log))


TABS: dict[str, Callable[[VoteResult], None]] = {
    "Members and weights": _members,
    "All scores": _scores,
    "Confusion matrix": _confusion,
    "ROC and precision-recall": _curves,
    "Search": _search,
    "Model": _facts,
}
