from typing import Any

import streamlit as st

from pages.common.charts import chart
from pages.common.dataset import current_dataset
from pages.common.layout import nothing_yet, start_page
from pages.common.live import load_plotly
from pages.common.text import errors_shown, literal
from pages.common.tune import controls, timing
from pages.common.tune.delays import delay_cards
from pages.common.tune.runs import is_current, start_tuning
from pages.common.tune.stage import stage
from woakelm.errors import WoaKelmError
from woakelm.evaluation.scores import part_counts
from woakelm.plots.fit import split_bar

workspace = start_page("Tune", "Which C and σ suit these rows best?")
if workspace.table is None or not workspace.settings.target:
    nothing_yet("There is nothing to tune yet.", "Data", "Load a file or a sample")
load_plotly()

left, right = st.columns([2, 5], gap="medium")
button, purpose, preset, split, pace = (left.container() for _ in range(5))
known = left.container()
problem, picture, cards = right.container(), right.container(gap=None), right.container()
with preset:
    controls.preset(workspace)
with pace:
    controls.pace(workspace)

errors, dataset = [], None
for title, draw in (
    ("Bounds and effort", controls.effort),
    ("Method", controls.method),
    ("Split sizes", controls.split_sizes),
):
    with left.expander(title):
        try:
            draw(workspace)
        except WoaKelmError as error:
            errors.append(error)
table = workspace.table
if timing.is_series(workspace, table):
    try:
        durations = timing.Durations.of(workspace, table)
        with purpose:
            timing.purpose(workspace, durations)
        with known.expander("Measured values of the target"):
            timing.true_values(workspace, durations)
    except WoaKelmError as error:
        purpose.caption(literal(str(error)))
try:
    dataset = current_dataset(workspace)
except WoaKelmError as error:
    errors.append(error)
if not workspace.settings.timing.looks_back:  # which leaves no choice
    with split:
        controls.split_kind(workspace, dataset)

for failure in errors:
    problem.error(literal(str(failure)), icon=":material/error:")
if dataset:
    with picture:
        chart(split_bar(part_counts(dataset.parts), dataset.split == "time"), static=True)
    split.caption(literal(dataset.split_reason))

with button.empty():
    look: dict[str, Any] = {
        "label": "Tune",
        "type": "primary",
        "icon": ":material/play_arrow:",
        "width": "stretch",
    }
    if not errors and not workspace.job("tune") and st.button(**look):
        with problem, errors_shown():
            start_tuning(workspace)
    if errors or workspace.job("tune"):
        st.button(**look, disabled=True, key="blocked")
if dataset and not workspace.job("tune"):
    with cards:
        is_new = not (workspace.result and is_current(workspace.result, workspace))
        delay_cards(workspace, dataset, expanded=is_new)
with right:
    stage(workspace)
