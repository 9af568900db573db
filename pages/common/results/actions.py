"""What can be done with a result: take it away, search again, or refit it for use."""

from functools import partial
from importlib.util import find_spec

import streamlit as st

from pages.common import show
from pages.common.live import start
from pages.common.tune.runs import try_lags, tune_again
from pages.common.workspace import Workspace
from woakelm.evaluation.convergence import bounds_hit, narrowed, widened
from woakelm.export.history import History
from woakelm.export.recorded import recorded
from woakelm.export.tune_files import FILES, parameters_workbook
from woakelm.progress import Monitor, StoppedError
from woakelm.workflows.jobs import Job
from woakelm.workflows.result import TuneResult
from woakelm.workflows.tune import refit_all

REFIT = "refit"  # the kind of job
FIRST = {
    "Model": ("model.woakelm", f"For the Predict page and the predict command. {show.HOLDS_ROWS}"),
    "Parameters": ("parameters.json", "As JSON, with scaling, columns, split, seed and versions."),
    "Workbook": ("results.xlsx", "Summary, parameters, scores and predictions, with Excel charts."),
    "Report": ("report.html", "One file that opens offline and prints well."),
}
MORE = {
    "Predictions (CSV)": ("predictions.csv", "Each usable row, with its part of the split."),
    "Parameters (Excel)": ("parameters.xlsx", "The parameters alone, as a workbook."),
    "Settings": ("settings.json", "Repeats this run on next month's export."),
}
if find_spec("onnx"):
    MORE["ONNX"] = ("model.onnx", f"For a control system or another language. {show.HOLDS_ROWS}")


def downloads(result: TuneResult) -> None:
    show.downloads(
        {**FILES, "parameters.xlsx": parameters_workbook, "model.onnx": _onnx}, result, FIRST, MORE
    )


def _onnx(result: TuneResult) -> bytes:
    from woakelm.export.onnx_file import onnx_bytes

    return onnx_bytes(result.predictor)


def search_again(result: TuneResult, workspace: Workspace) -> None:
    """One click to lags, or to wider or narrower bounds."""
    search, trace = result.settings.search, result.trace
    try_lags(result, workspace)
    if hit := bounds_hit(trace):
        note = f"The best value lies on {' and '.join(hit)}."
        tune_again(result, workspace, "Widen and tune again", note, search=widened(search, trace))
    note = "Tune again with bounds close around the best value."
    tune_again(result, workspace, "Fine search", note, search=narrowed(search, trace))


def refit_button(result: TuneResult, workspace: Workspace) -> None:
    if result.settings.refit_all:
        st.badge(
            "Refitted on all rows", icon=":material/check:", help="The scores are still those of the test."
        )
    elif result.scores.metrics["test"]:
        note = "For use: fit the test rows too, with the parameters frozen. The scores stay."
        st.button("Refit on all rows", help=note, on_click=_start_refit, args=(result, workspace))


def _start_refit(result: TuneResult, workspace: Workspace) -> None:
    def take(refitted: TuneResult) -> None:
        if workspace.result is result:  # otherwise the user has moved on, and finds it in the history
            workspace.result = refitted

    start(workspace, REFIT, Job(partial(_refit, result, History(workspace.owner))), take)


def _refit(result: TuneResult, history: History, monitor: Monitor) -> TuneResult:
    """Half a refit is of no use, so a stop gives back the result as it was."""
    try:
        return recorded(refit_all(result, monitor.within("Refitting on all rows").abandoning()), history)
    except StoppedError:
        return result
