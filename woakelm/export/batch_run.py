"""Tune the targets that a batch still lacks. Workers build the files, and this process writes them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from woakelm.errors import OutputError, StorageError
from woakelm.export.batch_folder import BatchFolder, Outcome
from woakelm.export.history import History
from woakelm.export.tune_files import files_for, write_results
from woakelm.models.parallel import single_threaded_blas
from woakelm.progress import Monitor
from woakelm.shield import SHIELD
from woakelm.workers.base import Lost, Workers
from woakelm.workflows.batch import BatchPlan
from woakelm.workflows.jobs import explained
from woakelm.workflows.overview import Overview
from woakelm.workflows.result import TuneResult
from woakelm.workflows.tune import tune


@dataclass(frozen=True)
class _Finished:
    result: TuneResult
    files: dict[str, bytes]


def run_batch(
    plan: BatchPlan,
    folder: BatchFolder,
    workers: Workers,
    history: History,
    monitor: Monitor,
) -> Iterator[str]:
    """Gives each target as it ends. How it ended is then in `folder`, and on disk."""
    waiting = folder.having("waiting")
    is_warm = any(plan.settings[target].warm_start for target in waiting)
    work = partial(_tune_one, plan, [entry.overview for entry in history.entries()] if is_warm else [])
    if waiting and plan.estimate.is_long:
        monitor.tell(f"{plan.estimate} That is for each target.")
    folder.write_summary()
    _report(folder, monitor)
    for place, ending in workers.each(work, waiting, monitor):
        target = waiting[place]
        with SHIELD:  # Ctrl-C must not part a folder from its entry in the history
            if isinstance(ending, _Finished):
                folder.outcomes[target] = _store(ending, target, folder, history)
            else:
                folder.outcomes[target] = Outcome(
                    "failed", error=ending.cause if isinstance(ending, Lost) else ending
                )
            with suppress(OutputError):  # open in Excel, perhaps: no reason to stop tuning
                folder.write_summary()
        _report(folder, monitor)
        yield target


def _tune_one(plan: BatchPlan, earlier: Sequence[Overview], target: str, monitor: Monitor) -> _Finished | str:
    """On a worker. A failure comes back as its message."""
    try:
        with single_threaded_blas():  # the same digits on any worker
            result = tune(plan.table_for(target), plan.settings[target], monitor, earlier)
            return _Finished(result, files_for(result))
    except Exception as error:
        return explained(error)


def _store(finished: _Finished, target: str, folder: BatchFolder, history: History) -> Outcome:
    try:
        write_results(folder.folders[target], finished.files)
    except OutputError as error:
        return Outcome("failed", error=str(error))
    record = json.loads(finished.files["parameters.json"])
    try:
        history.record(finished.result)
    except StorageError as error:
        return Outcome("tuned", record, f"This run was not recorded. {error}")
    return Outcome("tuned", record)


def _report(folder: BatchFolder, monitor: Monitor) -> None:
    total = len(folder.outcomes)
    monitor.report(f"{folder.ended} of {total} targets done", folder.ended / total)
