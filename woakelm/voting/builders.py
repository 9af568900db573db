"""scikit-learn's classifiers, set up for so many rows and columns.

Each is imported when it is built: opening a model or the history has no need of scikit-learn.
"""

from typing import Any

TINY = 100  # rows, below which an ensemble has nothing to gain from more trees


def lda(*_: int) -> Any:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis("lsqr", shrinkage=0.01)


def naive_bayes(*_: int) -> Any:
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=0.05)


def logistic(*_: int) -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(max_iter=200)


def decision_tree(rows: int, _: int, seed: int) -> Any:
    return _tree(min_samples_leaf=max(1, round(rows**0.5 / 8)), random_state=seed)


def neighbours(rows: int, *_: int) -> Any:
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(min(10, 1 + rows // 8), weights="distance")


def support_vectors(*_: int) -> Any:
    from sklearn.svm import SVC

    return SVC(C=10.0)


def forest(rows: int, columns: int, seed: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(
        200 if rows > TINY else 40,
        criterion="entropy",
        max_features=min(columns, round(1.5 * columns**0.5)),
        min_samples_leaf=1 + rows // 10_000,
        random_state=seed,
    )


def gradient_boosting(rows: int, columns: int, seed: int) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        learning_rate=0.1 if rows > TINY else 0.3,
        max_iter=100 if rows > TINY else 20,
        max_leaf_nodes=20,
        min_samples_leaf=min(15, 1 + rows // 20),
        l2_regularization=0.1,
        max_features=min(1.0, max(0.2, 8 / columns)),
        early_stopping=False,  # its own validation rows would break up groups, and fail on a rare class
        random_state=seed,
    )


def perceptron(rows: int, _: int, seed: int) -> Any:
    from sklearn.neural_network import MLPClassifier

    return MLPClassifier(
        (32, 32),
        solver="lbfgs",
        alpha=min(2.0, rows / 200),
        max_iter=200 if rows > TINY else 30,
        random_state=seed,
    )


def adaboost(rows: int, _: int, seed: int) -> Any:
    from sklearn.ensemble import AdaBoostClassifier

    # Boosting ends at the first tree that makes no mistake, so leaves must hold several rows.
    tree = _tree(max_depth=9, min_samples_leaf=min(5, 1 + rows // 10), max_features="sqrt")
    return AdaBoostClassifier(
        tree, n_estimators=60 if rows > TINY else 15, learning_rate=0.7, random_state=seed
    )


def relevance_probe(seed: int) -> Any:
    """No member: it tells how much each input says of the class."""
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(20, max_features=0.3, random_state=seed)


def _tree(**options: object) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(criterion="entropy", **options)
