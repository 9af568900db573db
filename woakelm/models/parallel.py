"""Threads over blocks of work. BLAS keeps to one thread, so results do not depend on the number of cores."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")
Report = Callable[[float], None]  # takes the share done; it may raise to abandon the work

MOST_THREADS = 8  # each holds a few kernel matrices

_lock = threading.Lock()
_limit = ExitStack()
_holders = 0


@cache
def _libraries() -> ThreadpoolController:
    import_module("scipy.linalg")  # it brings a BLAS of its own, which must be there to be found
    return ThreadpoolController()


def thread_count() -> int:
    from joblib import cpu_count

    return min(MOST_THREADS, int(cpu_count()))


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The limit is the whole process's, so the first run to come sets it and the last to leave lifts it."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_libraries().limit(limits=1))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


def blocks(count: int, size: int) -> list[slice]:
    """Slices of `size` items, or of one at least, that cover `count` items."""
    size = max(1, size)
    return [slice(start, start + size) for start in range(0, count, size)]


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], report: Report | None = None
) -> list[Result]:
    """Results in the order of the items. `report` is called on the caller's thread."""
    threads = min(len(items), thread_count()) if len(items) > 1 else 1
    results: list[Result] = []
    with single_threaded_blas(), ExitStack() as stack:
        pool = ThreadPoolExecutor(threads)
        stack.callback(pool.shutdown, cancel_futures=True)
        for result in pool.map(work, items) if threads > 1 else map(work, items):
            results.append(result)
            if report:
                report(len(results) / len(items))
    return results
