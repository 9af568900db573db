"""A real Dask scheduler and real workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

from tests.plants import plant
from tests.processes import free_port, started, until
from woakelm.errors import WoaKelmError
from woakelm.progress import Monitor
from woakelm.workers import cluster as module
from woakelm.workers.cluster import connected

distributed = pytest.importorskip("distributed")
TARGETS = ["y0", "y1", "y2", "y3"]


@contextmanager
def dask_cluster(folder, workers):
    """Its processes live in a folder of their own, where the tests' relative paths lead nowhere."""
    address = f"tcp://127.0.0.1:{free_port()}"
    hushed = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--host"]
    lone = [*local, "127.0.0.1", "--no-nanny", "--nthreads", 1, "--local-directory", folder]
    with ExitStack() as stack:
        scheduler = stack.enter_context(started("dask", "scheduler", *local, address, **hushed))
        staff = [
            stack.enter_context(started("dask", "worker", address, *lone, **hushed)) for _ in range(workers)
        ]
        client = stack.enter_context(distributed.Client(address, timeout=120, set_as_default=False))
        until(lambda: len(client.nthreads()) == workers)
        yield SimpleNamespace(address=address, client=client, scheduler=scheduler, workers=staff)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("cluster"), workers=2) as running:
        yield running


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = plant(150)
    targets = {name: frame.y + number * frame.b for number, name in enumerate(TARGETS)}
    frame.drop(columns="y").assign(**targets).to_csv("plant.csv", index=False)
    return "plant.csv"


def tuning_workers(client):
    """The ids of the processes that are at a task of ours."""

    def pid_if_busy(dask_worker):
        return any(task.key.startswith("_do") for task in dask_worker.state.executing) and os.getpid()

    return list(filter(None, client.run(pid_if_busy).values()))


def test_a_comparison_is_the_same_on_the_cluster(run, cluster, file):
    command = ["compare", file, "--target", "y0", "--features", "a,b", "--runs", 2, "--budget", 30, "--json"]
    here, there = (json.loads(run(*command, *more).out) for more in ([], ["--scheduler", cluster.address]))
    assert here["verdict"] == there["verdict"]
    for name, entry in here["optimizers"].items():
        assert there["optimizers"][name]["best"] == pytest.approx(entry["best"], rel=1e-9)


def test_workers_give_up_the_work_of_a_client_that_has_gone(cluster):
    def endless(_, monitor):
        while True:
            monitor.report("Still here")
            monitor.pause(0.01)

    monitor = Monitor()
    with ThreadPoolExecutor(1) as pool, connected(cluster.address) as workers:
        ending = pool.submit(list, workers.each(endless, [0], monitor))
        until(lambda: tuning_workers(cluster.client))
        monitor.stop()
        assert ending.result() == []
    until(lambda: not tuning_workers(cluster.client) and not any(cluster.client.processing().values()))


def test_a_worker_killed_in_the_middle_changes_no_model(run, cluster, file, tmp_path):
    def kill_one():
        until(lambda: list(tmp_path.glob("there/y*")))
        victim = until(lambda: tuning_workers(cluster.client))[0]
        # On Windows an environment's python.exe only launches the real one.
        ours = [each for worker in cluster.workers for each in (worker, *worker.children())]
        next(each for each in ours if each.pid == victim).kill()

    command = ["batch", file, "--targets", ",".join(TARGETS), "--json", "--out"]
    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(kill_one)
        there = run(*command, "there", "--scheduler", cluster.address)
        killing.result()
    here = run(*command, "here", "--jobs", 2)
    assert (there.code, here.code, len(cluster.client.nthreads())) == (0, 0, 1)
    assert json.loads(there.out) == json.loads(here.out)
    for target in TARGETS:
        models = {(tmp_path / place / target / "model.woakelm").read_bytes() for place in ("here", "there")}
        assert len(models) == 1


def test_a_scheduler_without_workers_and_one_that_dies(tmp_path, monkeypatch):
    with dask_cluster(tmp_path, workers=0) as empty, connected(empty.address) as workers:
        with monkeypatch.context() as patch:
            patch.setattr(module, "NO_WORKER_SECONDS", 0.2)
            with pytest.raises(WoaKelmError, match="no workers"):
                list(workers.each(max, [1], Monitor()))
        empty.scheduler.kill()
        with pytest.raises(WoaKelmError, match="went away"):
            list(workers.each(max, [1], Monitor()))


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "http://127.0.0.1:{}", "127.0.0.1:port", ""])
def test_an_address_without_a_scheduler_is_one_message(run, file, tmp_path, monkeypatch, form):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = form.format(mute.getsockname()[1])
        printed = run("batch", file, "--targets", "y0", "--out", "out", "--scheduler", address)
    assert (printed.code, printed.out, printed.err.count("\n")) == (2, "", 1)
    assert "No Dask scheduler answers" in printed.err
    assert not (tmp_path / "out").exists()


def test_a_missing_extra_is_named(run, file, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    printed = run("compare", file, "--target", "y0", "--scheduler", "tcp://127.0.0.1:1")
    assert printed.code == 2
    assert "woakelm[dask]" in printed.err
