from functools import partial

import streamlit as st

from pages.common.layout import menu, nothing_yet, start_page
from pages.common.live import start_button
from pages.common.text import literal, show_error
from pages.common.tune import controls, rows, timing
from pages.common.tune.delays import delay_cards
from pages.common.tune.runs import TUNE, current_result, start_tuning
from pages.common.tune.stage import stage
from woakelm.errors import WoaKelmError
from woakelm.workflows.estimate import estimate

workspace = start_page("Tune", "Which C and σ suit these rows best?")
table = workspace.table
if table is None or not workspace.settings.target:
    nothing_yet("There is nothing to tune yet.", "Data", "Load a file or a sample")

# The button stands first, but is drawn last: only then is it known whether a run can start.
left, right = st.columns([2, 5], gap="medium")
left, right = left.container(gap="xsmall", key="settings"), right.container(gap="xsmall")
button, choices = left.container(gap="xsmall"), left.container(gap="xsmall")
menus, heading = left.container(horizontal=True, gap="xsmall", key="menus"), right.container()

settings = {
    "Bounds and effort": controls.effort,
    "Method": controls.method,
    "Split sizes": controls.split_sizes,
}
with choices:
    if durations := timing.durations_of(workspace, table):
        timing.purpose(workspace, durations)
        settings["Measured values"] = partial(timing.true_values, durations=durations)
    controls.preset(workspace)

errors, view, cost = [], None, None
for title, draw in settings.items():
    try:
        with menus:
            menu(title, partial(draw, workspace))
    except WoaKelmError as error:
        errors.append(error)
has_slip = bool(errors)  # in a menu, so that the settings in force are not those on the screen
try:
    with heading:
        view = rows.in_view(workspace, table)
    if not workspace.job(TUNE):  # whose own memory would count against it
        (cost := estimate(view.dataset, workspace.settings)).check()
except WoaKelmError as error:
    errors.append(error)

with choices:
    if not workspace.settings.timing.looks_back:  # which leaves no choice
        controls.split_kind(workspace, view.dataset if view else None)
    if view and view.is_exact and not workspace.settings.split.kind:
        st.caption(literal(view.dataset.split_reason))
    controls.pace(workspace)
with button:
    is_done = current_result(workspace) is not None
    start_button(
        workspace, TUNE, "Tune", partial(start_tuning, workspace), not errors, not is_done, width="stretch"
    )
    if cost and cost.is_long and not errors and not is_done:
        st.caption(literal(str(cost)))
with heading:
    if view:
        rows.summary(workspace.settings, table, view)
    for failure in errors:
        show_error(failure)
with right:
    if workspace.job(TUNE) or not has_slip:
        stage(workspace, is_roomy=not errors and not (view and view.dataset.profiles))
    if view and not workspace.job(TUNE):
        delay_cards(workspace, view.dataset, expanded=not is_done)
