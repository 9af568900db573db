"""What this machine can take on, and how to speak of it."""

from contextlib import suppress
from pathlib import Path

import psutil

from woakelm.errors import LimitError

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")  # psutil sees the host's memory, even in a container


def free_memory() -> int:
    """Bytes that this process can still take."""
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # no such file, or no limit in it
        free = min(free, int(CONTAINER_LIMIT.read_bytes()) - int(psutil.Process().memory_info().rss))
    return max(free, 0)


def check_memory(needed: float, work: str, remedy: str) -> None:
    """`work` is the subject of a sentence, and `remedy` a whole one."""
    if needed > (free := free_memory()):
        raise LimitError(f"{work} needs about {size(needed)} of memory, and {size(free)} is free. {remedy}")


def size(count: float) -> str:
    """Of so many bytes."""
    return f"{max(count, 1e7) / 1e7:.0f}0 MB" if count < 9.95e8 else f"{count / 1e9:,.1f} GB"


def about(seconds: float) -> str:
    if seconds < 95:
        return f"about {5 * max(1, round(seconds / 5))} seconds"
    return f"about {seconds / 60:.0f} minutes" if seconds < 7200 else f"about {seconds / 3600:.0f} hours"
