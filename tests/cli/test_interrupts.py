"""Ctrl-C as a terminal sends it: to the command and to all its children."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.plants import plant
from tests.processes import has_ended, started, until
from woakelm.export.tune_files import FILES

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
ENDLESS = ["--preset", "classic", "--whales", 1000, "--iterations", 5000]


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = plant(500)
    frame.assign(z=frame.y * frame.b, w=frame.y + frame.a, grade=frame.y > 11).to_csv(
        "plant.csv", index=False
    )


def workers_of(process):
    return [child for child in process.children() if "LokyProcess" in " ".join(child.cmdline())]


def both_have_begun(process, seconds):
    return sum(worker.cpu_times().user >= seconds for worker in workers_of(process)) >= 2


def interrupt(process):
    children = process.children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=30)
    until(lambda: all(map(has_ended, children)), seconds=30)
    return process.returncode, out, re.sub(r"\ATuning on .*\n", "", err)


@pytest.mark.parametrize("seconds", [0.5, 3])
def test_tune_ends_while_it_loads_or_searches(tmp_path, seconds):
    with started("woakelm", "tune", "plant.csv", "--target", "y", "--out", "out", *ENDLESS) as process:
        until(lambda: process.cpu_times().user > seconds)
        assert interrupt(process) == (130, "", "")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("seconds", [0.1, 2.5])
def test_batch_takes_its_workers_with_it(tmp_path, seconds):
    options = ["--targets", "y,z", "--out", "out", "--jobs", 2, *ENDLESS]
    with started("woakelm", "batch", "plant.csv", *options) as process:
        until(lambda: both_have_begun(process, seconds))
        assert interrupt(process) == (130, "", "")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"summary.csv", "summary.json"}


@pytest.mark.skipif(os.cpu_count() < 2, reason="one core needs no workers")
def test_vote_takes_its_workers_with_it():
    with started("woakelm", "vote", "plant.csv", "--target", "grade", "--out", "out") as process:
        until(lambda: both_have_begun(process, 0.1))
        assert interrupt(process) == (130, "", "")


def test_a_worker_that_is_just_being_born_makes_no_noise():
    script = """
import os, signal, time
from joblib import delayed
from joblib.externals.loky.backend import fork_exec
from woakelm.cli.interrupts import ending_at_once
from woakelm.workers.local import in_processes

def born_at_a_bad_time(*arguments, usual=fork_exec.fork_exec, **options):
    child = usual(*arguments, **options)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(0.3)
    return child

fork_exec.fork_exec = born_at_a_bad_time
with ending_at_once():
    list(in_processes([delayed(time.sleep)(60)] * 2, 2))
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=50)
    assert (ended.returncode, ended.stderr) == (130, b"")


def test_a_killed_batch_leaves_whole_folders_and_resumes(run, tmp_path):
    command = ["batch", "plant.csv", "--targets", "y,z,w", "--out", "out", "--preset", "classic", "--json"]
    with started("woakelm", *command, "--jobs", 2) as process:
        until(lambda: list(tmp_path.glob("out/?")))
        children = process.children()
        process.kill()
        until(lambda: all(map(has_ended, children)))
    finished = {folder.name: {path.name for path in folder.iterdir()} for folder in tmp_path.glob("out/?")}
    assert all(names == set(FILES) for names in finished.values())
    statuses = {
        name: entry["status"] for name, entry in json.loads(run(*command, "--jobs", 1).out)["targets"].items()
    }
    assert statuses == {name: "kept" if name in finished else "tuned" for name in "yzw"}


def test_files_that_are_being_written_are_finished_first(tmp_path):
    script = """
import pathlib, signal, time
from woakelm.cli.interrupts import ending_at_once
from woakelm.export.files import write_folder

class SlowDisk(pathlib.PosixPath):
    def write_bytes(self, content):
        signal.raise_signal(signal.SIGINT)
        time.sleep(0.2)
        return super().write_bytes(content)

with ending_at_once():
    write_folder(SlowDisk("out"), {"a": b"whole", "b": b"whole"})
    time.sleep(60)
"""
    assert subprocess.call([sys.executable, "-c", script]) == 130
    assert {path.name: path.read_text() for path in tmp_path.glob("out/*")} == {"a": "whole", "b": "whole"}


def test_the_start_script_waits_for_a_child_that_is_finishing(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import os, signal, time\n"
        "signal.signal(signal.SIGINT, signal.SIG_IGN)\n"
        "time.sleep(0.5); os.kill(os.getppid(), signal.SIGINT); time.sleep(0.6); raise SystemExit(7)",
        "utf-8",
    )
    script = (
        "import start, sys; start.PYTHON = sys.executable\nexit(start.hand_over('slow', folder=sys.argv[1]))"
    )
    assert subprocess.call([sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[2]) == 7
