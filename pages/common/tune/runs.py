"""Starting a tuning run, and knowing whether its result still holds."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages.common.layout import go_to
from pages.common.live import start
from pages.common.text import errors_shown
from pages.common.workspace import Workspace
from woakelm.export.history import History
from woakelm.export.recorded import tune_and_record
from woakelm.workflows.jobs import Job
from woakelm.workflows.result import TuneResult

PACES = {"Full speed": 0.0, "Brisk": 0.25, "Slow": 0.75}  # seconds an iteration


def pace_of(workspace: Workspace) -> str:
    return str(workspace.memory.get("pace", "Full speed"))


def start_tuning(workspace: Workspace) -> None:
    if workspace.table is None:
        return
    work = partial(tune_and_record, workspace.table, workspace.settings, History(workspace.owner))
    start(workspace, "tune", Job(work, PACES[pace_of(workspace)]), partial(setattr, workspace, "result"))


def tune_again(
    result: TuneResult, workspace: Workspace, label: str, note: str, primary: bool = False, **changes: Any
) -> None:
    """A button that repeats a run with some of its settings changed."""
    is_ready = is_of_loaded_file(result, workspace) and not workspace.job("tune")
    note = note if is_ready else "Load the run's file first."
    if st.button(label, help=note, disabled=not is_ready, type="primary" if primary else "secondary"):
        with errors_shown():
            workspace.adopt(replace(result.settings, refit_all=False, **changes))
            start_tuning(workspace)
        go_to("Tune")


def try_lags(result: TuneResult, workspace: Workspace) -> None:
    if result.suggested_lag:
        timing = replace(result.settings.timing, max_lag=result.suggested_lag, delays={})
        tune_again(
            result, workspace, "Try lags", "Find each input's dead time, and tune again.", True, timing=timing
        )


def is_of_loaded_file(result: TuneResult, workspace: Workspace) -> bool:
    return workspace.table is not None and workspace.table.fingerprint == result.source.fingerprint


def is_current(result: TuneResult, workspace: Workspace) -> bool:
    settings = replace(result.settings, refit_all=workspace.settings.refit_all)
    return is_of_loaded_file(result, workspace) and settings == workspace.settings
