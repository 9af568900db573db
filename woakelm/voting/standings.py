"""The vote beside its members and its baselines, on one set of rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.voting.ensemble import Weighting
from woakelm.voting.fitness import Aim
from woakelm.voting.members import MEMBERS
from woakelm.voting.scores import Confusion, Gain

LABELS = {
    "vote": "Weighted vote",
    "equal": "Equal vote",
    "majority": "Commonest class",
    **{name: member.label for name, member in MEMBERS.items()},
}


@dataclass(frozen=True, eq=False)
class Standings:
    vote: Confusion
    equal: Confusion
    majority: Confusion  # always naming the commonest class of the training rows
    members: dict[str, Confusion]
    chosen: str  # the member that cross-validation would pick
    gain: Gain  # over that member

    def everyone(self) -> dict[str, Confusion]:
        return {"vote": self.vote, "equal": self.equal, **self.members, "majority": self.majority}


@dataclass(frozen=True, eq=False)
class Jury:
    weighting: Weighting
    aim: Aim
    commonest: int
    classes: int  # those that only test rows have are counted too

    def judge(self, opinions: Mapping[str, Floats], actual: Ints, chosen: str | None = None) -> Standings:
        """Without `chosen`, these rows choose the member."""

        def confusion(named: Ints) -> Confusion:
            return Confusion.of(actual, named, self.classes)

        members = {name: confusion(opinion.argmax(axis=1)) for name, opinion in opinions.items()}
        chosen = chosen or max(members, key=lambda name: members[name].score(self.aim))
        vote = self.weighting.vote(opinions).argmax(axis=1)
        return Standings(
            vote=confusion(vote),
            equal=confusion(np.sum(list(opinions.values()), axis=0).argmax(axis=1)),
            majority=confusion(np.full(len(actual), self.commonest)),
            members=members,
            chosen=chosen,
            gain=Gain.of(self.aim, actual, vote, opinions[chosen].argmax(axis=1), self.classes),
        )
