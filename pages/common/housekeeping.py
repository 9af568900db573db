"""Which work counts as abandoned, and giving its memory back even when nobody visits."""

from __future__ import annotations

import gc
import logging
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import psutil

from pages.common import sessions

SWEEP_SECONDS = 20
IDLE_SECONDS = 8 * 3600
CLOSED_SECONDS = 30 * 60  # on a shared server
PRESSED_SECONDS = 5 * 60  # an open tab is safe this long even when memory is short
RELOAD_SECONDS = 10
MOST_CLOSED = 24
MOST_CLOSED_FOR_AN_OWNER = 6
MEMORY_SHARE = 0.25


@dataclass(frozen=True)
class Use:
    """How one workspace stands."""

    id: str
    owner: str
    idle: float  # seconds since its page was last used
    closed: float | None  # seconds since its tab was closed
    busy: bool
    has_work: bool
    size: int


def abandoned(uses: Iterable[Use], budget: float, shared: bool) -> list[str]:
    """Those past their time, and then the least missed of the rest until the limits hold."""
    kept: list[Use] = []
    spare: list[Use] = []
    freed = []
    for use in sorted(uses, key=lambda use: (use.closed is not None, not use.has_work, use.idle)):
        if _has_expired(use, shared):
            freed.append(use.id)
        else:
            (spare if _can_be_spared(use) else kept).append(use)
    for use in spare:
        if _has_room(use, kept, budget):
            kept.append(use)
        else:
            freed.append(use.id)
    return freed


def _has_expired(use: Use, shared: bool) -> bool:
    if shared and use.closed is not None and use.closed > CLOSED_SECONDS:
        return True
    return use.idle > IDLE_SECONDS and not use.busy


def _can_be_spared(use: Use) -> bool:
    return not use.busy and (
        use.idle > PRESSED_SECONDS if use.closed is None else use.closed > RELOAD_SECONDS
    )


def _has_room(use: Use, kept: list[Use], budget: float) -> bool:
    owners = [each.owner for each in kept if each.closed is not None]
    is_one_too_many = len(owners) >= MOST_CLOSED or owners.count(use.owner) >= MOST_CLOSED_FOR_AN_OWNER
    if use.closed is not None and is_one_too_many:
        return False
    # The last work stays whatever its size: it is in nobody's way.
    return not any(each.has_work for each in kept) or use.size + sum(each.size for each in kept) <= budget


def memory_budget() -> float:
    return MEMORY_SHARE * int(psutil.virtual_memory().total)


def keep_house(sweep: Callable[[], None]) -> None:
    chores = [sweep, *sessions.chores(), _give_memory_back]
    threading.Thread(target=_rounds, args=(chores,), daemon=True, name="housekeeping").start()


def _rounds(chores: list[Callable[[], None]]) -> None:
    while True:
        time.sleep(SWEEP_SECONDS)
        for chore in chores:
            try:
                chore()
            except Exception:
                logging.getLogger(__name__).exception("Abandoned work could not be freed")


def _give_memory_back() -> None:
    import pyarrow as pa  # not before the first page is drawn

    gc.collect()  # Streamlit's own collection after each run is switched off
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):  # the second trims the C heap
        pool.release_unused()
