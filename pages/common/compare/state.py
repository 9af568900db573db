"""What the Compare page keeps between visits: its settings, the race under way and the last result."""

from dataclasses import dataclass, field
from functools import partial

from pages.common.live import start
from pages.common.workspace import Workspace
from woakelm.comparison.race import Race
from woakelm.comparison.settings import RaceSettings
from woakelm.workflows.compare import Comparison, compare, for_comparison
from woakelm.workflows.jobs import Job

KIND = "compare"


@dataclass(eq=False)
class Contest:
    workspace: Workspace
    plan: RaceSettings = field(default_factory=RaceSettings)
    live: Race | None = None  # the job's finished runs
    label: str = ""  # of the job's target
    result: Comparison | None = None

    def start(self) -> None:
        table, settings = self.workspace.table, self.workspace.settings
        if table and not self.workspace.job(KIND):
            self.live, self.label = None, table.label(settings.target)
            work = partial(compare, table, settings, self.plan, on_run=partial(setattr, self, "live"))
            start(self.workspace, KIND, Job(work), partial(setattr, self, "result"))

    def is_current(self, result: Comparison) -> bool:
        table, settings = self.workspace.table, for_comparison(self.workspace.settings)
        raced = result.source.fingerprint, result.settings, result.race.settings
        return raced == (table and table.fingerprint, settings, self.plan)


def open_contest(workspace: Workspace) -> Contest:
    contest: Contest = workspace.memory.setdefault(KIND, Contest(workspace))
    return contest
