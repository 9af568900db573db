"""From training rows to a weighted vote."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.errors import DataError
from woakelm.progress import Monitor, Trace
from woakelm.voting.ensemble import Ensemble
from woakelm.voting.folds import make_folds
from woakelm.voting.members import MEMBERS
from woakelm.voting.scores import Confusion
from woakelm.voting.search import search_weights
from woakelm.voting.settings import VotingSettings
from woakelm.voting.training import Failed, train_members


@dataclass(frozen=True, eq=False)
class Election:
    ensemble: Ensemble
    scored: Ints  # the rows that were predicted out of fold
    held_out: dict[str, Floats]  # each member's probabilities for them
    failures: dict[str, str]  # member -> cause
    trace: Trace


OnMember = Callable[[str, Confusion | None], None]  # a member's out-of-fold result, or None if it failed


def elect(
    X: Floats,
    y: Ints,
    settings: VotingSettings,
    *,
    ordered: bool = False,
    groups: Ints | None = None,
    monitor: Monitor | None = None,
    on_member: OnMember | None = None,
    jobs: int | None = None,
) -> Election:
    """y holds every code from 0 up. A stopped run gives the vote of the members that had finished."""
    monitor, counts = monitor or Monitor(), np.bincount(y)
    if len(counts) < 2:
        raise DataError("The training rows hold one class only, so there is nothing to tell apart.")
    folds = make_folds(X, y, ordered, groups, settings.seed)
    truth = y[folds.scored]
    voters, held_out, failures = {}, {}, {}
    for member in train_members(settings.lineup, X, y, folds, settings.seed, monitor, jobs):
        if isinstance(member, Failed):
            failures[member.name], confusion = member.cause, None
        else:
            voters[member.name], held_out[member.name] = member.voter, member.held_out
            confusion = Confusion.of(truth, member.held_out.argmax(axis=1), len(counts))
        if on_member:
            on_member(member.name, confusion)
    if not voters:
        causes = "; ".join(f"{MEMBERS[name].label}: {cause}" for name, cause in failures.items())
        raise DataError(f"No member could be trained ({causes}). Switch others on, or check the inputs.")
    # The search is brief, so it runs whole even after a stop that cut the members short.
    watcher = Monitor() if monitor.stopped else monitor
    weighting, trace = search_weights(held_out, truth, counts / len(y), settings, watcher)
    return Election(Ensemble(voters, weighting), folds.scored, held_out, failures, trace)
