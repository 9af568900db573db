"""The auto preset: a learnt blend of kernels, whose C and σ WOA sets by cross-validation.

The classic preset comes this way too when it is asked for another kernel or fitness.
"""

import math
from functools import cache, partial
from itertools import chain

import numpy as np

from woakelm.arrays import Floats
from woakelm.optimizers.base import Optimizer, Starts
from woakelm.optimizers.driver import minimise
from woakelm.progress import Monitor, Trace
from woakelm.tuning.classic import LOG_C, LOG_SIGMA
from woakelm.tuning.crossed import CrossedObjective, scored_rows
from woakelm.tuning.finish import finish
from woakelm.tuning.lattice import Lattice
from woakelm.tuning.patches import Effort, cut_patches
from woakelm.tuning.records import Tuned, stopped_note
from woakelm.tuning.settings import LOG_C_LIMITS, Bounds, SearchSettings
from woakelm.tuning.study import Study
from woakelm.tuning.whales import best_of, optimizer_for

EFFORT = Effort(whole_rows=900, patch_rows=450, patches=12)
HURRIED_EFFORT = Effort(whole_rows=300, patch_rows=250, patches=6)
AROUND_LEARNT_C = (-4, 2)  # decades
AROUND_LEARNT_SIGMA = (-1.0, 1.0)
WIDENINGS = 2
WIDER = 2.0  # decades
WORTH_WIDENING = 0.998  # times the fitness half a decade inside a bound of σ
CLEARLY_BETTER = 0.85  # times the fitness
PLATEAU = 1.001


def tune_crossed(study: Study, settings: SearchSettings, monitor: Monitor) -> Tuned:
    monitor.report("Preparing the search")
    study = study.hurried() if monitor.stopped else study
    study, objective = _with_or_without_trend(study, monitor, steady=settings.log_c is None)
    trace, notes = _search(objective, study, settings, monitor)

    log_c, log_sigma = best_of(trace)
    study, model, held_out = finish(study.at(10**log_c, 10**log_sigma), monitor)
    if study.is_hurried:
        notes.append(stopped_note(model.fitted_rows, len(held_out)))
    elif len(objective.patches) > len(study.folds):
        notes.append(
            f"The search scored {scored_rows(objective.patches):,} rows, each from the "
            f"{len(objective.patches[0].y)} rows around it. The validation scores come from the full model."
        )
    return Tuned(model, trace, held_out, study.fitness, objective, notes=tuple(notes))


def _objective(study: Study, effort: Effort, steady: bool) -> CrossedObjective:
    X, count = study.problem.X, max(1, effort.patches // len(study.folds))
    patches = [cut_patches(design, X, study.y, fold, effort, count) for fold, design in study.folds]
    return CrossedObjective(list(chain(*patches)), study.variance, steady)


def _with_or_without_trend(study: Study, monitor: Monitor, steady: bool) -> tuple[Study, CrossedObjective]:
    """Ridge regression first is safer, unless the kernels clearly spend themselves on undoing it."""
    objective = _objective(study, HURRIED_EFFORT if monitor.stopped else EFFORT, steady)
    if study.design.trend_penalty is None or monitor.stopped:
        return study, objective
    joint = study.without_trend()
    rival = _objective(joint, EFFORT, steady)
    log_c = Lattice(np.array([_around_learnt_c(study), AROUND_LEARNT_SIGMA])).log_c
    first, together = (np.fmin.reduce(each.errors(log_c, 0.0)[1]) for each in (objective, rival))
    return (joint, rival) if together < CLEARLY_BETTER * first else (study, objective)


def _around_learnt_c(study: Study) -> Bounds:
    low, high = np.clip(np.add(round(math.log10(study.design.C)), AROUND_LEARNT_C), *LOG_C_LIMITS).tolist()
    return low, high


def _search(
    objective: CrossedObjective, study: Study, settings: SearchSettings, monitor: Monitor
) -> tuple[Trace, list[str]]:
    """WOA, run again within wider bounds while it presses on one that the user did not set."""
    learnt = np.array([math.log10(study.design.C), math.log10(study.design.sigma)])
    usual = (
        (_around_learnt_c(study), AROUND_LEARNT_SIGMA) if settings.preset == "auto" else (LOG_C, LOG_SIGMA)
    )
    bounds = np.array([settings.log_c or usual[0], settings.log_sigma or usual[1]], dtype=float)
    free = [axis for axis, given in enumerate((settings.log_c, settings.log_sigma)) if not given]

    doubt = sum(study.design.drift.shares) if study.design.drift else 0.0
    run = partial(_run, objective, settings, monitor, learnt, doubt)
    trace = run(bounds, [learnt.tolist()] if monitor.stopped else [])
    notes = []
    for _ in range(WIDENINGS * (settings.preset == "auto")):
        if monitor.stopped or np.array_equal(wider := _widened(objective, trace, free), trace.bounds):
            break
        trace = run(wider, [trace.leaders[-1].tolist()])
        notes = ["The best setting lay on a bound, so the bounds were widened and the search was run again."]
    return trace, notes


def _run(
    objective: CrossedObjective,
    settings: SearchSettings,
    monitor: Monitor,
    learnt: Floats,
    doubt: float,
    bounds: Floats,
    starts: Starts,
) -> Trace:
    """A whale is moved back towards the `learnt` log C for as long as that costs next to nothing.

    Where errors linger in time, validation holds few independent events, so a higher C must gain more,
    by the share `doubt`.
    """
    lattice = Lattice(bounds)
    nodes, learnt_c = lattice.log_c, float(learnt[0])

    @cache
    def along_c(log_sigma: float) -> Floats:
        return objective.errors(nodes, log_sigma)[1]

    def settle(point: Floats, optimizer: Optimizer) -> Floats:
        log_c, log_sigma = lattice.snap(point, optimizer).tolist()
        errors = along_c(log_sigma)
        error = errors[np.searchsorted(nodes, log_c)]
        if error > optimizer.best and 2 * optimizer.iteration <= optimizer.iterations:
            return np.array([log_c, log_sigma])  # while the pod explores, only a new leader is moved
        limit = (PLATEAU + doubt * (log_c > learnt_c)) * error
        as_good = nodes[((nodes - log_c) * (nodes - learnt_c) <= 0) & (errors <= limit)].tolist()
        return np.array([min(as_good, key=lambda node: abs(node - learnt_c), default=log_c), log_sigma])

    def snap(point: Floats, optimizer: Optimizer) -> Floats:
        node = settle(point, optimizer)
        # A stop among the first whales would otherwise leave the model to a few random draws.
        return settle(learnt, optimizer) if monitor.stopped and not optimizer.iteration else node

    return minimise(objective, optimizer_for(settings, bounds, starts), monitor, snap)


def _widened(objective: CrossedObjective, trace: Trace, free: list[int]) -> Floats:
    bounds, leader = trace.bounds.copy(), trace.leaders[-1]
    for axis in free:
        for side, outward in enumerate((-1, 1)):
            if leader[axis] == bounds[axis, side]:
                inside = leader - 0.5 * outward * np.eye(2)[axis]
                if axis == 0 or trace.best[-1] < WORTH_WIDENING * objective(inside):
                    bounds[axis, side] = np.clip(leader[axis] + outward * WIDER, *LOG_C_LIMITS)
    return bounds
