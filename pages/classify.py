from functools import partial

import streamlit as st

from pages.common.classify.controls import choose_test_rows, outlook, voting_settings
from pages.common.classify.runs import checked_estimate, start_vote
from pages.common.classify.stage import downloads, stage
from pages.common.classify.state import KIND, open_ballot
from pages.common.dataset import current_classes
from pages.common.kept import kept
from pages.common.layout import nothing_yet, start_page
from pages.common.live import start_button
from pages.common.text import literal, show_error
from pages.common.tune.controls import split_kind
from woakelm.data.categories import why_not_classes
from woakelm.errors import WoaKelmError

workspace = start_page("Classify", "Pass or fail? Which fault? Let a weighted vote of classifiers decide.")
ballot = open_ballot(workspace)
table, target = workspace.table, workspace.settings.target
has_vote = ballot.result is not None or workspace.job(KIND) is not None
if table is None or not target:
    table = None
    if not has_vote:
        nothing_yet("There is nothing to classify yet.", "Data", "Load a file or a sample")
elif target in table.frame and (cause := kept(why_not_classes, table, target)):
    table = None  # an earlier vote is still shown
    if not has_vote:
        nothing_yet(f"The target **{literal(target)}** {cause}.", "Data", "Pick a target that is a class")

bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False)
problem = st.container()
dataset, estimate = None, None
if table:
    button, choices = (bar.container(horizontal=True, gap="xsmall", width="content") for _ in range(2))
    rows = bar.popover("Test rows", icon=":material/call_split:").container(width=420)
    kind = rows.container()
    with problem:
        try:
            with choices:
                ballot.voting = voting_settings(ballot)
            with rows:
                choose_test_rows(ballot, table)
            dataset = current_classes(workspace, table, ballot.test_table)
            estimate = checked_estimate(ballot, dataset)
        except WoaKelmError as error:
            show_error(error)
    with kind:
        split_kind(workspace, dataset)
    with button:
        start_button(workspace, KIND, "Classify", partial(start_vote, ballot, table), estimate is not None)
if table and dataset is None and not workspace.job(KIND):
    st.stop()  # the last vote would pass for that of the settings on the screen
with bar:
    st.caption(literal(outlook(ballot, estimate)), width="stretch")
    if ballot.result and not workspace.job(KIND):
        downloads(ballot.result)
stage(ballot, dataset)
