"""After a cross-validated search: the final model, and predictions for rows held out of it."""

from contextlib import suppress

import numpy as np

from woakelm.arrays import Floats
from woakelm.models.kelm import KELM
from woakelm.models.solve import FITTING
from woakelm.progress import Monitor, StoppedError
from woakelm.tuning.study import Study
from woakelm.tuning.wide_cells import beats_narrow_cells, with_wide_cells

CHECKING = "Predicting held-out rows"


def finish(study: Study, monitor: Monitor) -> tuple[Study, KELM, Floats]:
    """The study comes back too, as its cells may have become wide or, after a stop, hurried."""
    watched = monitor.abandoning() if study.can_hurry else monitor
    done = None
    with suppress(StoppedError):
        if wide := with_wide_cells(study):
            done = wide, *_fit_and_check(wide, watched)
        if not (done and beats_narrow_cells(done[2], study)):
            done = study, *_fit_and_check(study, watched)
    return done or (hurried := study.hurried(), *_fit_and_check(hurried, monitor))


def _fit_and_check(study: Study, monitor: Monitor) -> tuple[KELM, Floats]:
    X, y, used = study.problem.X, study.problem.y, study.used
    held_out = np.full(len(y), np.nan)

    def step(stage: str, done: int = 0, of: int = 1) -> Monitor:
        return Monitor(lambda progress: monitor.report(stage, (done + progress.fraction) / of))

    first, design = study.folds[0]
    if first.leaves_one_out and design is study.design:
        model, held_out[used] = design.fit_leaving_out(X[used], y[used], study.copies[used], step(FITTING))
        return model, held_out

    for done, (fold, design) in enumerate(study.folds):
        checking = step(CHECKING, done, len(study.folds))
        if fold.leaves_one_out:
            left_out = design.fit_leaving_out(X[used], y[used], study.copies[used], checking)[1]
            held_out[fold.scored] = left_out[np.searchsorted(used, fold.scored)]
        else:
            held_out[fold.scored] = design.fit(X[fold.fitted], y[fold.fitted], checking).predict(
                X[fold.scored]
            )
    return study.design.fit(X[used], y[used], step(FITTING)), held_out[study.copies]
