"""Starting a vote."""

from pages.common.classify.state import KIND, Ballot
from pages.common.kept import kept
from pages.common.live import start
from pages.common.tune.runs import PACES, pace_of
from woakelm.data.dataset import Dataset
from woakelm.data.table import Table
from woakelm.export.history import History
from woakelm.export.recorded import recorded
from woakelm.progress import Monitor
from woakelm.workflows.estimate import Estimate
from woakelm.workflows.jobs import Job
from woakelm.workflows.vote.estimate import estimate_vote
from woakelm.workflows.vote.result import VoteResult
from woakelm.workflows.vote.run import vote


def checked_estimate(ballot: Ballot, dataset: Dataset) -> Estimate:
    estimate = kept(estimate_vote, dataset, ballot.voting)
    if not ballot.workspace.job(KIND):  # which has taken its memory already
        estimate.check()
    return estimate


def start_vote(ballot: Ballot, table: Table) -> None:
    workspace, settings, test_table = ballot.workspace, ballot.settings, ballot.test_table
    if workspace.job(KIND):
        return
    ballot.lineup, ballot.ended = settings.voting.lineup, {}
    on_member, history = ballot.ended.__setitem__, History(workspace.owner)

    def work(monitor: Monitor) -> VoteResult:
        return recorded(vote(table, settings, test_table, monitor, on_member), history)

    start(workspace, KIND, Job(work, PACES[pace_of(workspace)]), ballot.take)
