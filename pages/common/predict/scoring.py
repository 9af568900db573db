"""A model's answers for a file: at once for a short one, and through the queue for a long one."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from pages.common.live import abandon, follow, start
from pages.common.text import errors_shown
from pages.common.workspace import Workspace
from woakelm.data.table import Table
from woakelm.export.model_file import Model
from woakelm.progress import Monitor
from woakelm.workflows.jobs import Job
from woakelm.workflows.predict import Predictions, predict
from woakelm.workflows.vote.classifier import Classified, Classifier, classify

KIND = "predict"
ROWS_AT_ONCE = 10_000

Answers = Predictions | Classified


@dataclass(eq=False)
class Request:
    model: Model
    table: Table
    answers: Answers | None = None

    def work(self, monitor: Monitor | None = None) -> Answers:
        if isinstance(self.model, Classifier):
            return classify(self.model, self.table, monitor)
        return predict(self.model, self.table, monitor)

    def queue(self, workspace: Workspace) -> None:
        start(workspace, KIND, Job(self.work), partial(setattr, self, "answers"))


def answers_for(model: Model, table: Table, workspace: Workspace) -> Answers | None:
    """None while they are awaited, or if they failed. The page then says so."""
    request: Request | None = workspace.memory.get(KIND)
    is_short = len(table.frame) <= ROWS_AT_ONCE
    if request is None or request.model is not model or request.table is not table:
        forget_answers(workspace)
        request = workspace.memory[KIND] = Request(model, table)
        if not is_short:
            request.queue(workspace)
    if request.answers is None and is_short:
        with errors_shown(stop=False):
            request.answers = request.work()
    elif request.answers is None and not follow(workspace, KIND):
        st.button("Predict again", icon=":material/play_arrow:", on_click=request.queue, args=(workspace,))
    return request.answers


def forget_answers(workspace: Workspace) -> None:
    abandon(workspace, KIND)
    workspace.memory.pop(KIND, None)
