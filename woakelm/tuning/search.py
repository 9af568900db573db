"""The way into every preset."""

from dataclasses import replace

import numpy as np

from woakelm.models.parallel import single_threaded_blas
from woakelm.progress import Monitor
from woakelm.tuning.auto import tune_crossed
from woakelm.tuning.classic import tune_classic
from woakelm.tuning.records import Problem, Selection, Tuned
from woakelm.tuning.selection import select
from woakelm.tuning.settings import SearchSettings
from woakelm.tuning.study import Study


def search(problem: Problem, settings: SearchSettings, monitor: Monitor | None = None) -> Tuned:
    monitor = monitor or Monitor()
    tuned, study = _tune(problem, settings, monitor)
    if not settings.select_features or monitor.stopped:
        return tuned
    kept = select(study or Study.of(problem, settings, monitor), tuned, settings, monitor)
    fewer = tuned
    if not (kept.all() or monitor.stopped):
        owners = None if problem.owners is None else problem.owners[kept]
        fewer = _tune(replace(problem, X=problem.X[:, kept], owners=owners), settings, monitor)[0]
    if monitor.stopped:  # the finished model is better than a hurried one
        return replace(tuned, notes=(*tuned.notes, "Input selection was stopped, so all inputs are kept."))
    before, after = (float(np.nanmean((problem.y - it.held_out) ** 2)) for it in (tuned, fewer))
    return replace(fewer, selection=Selection(kept, before, after))


def _tune(problem: Problem, settings: SearchSettings, monitor: Monitor) -> tuple[Tuned, Study | None]:
    if settings.is_textbook:
        return tune_classic(problem, settings, monitor), None
    with single_threaded_blas():
        study = Study.of(problem, settings, monitor)
        return tune_crossed(study, settings, monitor), study
