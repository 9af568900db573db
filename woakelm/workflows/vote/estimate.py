"""How long a vote will take and how much memory it needs, from its shape alone."""

from woakelm.data.dataset import Dataset, Part
from woakelm.voting.costs import fit_seconds
from woakelm.voting.folds import FOLDS
from woakelm.voting.members import MEMBERS
from woakelm.voting.settings import VotingSettings
from woakelm.voting.training import worker_count
from woakelm.workflows.estimate import Estimate

REMEDY = "Use fewer inputs or a shorter period, merge rare classes, or switch members off."
FOLD_SHARES = {"random": 0.8, "time": 0.6}  # of the training rows, that a fold fits on average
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
    forests = min(workers, 1 if _is_fitted_once("random_forest", data) else FOLDS + 1)
    trees *= forests * ("random_forest" in voting.lineup)
    # Each worker has a few copies of the inputs, and the search a few of every member's probabilities.
    memory = workers * (WORKER_BYTES + 6 * data.X.nbytes) + trees + 6 * 8 * members * rows * classes
    return Estimate(rows, columns, START_SECONDS + training + search, memory, "A vote", REMEDY)


def _is_fitted_once(name: str, data: Dataset) -> bool:
    return MEMBERS[name].bagged and data.split == "random" and data.groups is None


def _member_seconds(name: str, data: Dataset, train: int) -> float:
    (rows, columns), classes = data.X.shape, len(data.preparation.classes)
    final = fit_seconds(name, train, rows, columns, classes)
    if _is_fitted_once(name, data):
        return final
    return final + FOLDS * fit_seconds(name, train * FOLD_SHARES[data.split], 0, columns, classes)
