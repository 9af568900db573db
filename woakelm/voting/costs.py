"""Roughly how long a member takes, for the estimate of a vote and for its progress."""

from woakelm.voting.members import MEMBERS

# Seconds of one core to fit and to score 10,000 rows of 20 columns and 2 classes, and the power of the
# number of classes by which both grow.
COSTS = {
    "lda": (0.03, 0.01, 0.0),
    "naive_bayes": (0.03, 0.01, 0.0),
    "logistic": (0.03, 0.01, 0.4),
    "decision_tree": (0.2, 0.01, 0.3),
    "knn": (0.2, 0.4, 0.0),
    "svm": (1.0, 0.1, 0.5),
    "random_forest": (7.0, 0.3, 0.35),
    "kelm": (1.2, 0.22, 0.0),
    "gradient_boosting": (0.2, 0.05, 1.3),
    "mlp": (1.3, 0.01, 0.1),
    "adaboost": (2.0, 0.04, 0.3),
}
COLUMN_POWER = 0.7


def fit_seconds(name: str, fitted: float, scored: float, columns: int, classes: int) -> float:
    """To fit a member once, and to score rows with it."""
    to_fit, to_score, class_power = COSTS[name]
    plain = to_fit * min(fitted, MEMBERS[name].most_rows or fitted) + to_score * scored
    return float(plain / 10_000 * (max(columns, 5) / 20) ** COLUMN_POWER * (classes / 2) ** class_power)
