"""How long a vote will take and how much memory it needs, from its shape alone."""

from woakelm.capacity import about
from woakelm.data.dataset import Dataset, Part
from woakelm.errors import LimitError
from woakelm.voting.folds import FOLDS
from woakelm.voting.members import MEMBERS
from woakelm.voting.settings import VotingSettings
from woakelm.voting.training import worker_count
from woakelm.workflows.estimate import Estimate

MOST_SECONDS = 2 * 3600
REMEDY = "Use fewer inputs or a shorter period, merge rare classes, or switch members off."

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
START_SECONDS = 3.0
VOTE_SECONDS = 3e-10  # in the search, for one whale's vote on one row and class
WORKER_BYTES = 2e8
FOREST_BYTES = 1_500  # for each fitted row and class


def estimate_vote(data: Dataset, voting: VotingSettings) -> Estimate:
    (rows, columns), classes, members = data.X.shape, len(data.preparation.classes), len(voting.lineup)
    train = int((data.parts == Part.TRAIN).sum())
    workers = worker_count(train)
    training = sum(_member_seconds(name, data, train) for name in voting.lineup) / workers
    search = VOTE_SECONDS * voting.whales * voting.iterations * train * classes
    trees = FOREST_BYTES * min(train, MEMBERS["random_forest"].most_rows or train) * classes
    # Each worker has a few copies of the inputs, and the search a few of every member's probabilities.
    memory = workers * (WORKER_BYTES + 6 * data.X.nbytes + trees) + 6 * 8 * members * rows * classes
    return Estimate(rows, columns, START_SECONDS + training + search, memory, "A vote", REMEDY)


def check_vote(estimate: Estimate) -> None:
    estimate.check()
    if estimate.seconds > MOST_SECONDS:
        raise LimitError(
            f"This vote would take {about(estimate.seconds)}, and the limit is two hours. {REMEDY}"
        )


def _member_seconds(name: str, data: Dataset, train: int) -> float:
    member, (to_fit, to_score, class_power) = MEMBERS[name], COSTS[name]
    most, (rows, columns) = member.most_rows or train, data.X.shape
    fitted: float = min(train, most)
    if not (member.bagged and data.split == "random" and data.groups is None):
        fitted += FOLDS * min(train * (0.6 if data.split == "time" else 0.8), most)
    growth = (max(columns, 5) / 20) ** COLUMN_POWER * (len(data.preparation.classes) / 2) ** class_power
    return float(growth * (to_fit * fitted + to_score * rows) / 10_000)
