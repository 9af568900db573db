"""Sharing the work on a long table among the cores. Arrow and NumPy work outside Python's lock."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")

LONG = 50_000  # rows


def for_each(work: Callable[[Item], Result], items: Sequence[Item], is_long: bool) -> list[Result]:
    if not is_long:
        return list(map(work, items))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, items))
