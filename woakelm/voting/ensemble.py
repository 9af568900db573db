"""A finished vote: its members and their weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats
from woakelm.models.parallel import in_parallel
from woakelm.voting.calibration import Calibration
from woakelm.voting.fitness import normalised
from woakelm.voting.scorer import Scorer, on_one_thread


@dataclass(frozen=True, eq=False)
class Voter:
    """A finished member."""

    scorer: Scorer
    calibration: Calibration

    def probabilities(self, X: Floats) -> Floats:
        with on_one_thread():
            return self.calibration.apply(self.scorer.scores(X))


@dataclass(frozen=True, eq=False)
class Weighting:
    weights: dict[str, float]  # by member; they sum to 1
    lifts: Floats  # a factor for each class

    def vote(self, opinions: Mapping[str, Floats]) -> Floats:
        """From each member's (rows, classes) probabilities. One without weight may be absent."""
        said = [weight * opinions[name] for name, weight in self.weights.items() if weight]
        return normalised(np.sum(said, axis=0) * self.lifts)


@dataclass(frozen=True, eq=False)
class Ensemble:
    voters: dict[str, Voter]
    weighting: Weighting

    def opinions(self, X: Floats) -> dict[str, Floats]:
        """Each member's (rows, classes) probabilities."""
        answers = in_parallel(lambda voter: voter.probabilities(X), list(self.voters.values()))
        return dict(zip(self.voters, answers, strict=True))

    def probabilities(self, X: Floats) -> Floats:
        return self.weighting.vote(self.opinions(X))

    def without_idle_members(self) -> Ensemble:
        heard = {name: voter for name, voter in self.voters.items() if self.weighting.weights[name]}
        return Ensemble(heard, self.weighting)
