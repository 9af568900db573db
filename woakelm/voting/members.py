"""The classifiers that may vote."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.models.terms import Warp
from woakelm.voting import builders, freezing
from woakelm.voting.kelm import KELMClassifier
from woakelm.voting.scorer import Scorer
from woakelm.voting.views import by_relevance, standardised


@dataclass(frozen=True)
class Member:
    label: str
    build: Callable[[int, int, int], Any]  # rows, columns, seed -> a classifier
    freeze: Callable[[Any], Scorer]
    view: Callable[[Floats, Ints, int], Warp] = standardised  # trees too, which cannot split on tiny units
    most_rows: int | None = None
    bagged: bool = False  # each of its trees leaves rows out, so one fit can score every row

    def fit(self, X: Floats, y: Ints, seed: int, **options: Any) -> Fitted:
        rows = subsample(y, self.most_rows or len(y), seed)
        with warnings.catch_warnings(action="ignore"):  # a member that ends unconverged still has a vote
            view = self.view(X[rows], y[rows], seed)
            classifier = self.build(len(rows), X.shape[1], seed)
            if options:
                classifier.set_params(**options)
            classifier.fit(view.apply(X[rows]), y[rows])
        return Fitted(self, classifier, view, rows)


@dataclass(frozen=True, eq=False)
class Fitted:
    member: Member
    classifier: Any
    view: Warp
    rows: Ints

    def frozen(self) -> Scorer:
        return replace(self.member.freeze(self.classifier), view=self.view)


def subsample(y: Ints, most: int, seed: int) -> Ints:
    """At most so many rows, cut from the largest classes first. Calibration restores the classes' shares."""
    if len(y) <= most:
        return np.arange(len(y))
    shuffled = np.random.default_rng(seed).permutation(len(y))
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    turns = np.arange(len(y)) - np.searchsorted(y[by_class], y[by_class])
    return np.sort(by_class[np.argsort(turns, kind="stable")[:most]])


# Quick ones first, so that a run has something to show, and to keep if it is stopped.
MEMBERS = {
    "lda": Member("LDA", builders.lda, freezing.linear),
    "naive_bayes": Member("Naive Bayes", builders.naive_bayes, freezing.naive_bayes),
    "logistic": Member("Logistic regression", builders.logistic, freezing.linear),
    "decision_tree": Member("Decision tree", builders.decision_tree, freezing.forest, most_rows=50_000),
    "knn": Member("k-NN", builders.neighbours, freezing.neighbours, by_relevance, most_rows=20_000),
    "svm": Member("SVM", builders.support_vectors, freezing.support_vectors, most_rows=8_000),
    "random_forest": Member("Random forest", builders.forest, freezing.forest, most_rows=20_000, bagged=True),
    "kelm": Member("KELM", lambda *_: KELMClassifier(), freezing.kelm, by_relevance, most_rows=3_000),
    "gradient_boosting": Member("Gradient boosting", builders.gradient_boosting, freezing.gradient_boosting),
    "mlp": Member("MLP", builders.perceptron, freezing.perceptron, most_rows=20_000),
    "adaboost": Member("AdaBoost", builders.adaboost, freezing.adaboost, most_rows=20_000),
}
