"""Which model the Predict page uses: that of the last run, or one from a file."""

from functools import partial

import streamlit as st

from pages.common.classify.state import open_ballot
from pages.common.layout import link
from pages.common.text import errors_shown, literal
from pages.common.tune.runs import current_result
from pages.common.widgets import take_files
from pages.common.workspace import Workspace
from woakelm.data.reading import NamedBytes
from woakelm.export.model_file import Model, load_model
from woakelm.workflows.overview import Run
from woakelm.workflows.vote.result import VoteResult

MODEL_FILE = "model_file"


def model_in_use(workspace: Workspace) -> Model:
    """Says which it is. Without one, the page ends with the ways to get one."""
    run, files = open_ballot(workspace).latest, workspace.memory.get(MODEL_FILE)
    if not (run or files):
        with st.container(border=True):
            st.markdown("There is no model yet. Open one that you saved, or take one from an earlier run.")
            _uploader(workspace)
            link("History", "Pick an earlier run")
        st.stop()
    bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    words = bar.container(width="stretch")
    if run and files:
        bar.button("Use the last run's model", on_click=workspace.memory.pop, args=(MODEL_FILE, None))
    with bar.popover("Open a model file", icon=":material/folder_open:"), st.container(width=420):
        _uploader(workspace)
    if run and not files:
        workspace.forget("model")
        model, origin = run.predictor, _origin(run, workspace)
    else:
        with words, errors_shown():
            model, origin = workspace.cached("model", files, partial(_load, files)), files[0].name
    words.markdown(f"Predicting **{literal(model.target_label)}** with the model from {literal(origin)}.")
    return model


def _uploader(workspace: Workspace) -> None:
    take_files("Model file (.woakelm)", partial(workspace.memory.__setitem__, MODEL_FILE))


def _load(files: tuple[NamedBytes, ...]) -> Model:
    return load_model(files[0].content)


def _origin(run: Run, workspace: Workspace) -> str:
    holds = (
        open_ballot(workspace).is_current(run) if isinstance(run, VoteResult) else current_result(workspace)
    )
    return f"{'the' if holds else 'an earlier'} run on {run.source.name}"
