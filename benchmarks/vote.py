"""The weighted vote beside its best member, equal weights, scikit-learn's stacking and mealpy's WOA.

python -m benchmarks.vote [accuracy] [speed] [scale]
"""

import sys

import numpy as np
import pandas as pd
from joblib import cpu_count
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, train_test_split

from benchmarks.common import DATA, print_table, timed
from benchmarks.mealpy_process import run_mealpy
from woakelm import WOAVotingClassifier
from woakelm.voting.election import elect
from woakelm.voting.fitness import AIMS, STEADYING
from woakelm.voting.members import MEMBERS
from woakelm.voting.search import search_weights
from woakelm.voting.settings import VotingSettings

SETS = ("steel_faults", "ai4i", "breast_cancer", "digits")
SPLITS = 10
CHOSEN = "Member chosen by cross-validated accuracy"


def split(name, seed):
    if name in ("breast_cancer", "digits"):
        X, y = (load_digits if name == "digits" else load_breast_cancer)(return_X_y=True)
    else:
        frame = pd.read_csv(DATA / "tables" / f"{name}.csv")
        X, y = (
            pd.get_dummies(frame.iloc[:, :-1]).to_numpy(float),
            pd.factorize(frame.iloc[:, -1], sort=True)[0],
        )
    return train_test_split(X, y, test_size=0.15, stratify=y, random_state=seed)


def contestants(X, X_test, y, seed):
    """The test probabilities of each. Stacking's logistic regression learns from the same folds as WOA."""
    election = elect(X, y, VotingSettings(seed=seed))
    held_out, truth, opinions = election.held_out, y[election.scored], election.ensemble.opinions(X_test)
    named = {name: probabilities.argmax(axis=1) for name, probabilities in held_out.items()}
    yield CHOSEN, opinions[max(named, key=lambda name: np.mean(named[name] == truth))]
    by_f1 = max(named, key=lambda name: f1_score(truth, named[name], average="macro"))
    yield "Member chosen by cross-validated F1", opinions[by_f1]
    yield "Equal weights", np.mean(list(opinions.values()), axis=0)
    stacker = LogisticRegression(max_iter=1000).fit(np.hstack(list(held_out.values())), truth)
    yield (
        "Stacking, on the same out-of-fold probabilities",
        stacker.predict_proba(np.hstack(list(opinions.values()))),
    )
    for aim, label in AIMS.items():
        settings = VotingSettings(fitness=aim, seed=seed)
        weighting, _ = search_weights(held_out, truth, np.bincount(y) / len(y), settings)
        yield f"WOA vote, aimed at {label}", weighting.vote(opinions)


def accuracy():
    records = []
    for name in SETS:
        for seed in range(SPLITS):
            X, X_test, y, y_test = split(name, seed)
            for method, probabilities in contestants(X, X_test, y, seed):
                right = 100.0 * (probabilities.argmax(axis=1) == y_test)
                records.append((method, name, seed, right.mean(), right[y_test == 1].mean()))
    scores = pd.DataFrame(records, columns=["method", "set", "seed", "accuracy", "recall"])
    chosen = scores[scores.method == CHOSEN].accuracy.to_numpy()
    rows = []
    for method, own in scores.groupby("method", sort=False):
        gains = (own.accuracy - chosen).groupby(own.seed).mean()
        failures = own[own.set == "ai4i"].recall.mean()
        by_set = own.groupby("set", sort=False).accuracy.mean().map("{:.2f}".format)
        gain = f"{gains.mean():+.2f} ± {gains.sem():.2f}"
        rows.append(
            {
                "Test accuracy, %": method,
                **by_set,
                "Mean gain ± s.e.": gain,
                "ai4i failures found, %": failures,
            }
        )
    print_table(rows)


class StackedMember(ClassifierMixin, BaseEstimator):
    """One of our members, with its scaling and subsample, predicting through scikit-learn's own code."""

    def __init__(self, name):
        self.name = name

    def fit(self, X, y):
        self.classes_, self.fitted_ = np.unique(y), MEMBERS[self.name].fit(X, y, seed=0)
        return self

    def predict(self, X):
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(int)]

    def decision_function(self, X):
        view, classifier = self.fitted_.view, self.fitted_.classifier
        if self.name == "kelm":
            return classifier.machine_.outputs(view.apply(X))
        method = "decision_function" if self.name == "svm" else "predict_proba"
        return getattr(classifier, method)(view.apply(X))


def speed():
    members = [(name, StackedMember(name)) for name in MEMBERS]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    stacking = StackingClassifier(members, LogisticRegression(max_iter=1000), cv=folds, n_jobs=cpu_count())
    ours = WOAVotingClassifier(n_jobs=cpu_count())
    for estimator in (ours, stacking):  # so that neither pays for starting the workers
        estimator.fit(*split("breast_cancer", 1)[::2])
    rows = []
    for name in SETS:
        X, X_test, y, y_test = split(name, 0)
        (election, our_fit), their_fit = timed(elect, X, y, VotingSettings()), timed(stacking.fit, X, y)[1]
        truth = y[election.scored]
        problem = election.held_out, truth, np.bincount(y) / len(y), VotingSettings()
        our_search = np.median([timed(search_weights, *problem)[1] for _ in range(5)])
        probabilities = np.array(list(election.held_out.values()))
        theirs = run_mealpy("weights", probabilities=probabilities, y=truth, steadying=STEADYING)
        named = election.ensemble.probabilities(X_test).argmax(axis=1)
        rows.append(
            {
                "Set": name,
                "Our fit, s": our_fit,
                "StackingClassifier, s": their_fit,
                "Our accuracy, %": 100 * np.mean(named == y_test),
                "Its accuracy, %": 100 * stacking.score(X_test, y_test),
                "Our search, ms": 1000 * our_search,
                **{
                    f"mealpy, {kind}, ms": f"{1000 * s:.0f} ({s / our_search:.1f}x)"
                    for kind, s in theirs.items()
                },
            }
        )
    print_table(rows)


def scale():
    shape = {"n_informative": 10, "n_classes": 3, "weights": [0.8, 0.17], "random_state": 0}
    X, y = make_classification(120_000, 20, **shape)
    model, seconds = timed(WOAVotingClassifier().fit, X[:100_000], y[:100_000])
    score, predicting = timed(model.score, X[100_000:], y[100_000:])
    timings = {"Fit, s": seconds, "20,000 predictions, s": predicting}
    print_table([{"Simulated rows": "100,000 x 20", **timings, "Accuracy, %": 100 * score}])


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "speed": speed, "scale": scale}
    for part in sys.argv[1:] or parts:
        parts[part]()
