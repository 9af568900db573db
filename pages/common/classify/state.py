"""What the Classify page keeps between visits: its settings, the vote under way and the last result."""

from dataclasses import dataclass, field, replace

from pages.common.workspace import Workspace
from woakelm.data.table import Table
from woakelm.voting.scores import Confusion
from woakelm.voting.settings import VotingSettings
from woakelm.workflows.result import TuneResult
from woakelm.workflows.vote.result import VoteResult
from woakelm.workflows.vote.settings import VoteSettings

KIND = "classify"


@dataclass(eq=False)
class Ballot:
    workspace: Workspace
    voting: VotingSettings = field(default_factory=VotingSettings)
    test_table: Table | None = None
    lineup: list[str] = field(default_factory=list)  # of the job
    ended: dict[str, Confusion | None] = field(default_factory=dict)  # its members so far
    result: VoteResult | None = None
    _tuned_before: TuneResult | None = None

    @property
    def settings(self) -> VoteSettings:
        """With the seed that all pages share, as `woakelm vote` takes it from a settings file."""
        shared = self.workspace.settings
        return VoteSettings.on_rows_of(shared, replace(self.voting, seed=shared.search.seed))

    @property
    def latest(self) -> TuneResult | VoteResult | None:
        """The last result of either kind."""
        is_newer = self.result and self.workspace.result is self._tuned_before
        return self.result if is_newer else self.workspace.result

    def take(self, result: VoteResult) -> None:
        self.result, self._tuned_before = result, self.workspace.result

    def reopen(self, result: VoteResult) -> None:
        self.take(result)
        if self._is_of_loaded_table(result):
            self.voting = result.settings.voting
            self.workspace.adopt(result.settings.carried_into(self.workspace.settings))

    def _is_of_loaded_table(self, result: VoteResult) -> bool:
        then = replace(
            self.workspace.settings, reading=result.settings.reading, target=result.settings.target
        )
        return self.workspace.holds(result.source, then)

    def is_current(self, result: VoteResult) -> bool:
        tested_on = result.test_source and result.test_source.fingerprint
        return (
            self._is_of_loaded_table(result)
            and result.settings == self.settings
            and tested_on == (self.test_table and self.test_table.fingerprint)
        )


def open_ballot(workspace: Workspace) -> Ballot:
    ballot: Ballot = workspace.memory.setdefault(KIND, Ballot(workspace))
    return ballot
