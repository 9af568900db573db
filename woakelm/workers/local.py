"""Processes on this machine, through joblib. They leave Ctrl-C to their parent, and end when it does."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from typing import Any

import psutil
from joblib import Parallel, cpu_count, delayed

from woakelm.capacity import free_memory
from woakelm.progress import Monitor
from woakelm.shield import SHIELD
from woakelm.workers.base import Item, Lost, Result

MOST_WORKERS = 60  # Windows can wait for no more


@dataclass(frozen=True)
class LocalWorkers:
    count: int

    @classmethod
    def within_memory(cls, bytes_each: float, wanted: int | None = None) -> "LocalWorkers":
        """As many as are wanted, or one a core, but no more than the free memory holds."""
        return cls(max(1, min(wanted or cpu_count(), int(free_memory() / bytes_each), MOST_WORKERS)))

    def each(
        self, work: Callable[[Item, Monitor], Result], items: Sequence[Item], monitor: Monitor
    ) -> Iterator[tuple[int, Result | Lost]]:
        calls = {place: delayed(_placed)(place, work, item) for place, item in enumerate(items)}
        count = max(1, min(self.count, len(items)))
        with suppress(BrokenProcessPool):
            for place, result in in_processes(list(calls.values()), count, ordered=False):
                del calls[place]
                yield place, result
        # One death breaks the whole pool. Alone in it, each item shows whether it was the cause.
        for place, call in calls.items():
            try:
                yield from in_processes([call], count)
            except BrokenProcessPool:
                yield place, Lost()


def in_processes(calls: Iterable[Any], count: int, ordered: bool = True) -> Iterator[Any]:
    """The results of joblib's `delayed` calls. With a count of 1 they are made in this process."""
    # After Ctrl-C, Python's helper tidies up behind the pool, and would grumble about it.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    pool = Parallel(
        count,
        return_as="generator" if ordered else "generator_unordered",
        batch_size=1,
        max_nbytes=None,
        initializer=_settle_in,
        initargs=(os.getpid(), max(1, cpu_count() // count)),
    )
    with SHIELD, _children_born_deaf():  # a child whose parent left before its orders would complain
        results: Iterator[Any] = pool(calls)
    return results


def _placed(place: int, work: Callable[[Item, Monitor], Result], item: Item) -> tuple[int, Result]:
    return place, work(item, Monitor())


@contextmanager
def _children_born_deaf() -> Iterator[None]:
    """A process inherits its parent's deafness to Ctrl-C, which then cannot break its start-up."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        resource_tracker.ensure_running()  # starting it lets signals through again
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _settle_in(parent: int, cores: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["LOKY_MAX_CPU_COUNT"] = str(cores)  # its share, for the threads that it starts
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.status() != psutil.STATUS_ZOMBIE:
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
    os._exit(1)
