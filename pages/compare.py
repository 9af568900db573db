import streamlit as st

from pages.common.compare.controls import race_settings
from pages.common.compare.stage import downloads, stage
from pages.common.compare.state import KIND, open_contest
from pages.common.layout import nothing_yet, start_page
from pages.common.live import start_button
from pages.common.text import literal, show_error
from woakelm.capacity import about
from woakelm.errors import WoaKelmError

workspace = start_page("Compare", "Is WOA really better than other optimisers on my data?")
table, target = workspace.table, workspace.settings.target
if table is None or not target:
    nothing_yet("There is nothing to compare on yet.", "Data", "Load a file or a sample")
if target in table.text_columns:
    words = f"The optimisers race to predict a quantity, and **{literal(target)}** is a class."
    nothing_yet(words, "Data", "Pick another target")
contest = open_contest(workspace)

bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False)
problem = st.container()
button, is_ready = bar.container(width="content"), True
try:
    with bar:
        contest.plan = plan = race_settings(contest.plan)
    wait = about(plan.estimated_seconds(len(table.frame)))
    bar.caption(f"{plan.runs} runs of {plan.budget:,} evaluations each take {wait}.", width="stretch")
except WoaKelmError as error:
    is_ready = False
    with problem:
        show_error(error)
with button:
    start_button(workspace, KIND, "Compare", contest.start, is_ready)
if not is_ready and not workspace.job(KIND):
    st.stop()  # the last race would pass for that of the settings on the screen
if contest.result and not workspace.job(KIND):
    with bar:
        downloads(contest.result)
stage(contest, table.label(target))
