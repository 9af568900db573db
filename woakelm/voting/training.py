"""Fit every member on each fold and on all rows, on all cores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from joblib import cpu_count, delayed, effective_n_jobs

from woakelm.arrays import Floats, Ints
from woakelm.progress import Monitor
from woakelm.voting.calibration import Calibration
from woakelm.voting.costs import fit_seconds
from woakelm.voting.ensemble import Voter
from woakelm.voting.folds import Folds
from woakelm.voting.members import MEMBERS
from woakelm.voting.scorer import Scorer, on_one_thread
from woakelm.workers.local import in_processes

FEWEST_ROWS_FOR_WORKERS = 400  # below this, starting processes takes longer than the work
MOST_WORKERS = 8
TRAINING = "Training the members"
NO_ROWS = np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Trained:
    name: str
    voter: Voter
    held_out: Floats  # probabilities of the folds' scored rows


@dataclass(frozen=True)
class Failed:
    name: str
    cause: str


@dataclass(frozen=True, eq=False)
class _Task:
    name: str
    fitted: Ints
    scored: Ints
    is_final: bool


@dataclass(frozen=True, eq=False)
class _Done:
    scores: Floats
    scorer: Scorer | None  # of a final fit


def worker_count(rows: int) -> int:
    return min(int(cpu_count()), MOST_WORKERS) if rows >= FEWEST_ROWS_FOR_WORKERS else 1


def train_members(
    names: Sequence[str],
    X: Floats,
    y: Ints,
    folds: Folds,
    seed: int,
    monitor: Monitor,
    jobs: int | None = None,
) -> Iterator[Trained | Failed]:
    """Members in the order given, each as soon as it is done. After a stop, only those that can still end."""
    tasks = [task for name in names for task in _tasks(name, len(y), folds)]
    shape = X.shape[1], int(y.max()) + 1
    spent = np.cumsum([fit_seconds(task.name, len(task.fitted), len(task.scored), *shape) for task in tasks])
    has_voter = False

    def calls() -> Iterator[object]:
        for task in tasks:
            if monitor.stopped and has_voter:
                return
            yield delayed(_run)(task, X, y, seed)

    # Processes, as several members hold the interpreter's lock for most of their fit.
    workers = jobs or worker_count(len(y))
    outcomes = in_processes(calls(), effective_n_jobs(workers))
    parts: list[_Done | Failed] = []
    monitor.report(TRAINING)
    for outcome, task, share in zip(outcomes, tasks, (spent / spent[-1]).tolist(), strict=False):
        monitor.report(TRAINING, share)
        parts.append(outcome)
        if task.is_final:
            member, parts = _assembled(task.name, parts, y[folds.scored]), []
            has_voter |= isinstance(member, Trained)
            yield member


def _tasks(name: str, rows: int, folds: Folds) -> list[_Task]:
    if MEMBERS[name].bagged and folds.independent:
        return [_Task(name, np.arange(rows), folds.scored, is_final=True)]
    crossed = [_Task(name, fitted, scored, is_final=False) for fitted, scored in folds.pairs]
    return [*crossed, _Task(name, np.arange(rows), NO_ROWS, is_final=True)]


def _run(task: _Task, X: Floats, y: Ints, seed: int) -> _Done | Failed:
    from sklearn import config_context  # slow to load

    try:
        with on_one_thread(), config_context(skip_parameter_validation=True), np.errstate(all="ignore"):
            scorer, found = _fit_and_score(task, X, y, seed)
    except Exception as error:  # whatever a library raises, the other members can still vote
        return Failed(task.name, str(error).strip().partition("\n")[0] or type(error).__name__)
    if not np.isfinite(found).all():
        return Failed(task.name, "its scores are not finite numbers")
    scores = np.full((len(task.scored), y.max() + 1), -np.inf)
    scores[:, np.unique(y[task.fitted])] = found
    return _Done(scores, scorer if task.is_final else None)


def _fit_and_score(task: _Task, X: Floats, y: Ints, seed: int) -> tuple[Scorer, Floats]:
    member = MEMBERS[task.name]
    if task.is_final and len(task.scored):
        fitted = member.fit(X, y, seed, oob_score=True)
        scorer, shares = fitted.frozen(), np.empty((len(y), y.max() + 1))
        unused = np.setdiff1d(task.fitted, fitted.rows)
        shares[fitted.rows], shares[unused] = (
            fitted.classifier.oob_decision_function_,
            scorer.outputs(X[unused]),
        )
        return scorer, scorer.scores_from(shares[task.scored])
    scorer = member.fit(X[task.fitted], y[task.fitted], seed).frozen()
    # A final fit scores nothing, but has to show that it can.
    return scorer, scorer.scores(X[:1] if task.is_final else X[task.scored])


def _assembled(name: str, parts: list[_Done | Failed], y: Ints) -> Trained | Failed:
    done = [part for part in parts if isinstance(part, _Done)]
    if len(done) < len(parts) or done[-1].scorer is None:
        return next(part for part in parts if isinstance(part, Failed))
    scores = np.vstack([part.scores for part in done])
    calibration = Calibration.learn(scores, y)
    return Trained(name, Voter(done[-1].scorer, calibration), calibration.apply(scores))
