"""The whole vote as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from woakelm.arrays import Floats
from woakelm.data.splits import SplitSettings, row_codes
from woakelm.tuning.estimator import seed_from
from woakelm.voting.election import elect
from woakelm.voting.fitness import Aim
from woakelm.voting.members import MEMBERS
from woakelm.voting.settings import VotingSettings


class WOAVotingClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Eleven classifiers, whose probabilities are summed with weights that WOA finds out of fold.

    After fitting: `classes_`, `weights_` and `failures_` (both by member), `convergence_` and `ensemble_`.

    >>> X, y = [[0], [1], [2], [3], [7], [8], [9], [10]], ["pass"] * 4 + ["fail"] * 4
    >>> WOAVotingClassifier().fit(X, y).predict([[1.5], [8.5]]).tolist()
    ['pass', 'fail']
    """

    def __init__(
        self,
        members: Sequence[str] | None = None,
        *,
        fitness: Aim = "f1",
        whales: int = 50,
        iterations: int = 50,
        split: Literal["random", "time"] = "random",
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.members = members
        self.fitness = fitness
        self.whales = whales
        self.iterations = iterations
        self.split = split
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """With `split="time"` the rows must be in time order. Rows of one group stay in one fold."""
        members = tuple(MEMBERS if self.members is None else self.members)
        seed = seed_from(self.random_state)
        settings = VotingSettings(members, self.fitness, self.whales, self.iterations, seed)
        inputs, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        check_consistent_length(inputs, groups)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        election = elect(
            inputs,
            codes,
            settings,
            ordered=SplitSettings(self.split).kind == "time",
            groups=None if groups is None else row_codes([np.asarray(groups)]),
            jobs=self.n_jobs,
        )
        self.ensemble_ = election.ensemble.without_idle_members()
        self.weights_ = election.ensemble.weighting.weights
        self.failures_ = election.failures
        self.convergence_ = election.trace.convergence
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.ensemble_.probabilities(validate_data(self, X, dtype=np.float64, reset=False))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        winners = self.predict_proba(X).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[winners]
        return labels
