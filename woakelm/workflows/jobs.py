"""Long work in the background, a few jobs at a time."""

from __future__ import annotations

import gc
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Generic, TypeVar

from woakelm.errors import OUT_OF_MEMORY, LimitError, WoaKelmError
from woakelm.progress import Monitor, Progress, Trace
from woakelm.serving import LOCAL_OWNER

Outcome = TypeVar("Outcome")

MOST_WAITING = 20
MOST_FOR_A_VISITOR = 3  # running or waiting
# How long a run may keep another visitor waiting: for the sake of its pace, and at all.
PACED_SECONDS = 10
TURN_SECONDS = 30 * 60


def explained(error: Exception) -> str:
    """What to tell the user of work that failed. A fault of ours is logged as well."""
    if isinstance(error, WoaKelmError):
        return str(error)
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    if isinstance(error, BrokenProcessPool):
        return "A worker process was ended, most likely for want of memory. Use fewer rows or inputs."
    logging.getLogger(__name__).error("A run failed", exc_info=error)
    return f"An unexpected fault ({type(error).__name__}) ended the run. The log has the details."


class Job(Generic[Outcome]):
    """One piece of work, safe to look at from any thread. It ends with a `result` or an `error`."""

    def __init__(self, work: Callable[[Monitor], Outcome], pace: float = 0.0) -> None:
        self._work: Callable[[Monitor], Outcome] | None = work
        self.pace = pace  # least seconds for an iteration; may be changed during the run
        self.owner = LOCAL_OWNER
        self.awaited_since: float | None = None  # by another visitor; the queue keeps it up to date
        self.monitor = Monitor(self._advance)
        self.progress = Progress("Starting", 0.0)
        self.trace: Trace | None = None
        self.result: Outcome | None = None
        self.error: str | None = None
        self.finished = threading.Event()
        self.created = self._started = self._last_report = time.monotonic()

    @property
    def running(self) -> bool:
        return not self.finished.is_set()

    @property
    def hurried(self) -> bool:
        """Whether it has given up its pace for those who wait."""
        since = self.awaited_since
        return bool(self.pace) and since is not None and time.monotonic() - since > PACED_SECONDS

    def run(self) -> None:
        self._started = time.monotonic()
        try:
            if self._work:
                self.result = self._work(self.monitor)
        except Exception as error:
            self.error = explained(error)
        finally:
            self.close()

    def close(self) -> None:
        self._work = None  # lets go of the data
        self.finished.set()

    def _advance(self, progress: Progress) -> None:
        self.progress, since = progress, self.awaited_since
        if since is not None and time.monotonic() - max(since, self._started) > TURN_SECONDS:
            self.monitor.stop()
        if progress.trace is not None:
            self.trace = progress.trace
            if self.pace and not self.hurried:
                self.monitor.pause(self._last_report + self.pace - time.monotonic())
        self._last_report = time.monotonic()


class JobQueue:
    """Jobs wait their turn rather than fight for the cores."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._running: list[Job[Any]] = []
        self._waiting: deque[Job[Any]] = deque()
        self._lock = threading.Lock()

    def submit(self, job: Job[Outcome]) -> Job[Outcome]:
        with self._lock:
            own = sum(each.owner == job.owner and each.running for each in (*self._running, *self._waiting))
            if job.owner != LOCAL_OWNER and own >= MOST_FOR_A_VISITOR:
                raise LimitError(f"You have {own} runs under way or waiting. Let one end, or stop it.")
            if len(self._waiting) >= MOST_WAITING:
                raise LimitError(f"{MOST_WAITING} runs are already waiting. Try again in a few minutes.")
            self._waiting.append(job)
            self._move_on()
        return job

    def place(self, job: Job[Any]) -> int:
        """1 for the next to start; 0 for a job that is not waiting."""
        with self._lock:
            return self._waiting.index(job) + 1 if job in self._waiting else 0

    def stop(self, job: Job[Any]) -> None:
        """A running job ends with its best so far, and a waiting one with nothing."""
        job.monitor.stop()
        with self._lock:
            if job in self._waiting:
                self._waiting.remove(job)
                job.close()
                self._move_on()

    def _move_on(self) -> None:
        """With the lock held, after every change."""
        while self._waiting and len(self._running) < self._workers:
            self._running.append(job := self._waiting.popleft())
            threading.Thread(target=self._serve, args=(job,), daemon=True).start()
        for job in self._running:
            others = (each.created for each in self._waiting if each.owner != job.owner)
            job.awaited_since = next(others, None)

    def _serve(self, job: Job[Any]) -> None:
        try:
            job.run()
            gc.collect()  # an objective's kernel matrices hang in reference cycles
        finally:
            with self._lock:
                self._running.remove(job)
                self._move_on()
