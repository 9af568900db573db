"""The file of new rows, with its lab results if the model takes any."""

import streamlit as st

from pages.common.lab import lab_questions
from pages.common.predict.answers import show_answers
from pages.common.predict.scoring import answers_for, forget_answers
from pages.common.text import literal, show_error
from pages.common.upload import uploaded_table
from pages.common.workspace import Workspace
from woakelm.data.table import ReadOptions, Table
from woakelm.data.timing.clock import duration
from woakelm.data.timing.lab import with_lab
from woakelm.errors import WoaKelmError
from woakelm.export.model_file import Model
from woakelm.workflows.predictor import Predictor
from woakelm.workflows.sequels import lab_clock, lab_reading_for, reading_for


def new_rows(model: Model, workspace: Workspace, learnt_from: str | None) -> None:
    """`learnt_from` is the fingerprint of the model's own file, where that is known."""
    table = uploaded_table(
        workspace, "new-rows", "Upload the rows to predict", reading_for(model, ReadOptions())
    )
    if table is None:
        st.caption(literal(_needs(model)))
    elif isinstance(model, Predictor):
        table = _with_lab_results(model, workspace, table)
    if table is None:
        forget_answers(workspace)
    elif answers := answers_for(model, table, workspace):
        show_answers(answers, model.target_label, is_known=table.fingerprint == learnt_from)


def _needs(model: Model) -> str:
    lags = model.preparation.lags
    own_past = [model.target] if lags and lags.past and not lags.is_sparse else []
    words = f"The file needs the columns {', '.join([*model.features, *own_past])}."
    if lags and lags.reach:
        words += f" Each row needs {duration(lags.reach, lags.step)} of rows before it."
    return (
        f"{words} To forecast, add rows that hold only their time."
        if lags and lags.settings.horizon
        else words
    )


def _with_lab_results(model: Predictor, workspace: Workspace, table: Table) -> Table | None:
    if not (model.preparation.lags and model.preparation.lags.is_sparse):
        return table
    with st.expander("Lab results", expanded=model.takes_true_values and model.target not in table.frame):
        lab = uploaded_table(workspace, "new-lab", "Lab results for these rows", lab_reading_for(model))
        if lab is None:
            return table
        causes = table, lab, model.target, workspace.memory.get("new-lab-clock") or lab_clock(model)
        outcome = workspace.outcome("new-joined", causes, lambda: with_lab(*causes), "Joining by time…")
        lab_questions(causes[-1], outcome, lambda clock: workspace.memory.update({"new-lab-clock": clock}))
    if isinstance(outcome, WoaKelmError):
        show_error(outcome)
        return None
    return outcome
