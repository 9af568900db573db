"""Which model the Predict page uses: that of the last run, or one from a file."""

from typing import NoReturn

import streamlit as st

from pages.common.classify.state import open_ballot
from pages.common.layout import link
from pages.common.text import literal, show_error
from pages.common.tune.runs import current_result
from pages.common.widgets import take_files
from pages.common.workspace import Workspace
from woakelm.errors import WoaKelmError
from woakelm.export.model_file import Model, load_model
from woakelm.workflows.overview import Run
from woakelm.workflows.vote.result import VoteResult

MODEL_FILE = "model_file"


def model_in_use(workspace: Workspace) -> tuple[Model, str | None]:
    """With the fingerprint of its data, if known. Without a model, the page ends with the ways to get one."""
    run, file = open_ballot(workspace).latest, workspace.memory.get(MODEL_FILE)
    if file:
        model = workspace.outcome(MODEL_FILE, file, lambda: load_model(file.content), "Opening the model…")
        if not isinstance(model, WoaKelmError):
            _heading(workspace, model, file.name, can_return=run is not None)
            return model, None
        show_error(f"{file.name}: {model}")
    elif run:
        workspace.forget(MODEL_FILE)
        _heading(workspace, run.predictor, _origin(run, workspace), can_return=False)
        return run.predictor, run.source.fingerprint
    return _ask_for_model(workspace, can_return=run is not None)


def _ask_for_model(workspace: Workspace, can_return: bool) -> NoReturn:
    with st.container(border=True):
        st.markdown("There is no model yet. Open one that you saved, or take one from an earlier run.")
        _uploader(workspace)
        if can_return:
            _return_button(workspace)
        link("History", "Pick an earlier run")
    st.stop()


def _heading(workspace: Workspace, model: Model, origin: str, can_return: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        words = f"Predicting **{literal(model.target_label)}** with the model from {literal(origin)}."
        st.markdown(words, width="stretch")
        if can_return:
            _return_button(workspace)
        with st.popover("Open a model file", icon=":material/folder_open:"), st.container(width=420):
            _uploader(workspace)


def _uploader(workspace: Workspace) -> None:
    take_files("Model file (.woakelm)", lambda files: workspace.memory.update({MODEL_FILE: files[0]}))


def _return_button(workspace: Workspace) -> None:
    st.button("Use the last run's model", on_click=workspace.memory.pop, args=(MODEL_FILE, None))


def _origin(run: Run, workspace: Workspace) -> str:
    holds = (
        open_ballot(workspace).is_current(run) if isinstance(run, VoteResult) else current_result(workspace)
    )
    return f"{'the' if holds else 'an earlier'} run on {run.source.name}"
