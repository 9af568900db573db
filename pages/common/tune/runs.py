"""Starting a tuning run, and knowing whether its result still holds."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages.common.layout import go_to
from pages.common.live import start
from pages.common.workspace import Workspace
from woakelm.export.history import History
from woakelm.export.recorded import tune_and_record
from woakelm.workflows.jobs import Job
from woakelm.workflows.result import TuneResult

TUNE = "tune"  # the kind of job
PACES = {"Full speed": 0.0, "Brisk": 0.25, "Slow": 0.75}  # seconds an iteration


def pace_of(workspace: Workspace) -> str:
    return str(workspace.memory.get("pace", "Full speed"))


def start_tuning(workspace: Workspace) -> None:
    def take(result: TuneResult) -> None:
        workspace.result = result

    if workspace.table is not None:
        work = partial(tune_and_record, workspace.table, workspace.settings, History(workspace.owner))
        start(workspace, TUNE, Job(work, PACES[pace_of(workspace)]), take)


def tune_again(
    result: TuneResult, workspace: Workspace, label: str, note: str, primary: bool = False, **changes: Any
) -> None:
    """A button that repeats a run with some of its settings changed. It needs the run's file."""

    def press() -> None:
        if not workspace.job(TUNE):
            workspace.adopt(replace(result.settings, refit_all=False, **changes))
            start_tuning(workspace)
        go_to("Tune")

    if workspace.holds(result.source, result.settings):
        st.button(label, help=note, type="primary" if primary else "secondary", on_click=press)


def try_lags(result: TuneResult, workspace: Workspace) -> None:
    if result.suggested_lag:
        timing = replace(result.settings.timing, max_lag=result.suggested_lag, delays={})
        note = "Find each input's dead time, and tune again."
        tune_again(result, workspace, "Try lags", note, primary=True, timing=timing)


def current_result(workspace: Workspace) -> TuneResult | None:
    """The last result, unless the data or settings have changed since."""
    result = workspace.result
    if result is None or not workspace.holds(result.source, result.settings):
        return None
    settings = replace(result.settings, refit_all=workspace.settings.refit_all)
    return result if settings == workspace.settings else None
