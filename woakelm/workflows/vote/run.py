"""From a table and settings to a trained, scored and judged vote."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from woakelm.data.columns import quoted
from woakelm.data.dataset import Dataset, Part
from woakelm.data.table import Table
from woakelm.evaluation.domain import Domain
from woakelm.progress import Monitor
from woakelm.voting.election import Election, OnMember, elect
from woakelm.voting.members import MEMBERS
from woakelm.voting.standings import LABELS, Jury, Standings
from woakelm.voting.verdict import Hearing, judge
from woakelm.workflows.features import describe_features
from woakelm.workflows.result import Source
from woakelm.workflows.vote.classifier import Classifier
from woakelm.workflows.vote.estimate import estimate_vote
from woakelm.workflows.vote.result import VotedRows, VoteResult
from woakelm.workflows.vote.rows import classes_for
from woakelm.workflows.vote.settings import VoteSettings


def vote(
    table: Table,
    settings: VoteSettings,
    test_table: Table | None = None,
    monitor: Monitor | None = None,
    on_member: OnMember | None = None,
) -> VoteResult:
    monitor, started = monitor or Monitor(), time.perf_counter()
    monitor.report("Preparing the rows")
    data = classes_for(table, settings, test_table)
    estimate_vote(data, settings.voting).announce(monitor)
    train = data.parts == Part.TRAIN
    y, groups = data.y[train].astype(np.int64), None if data.groups is None else data.groups[train]
    ordered = data.split == "time"
    election = elect(
        data.X[train],
        y,
        settings.voting,
        ordered=ordered,
        groups=groups,
        monitor=monitor,
        on_member=on_member,
    )

    monitor.report("Judging the vote")
    counts = np.bincount(y, minlength=len(data.labels))
    jury = Jury(election.ensemble.weighting, settings.voting.fitness, int(counts.argmax()), len(counts))
    rows, cross_validated, test = _scored(data, election, jury)
    differ = ordered or test_table is not None
    diagnosis = judge(Hearing(cross_validated, test, jury.aim, data.labels, counts, differ))
    classifier = Classifier(
        data.preparation,
        election.ensemble.without_idle_members(),
        Domain.learn(data.X[train], ordered, groups)[0],
        describe_features(table, data.preparation, data.table_rows[train]),
        table.label(data.preparation.target),
        numeric_labels=_holds_plain_numbers(table, data.preparation.target),
        interval=table.understood.interval,
    )
    limits = {name: MEMBERS[name].most_rows for name in election.held_out}
    return VoteResult(
        settings=settings,
        source=Source.of(table),
        test_source=Source.of(test_table) if test_table else None,
        predictor=classifier,
        labels=data.labels,
        rows=rows,
        cross_validated=cross_validated,
        test=test,
        diagnosis=replace(diagnosis, caveats=(*_mishaps(data, election, settings), *diagnosis.caveats)),
        failures=election.failures,
        subsamples={name: most for name, most in limits.items() if most and most < len(y)},
        split=data.split,
        split_reason=data.split_reason,
        trace=election.trace,
        log=data.log,
        seconds=time.perf_counter() - started,
    )


def _holds_plain_numbers(table: Table, name: str) -> bool:
    """As numbers, labels such as 01 would lose their zeros."""
    return name in table.number_columns and not table.digits.get(name)


def _scored(data: Dataset, election: Election, jury: Jury) -> tuple[VotedRows, Standings, Standings | None]:
    actual, is_test = data.y.astype(np.int64), data.parts == Part.TEST
    probabilities = np.full((len(actual), len(data.preparation.classes)), np.nan)
    scored = np.flatnonzero(data.parts == Part.TRAIN)[election.scored]
    probabilities[scored] = jury.weighting.vote(election.held_out)
    cross_validated, test = jury.judge(election.held_out, actual[scored]), None
    if is_test.any():
        opinions = election.ensemble.opinions(data.X[is_test])
        probabilities[is_test] = jury.weighting.vote(opinions)
        test = jury.judge(opinions, actual[is_test], cross_validated.chosen)
    return VotedRows(data.table_rows, data.parts, actual, probabilities, data.times), cross_validated, test


def _mishaps(data: Dataset, election: Election, settings: VoteSettings) -> Iterator[str]:
    if data.near_copies:
        yield (
            f"{quoted(data.near_copies)} all but gives the class away. If it is worked out from the target, "
            "or known only later, unselect it."
        )
    for name, cause in election.failures.items():
        yield f"{LABELS[name]} failed and is left out ({cause})."
    ended = {*election.held_out, *election.failures}
    if unfinished := [LABELS[name] for name in settings.voting.lineup if name not in ended]:
        yield f"The run was stopped early, so these members have no vote: {', '.join(unfinished)}."
