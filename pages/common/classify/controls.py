"""The settings of a vote, as a row of popovers."""

from dataclasses import replace

import streamlit as st

from pages.common.classify.state import KIND, Ballot
from pages.common.tune import controls
from pages.common.tune.runs import PACES, pace_of
from pages.common.upload import has_upload, uploaded_table
from woakelm.data.table import Table
from woakelm.errors import DataError
from woakelm.tuning.settings import MOST_ITERATIONS, MOST_WHALES
from woakelm.voting.fitness import AIMS
from woakelm.voting.members import MEMBERS
from woakelm.voting.settings import VotingSettings
from woakelm.workflows.estimate import Estimate

AIM_NOTE = (
    "F1 balances missed faults against false alarms, and counts a rare class as much as a common one. "
    "Accuracy wants the most rows right. Balanced accuracy finds more of a rare class, with many more false "
    "alarms. The Brier score wants the truest probabilities."
)


def voting_settings(ballot: Ballot) -> VotingSettings:
    workspace, voting, key = ballot.workspace, ballot.settings.voting, ballot.workspace.key
    with st.popover("Members", icon=":material/groups:"):
        members = [
            name
            for name, member in MEMBERS.items()
            if st.checkbox(member.label, name in voting.members, key=key(f"member-{name}"))
        ]
    with st.popover("Search", icon=":material/tune:"), st.container(width=340):
        aims = list(AIMS)
        aim = st.selectbox("Aim at", aims, aims.index(voting.fitness), AIMS.__getitem__, key("aim"), AIM_NOTE)
        with st.container(horizontal=True, wrap=False):
            whales = st.number_input("Whales", 2, MOST_WHALES, voting.whales, key=key("vote-whales"))
            steps = st.number_input(
                "Iterations", 1, MOST_ITERATIONS, voting.iterations, key=key("vote-steps")
            )
        note = "The same seed repeats a run."
        seed = st.number_input("Seed", 0, 2**32 - 1, voting.seed, key=key("vote-seed"), help=note)
        workspace.change(search=replace(workspace.settings.search, seed=seed))
        controls.pace(workspace)
        if job := workspace.job(KIND):
            job.pace = PACES[pace_of(workspace)]
    return VotingSettings(tuple(members), aim, whales, steps, seed)


def choose_test_rows(ballot: Ballot, table: Table) -> None:
    controls.split_sizes(ballot.workspace, may_validate=False)
    label = "Or test on a file of its own"
    options = ballot.settings.reading.following(table.understood.conventions)
    ballot.test_table = uploaded_table(ballot.workspace, "test-file", label, options)
    if ballot.test_table is None and has_upload(ballot.workspace, "test-file"):
        raise DataError("The test file cannot be read. Correct or remove it under Test rows.")


def outlook(ballot: Ballot, estimate: Estimate | None) -> str:
    """What the closed popovers would otherwise hide."""
    words = [f"The test rows come from {ballot.test_table.name}."] if ballot.test_table else []
    return " ".join([*words, str(estimate)] if estimate and estimate.is_long else words)
