"""Ctrl-C ends the process at once: it waits for no calculation or thread, only for a file being written."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from woakelm.shield import SHIELD

if sys.platform == "win32":
    ENDING = (signal.SIGINT, signal.SIGBREAK)
else:
    ENDING = (signal.SIGINT, signal.SIGTERM)
SHIELD_SECONDS = 30


@contextmanager
def ending_at_once(code: int | None = None) -> Iterator[None]:
    """Python's own handlers wait until the main thread is free, so another thread listens for the signal."""
    ear, bell = socket.socketpair()
    bell.setblocking(False)
    threading.Thread(target=_listen, args=(ear, code), daemon=True).start()
    usual_bell = signal.set_wakeup_fd(bell.fileno())
    usual = {number: signal.signal(number, lambda *_: None) for number in ENDING}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(usual_bell)
        bell.close()


@contextmanager
def on_first_interrupt(act: Callable[[], None]) -> Iterator[None]:
    """For work that can stop and keep what it has. A second Ctrl-C ends the process."""

    def restore() -> None:
        signal.set_wakeup_fd(bell)
        for number, handler in usual.items():
            signal.signal(number, handler)

    def hear(number: int, _: object) -> None:
        restore()
        if number == signal.SIGINT:
            act()
        else:
            leave(128 + number)

    usual = {number: signal.signal(number, hear) for number in ENDING}
    bell = signal.set_wakeup_fd(-1)
    try:
        yield
    finally:
        restore()


def leave(code: int) -> NoReturn:
    """Worker processes follow by themselves, and SQLite undoes an unfinished entry of the history."""
    SHIELD.acquire(timeout=SHIELD_SECONDS)
    with suppress(OSError, ValueError):
        if (
            sys.__stderr__ and sys.__stderr__.isatty()
        ):  # a progress bar hides the cursor, and wraps sys.stderr
            from rich.console import Console

            console = Console(file=sys.__stderr__)
            console.show_cursor()
            console.line()
    os._exit(code)


def _listen(ear: socket.socket, code: int | None) -> None:
    with ear:
        while heard := ear.recv(1):
            if heard[0] in ENDING:
                leave(128 + heard[0] if code is None else code)
