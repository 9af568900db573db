"""What one browser tab is working on. Kept on the server, it outlasts a change of page and a reload."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

import streamlit as st

from pages.common import housekeeping, sessions
from pages.common.visitor import is_shared, owner
from woakelm.data.reading import NamedBytes
from woakelm.data.table import Table
from woakelm.errors import WoaKelmError
from woakelm.workflows.footprint import footprint
from woakelm.workflows.jobs import Job, JobQueue
from woakelm.workflows.settings import TuneSettings

if TYPE_CHECKING:
    from woakelm.workflows.result import Source, TuneResult

Value = TypeVar("Value")


@dataclass(frozen=True)
class Task:
    job: Job[Any]
    take: Callable[[Any], object]  # its result
    subject: object  # the workspace's, when the job was sent


@dataclass(eq=False)
class Workspace:
    owner: str
    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    last_seen: float = 0.0
    last_open: float = 0.0
    sessions: set[str] = field(default_factory=set)  # Streamlit's, of the tabs that show it
    tasks: dict[str, Task] = field(default_factory=dict)  # by kind, until their results have been taken
    files: tuple[NamedBytes, ...] = ()
    table: Table | None = None
    settings: TuneSettings = field(default_factory=TuneSettings)
    result: TuneResult | None = None
    memory: dict[str, Any] = field(default_factory=dict)  # whatever else a page wants back on its next visit
    _outcomes: dict[str, tuple[object, Any]] = field(default_factory=dict)
    _revision: int = 0

    def change(self, **fields: Any) -> None:
        """Take settings from widgets."""
        self.settings = replace(self.settings, **fields)

    def adopt(self, settings: TuneSettings) -> None:
        """Take settings from elsewhere, and make the widgets start afresh from them."""
        self.settings = settings
        self._revision += 1

    def key(self, name: str) -> str:
        """The key of a widget whose first value comes from the settings."""
        return f"{name}-{self._revision}"

    def outcome(
        self, name: str, causes: object, work: Callable[[], Value], doing: str = ""
    ) -> Value | WoaKelmError:
        """The value of `work` or its failure, worked out again only when `causes` change."""
        if name not in self._outcomes or self._outcomes[name][0] != causes:
            self._outcomes.pop(name, None)
            with st.spinner(doing) if doing else nullcontext():
                # Stored inside the spinner: a click made meanwhile ends this run as the spinner closes.
                try:
                    self._outcomes[name] = causes, work()
                except WoaKelmError as error:
                    self._outcomes[name] = causes, error.with_traceback(None)
        return cast("Value | WoaKelmError", self._outcomes[name][1])

    def cached(self, name: str, causes: object, work: Callable[[], Value], doing: str = "") -> Value:
        """Like `outcome`, but a failure is raised."""
        outcome = self.outcome(name, causes, work, doing)
        if isinstance(outcome, WoaKelmError):
            raise outcome.with_traceback(None)
        return outcome

    def forget(self, *names: str) -> None:
        """Without names, everything but what was read from a file that `memory` holds under that name."""
        for name in names or self._outcomes.keys() - self.memory.keys():
            self._outcomes.pop(name, None)

    def holds(self, source: Source, settings: TuneSettings) -> bool:
        """Whether the table is the one that these settings make of that file."""
        table, now = self.table, self.settings
        if table is None or (table.fingerprint, now.reading) != (source.fingerprint, settings.reading):
            return False
        return not table.lab or (now.target, now.timing.lab) == (settings.target, settings.timing.lab)

    @property
    def subject(self) -> object:
        """What a job would work on."""
        return self.table and self.table.fingerprint, self.settings

    @property
    def jobs(self) -> list[Job[Any]]:
        return [task.job for task in list(self.tasks.values()) if not task.job.error]

    def job(self, kind: str) -> Job[Any] | None:
        """The one that waits or runs, or has ended since the page began to be drawn."""
        task = self.tasks.get(kind)
        return task.job if task and not task.job.error else None

    def failed(self, kind: str) -> Job[Any] | None:
        """The last one, if it failed on the data and settings that are still in use."""
        task = self.tasks.get(kind)
        return task.job if task and task.job.error and task.subject == self.subject else None

    def collect(self) -> None:
        """Hand over the results of the jobs that have ended, in the order in which they were sent."""
        for kind, task in sorted(self.tasks.items(), key=lambda item: item[1].job.created):
            if task.job.running or task.job.error:
                continue
            taken = self.tasks.pop(kind, None)  # unless another tab was quicker
            if taken and task.job.result is not None:
                task.take(task.job.result)

    def clear(self) -> None:
        """Let go of the data, as the callbacks of an open tab still hold the workspace itself."""
        self.files, self.table, self.result = (), None, None
        self.tasks, self.memory, self._outcomes = {}, {}, {}


class Workspaces:
    def __init__(self, shared: bool) -> None:
        self._shared = shared
        self._all: dict[str, Workspace] = {}
        self._lock = threading.Lock()
        # A run uses every core. A second place lets one person work on while a slow demonstration plays.
        self.queue = JobQueue(workers=1 if shared else 2)

    def open(self, owner: str, wanted: str | None, or_latest: bool) -> Workspace:
        """The owner's workspace with that id; failing that, their latest or a new one."""
        with self._lock:
            own = sorted((each for each in self._all.values() if each.owner == owner), key=_recency)
            found = next((each for each in own if each.id == wanted), None)
            workspace = found or (own[-1] if own and or_latest else Workspace(owner))
            workspace.last_seen = workspace.last_open = time.monotonic()
            workspace.sessions.add(sessions.visiting())
            self._all[workspace.id] = workspace
            return workspace

    def note_use(self, name: str) -> bool:
        """False if it has been put away."""
        if workspace := self._all.get(name):
            workspace.last_seen = time.monotonic()
        return workspace is not None

    def sweep(self, now: float | None = None) -> None:
        """Free what has been abandoned. A run under way ends with its best so far, in the history."""
        with self._lock:
            uses = [_use_of(each, now or time.monotonic()) for each in self._all.values()]
            for name in housekeeping.abandoned(uses, housekeeping.memory_budget(), self._shared):
                workspace = self._all.pop(name)
                for job in workspace.jobs:
                    self.queue.stop(job)
                for session in workspace.sessions:
                    sessions.release_uploads(session)
                workspace.clear()


def _recency(workspace: Workspace) -> tuple[bool, float]:
    return bool(workspace.files or workspace.result or workspace.jobs), workspace.last_seen


def _use_of(workspace: Workspace, now: float) -> housekeeping.Use:
    was_open = bool(workspace.sessions)
    workspace.sessions = set(filter(sessions.is_connected, workspace.sessions))
    if was_open:
        workspace.last_open = now
    return housekeeping.Use(
        workspace.id,
        workspace.owner,
        idle=now - workspace.last_seen,
        closed=None if workspace.sessions else now - workspace.last_open,
        busy=any(job.running for job in workspace.jobs),
        has_work=_recency(workspace)[0],
        size=footprint([workspace, *(job.result for job in workspace.jobs)]),
    )


@st.cache_resource(show_spinner=False)
def workspaces() -> Workspaces:
    registry = Workspaces(is_shared())
    housekeeping.keep_house(registry.sweep)
    return registry


def stay_in_workspace() -> None:
    """For a fragment, whose arguments may belong to a workspace that has since been put away."""
    if not workspaces().note_use(st.session_state.workspace):
        st.rerun()


def open_workspace(or_latest: bool = False) -> Workspace:
    visitor, before = owner(), st.session_state.get("workspace")
    workspace = workspaces().open(visitor, before or st.query_params.get("w"), or_latest)
    if before and workspace.id != before:
        st.toast("This tab lay idle, so its file was put away. Finished runs are in History.")
    st.session_state.workspace = workspace.id
    if st.query_params.get("w") != workspace.id:
        st.query_params["w"] = workspace.id
    sessions.release_spent_uploads()
    workspace.collect()
    return workspace
