"""The workers of a Dask cluster. Data and results travel through it, so no files need be shared."""

from __future__ import annotations

import asyncio
import logging
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import cloudpickle

from woakelm import __version__
from woakelm.errors import SettingsError, WoaKelmError
from woakelm.progress import Monitor, Progress
from woakelm.workers.base import Item, Lost, Result

if TYPE_CHECKING:
    from distributed import Client, Future

CONNECT_SECONDS = 4
NO_WORKER_SECONDS = 30
FETCH_SECONDS = 600
POLL_SECONDS = 0.1


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise SettingsError(
            '--scheduler needs the extra woakelm[dask]. In the checkout, run: pip install ".[dask]"'
        ) from None
    with warnings.catch_warnings():
        # What matters of Dask's own log and warnings reaches the user as an error of ours.
        logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", module="distributed")
        try:
            asyncio.run(asyncio.wait_for(_greet(address), CONNECT_SECONDS))
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # a wrong address fails in many ways
            raise SettingsError(
                f"No Dask scheduler answers at '{address}' ({_gist(error)}). Give the address that "
                "`dask scheduler` printed, such as tcp://server:8786, or leave out --scheduler."
            ) from None
        with client:
            yield Cluster(client, address)


async def _greet(address: str) -> None:
    """Dask's own timeout does not cover a port that accepts the call and then says nothing."""
    from distributed import Security
    from distributed.comm.core import connect

    line = await connect(address, CONNECT_SECONDS, **Security().get_connection_args("client"))
    await line.close()


@dataclass(frozen=True)
class Cluster:
    client: Client
    address: str

    def each(
        self, work: Callable[[Item, Monitor], Result], items: Sequence[Item], monitor: Monitor
    ) -> Iterator[tuple[int, Result | Lost]]:
        try:
            # Sent once, as a task: unlike scattered data, that outlives the worker that holds it.
            parcel = self.client.submit(bytes, cloudpickle.dumps(work), pure=False)
            pending = {
                place: self.client.submit(
                    _do, parcel, cloudpickle.dumps(item), __version__, pure=False, priority=-place
                )
                for place, item in enumerate(items)
            }
            while pending and (ended := self._await_some(pending, monitor)):
                for place in ended:
                    yield place, _outcome(pending.pop(place))
        except WoaKelmError:
            raise
        except (CancelledError, OSError):
            raise WoaKelmError(
                f"The Dask scheduler at {self.address} went away. Start it again, and repeat the command."
            ) from None
        except Exception as error:
            raise WoaKelmError(
                f"The cluster at {self.address} could not do the work ({_gist(error)}). Install the same "
                "versions of Python, WOA-KELM and Dask on the scheduler and on every worker."
            ) from None

    def _await_some(self, pending: dict[int, Future[Any]], monitor: Monitor) -> list[int]:
        """The places of those that have ended; none after a request to stop."""
        staffed = time.monotonic()
        while not monitor.stopped:
            if ended := [place for place, future in pending.items() if future.done()]:
                return ended
            if self.client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > NO_WORKER_SECONDS:
                raise WoaKelmError(
                    f"The Dask scheduler has had no workers for {NO_WORKER_SECONDS} seconds. Start some with "
                    f"`dask worker {self.address}`, and repeat the command."
                )
            monitor.pause(POLL_SECONDS)
        return []


def _outcome(future: Future[Result]) -> Result | Lost:
    from distributed import KilledWorker

    try:
        return future.result(FETCH_SECONDS)
    except KilledWorker:
        return Lost()


def _do(work: bytes, item: bytes, client_version: str) -> Any:
    """On a worker. Each task unpickles its own copy, so tasks in one process share nothing."""
    from distributed import Reschedule, get_worker

    if client_version != __version__:
        raise WoaKelmError(
            f"A worker has WOA-KELM {__version__}, not {client_version}. Install the same everywhere."
        )
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def leave_if_unwanted(_: Progress) -> None:
        """Dask cannot end a thread, so a task whose client has gone would keep its core to the end."""
        if task.state == "cancelled":
            raise _Unwanted

    try:
        return cloudpickle.loads(work)(cloudpickle.loads(item), Monitor(leave_if_unwanted))
    except _Unwanted:
        raise Reschedule from None


class _Unwanted(BaseException):
    """No failure of the work, so nothing that reports failures may catch it."""


def _gist(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
