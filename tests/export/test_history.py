import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from tests.plants import plant, tuned
from woakelm.data.reading import table_from_frame
from woakelm.errors import StorageError
from woakelm.export.history import History, home
from woakelm.export.recorded import recorded, tune_and_record
from woakelm.progress import Monitor

WRITE_FOREVER = """
from woakelm.export.history import History
result = History().open(1)
while True:
    print(History().record(result), flush=True)
"""


@pytest.fixture(scope="module")
def result():
    return tuned(plant())


def test_a_run_is_recorded_reopened_named_and_deleted(preset):
    history, result = History(), tuned(plant(), preset)
    run = history.record(result)
    history.rename(run, "x'; DROP TABLE runs; --")
    assert [entry.name for entry in history.entries()] == ["x'; DROP TABLE runs; --"]
    assert history.open(run).summary() == result.summary()
    assert history.open(run).predictions().equals(result.predictions())
    history.delete(run)
    assert history.entries() == []


def test_owners_are_kept_apart(result):
    own, other = History("one"), History("another")
    run = own.record(result)
    other.rename(run, "taken")
    other.delete(run)
    assert other.entries() == []
    with pytest.raises(StorageError):
        other.open(run)
    assert [entry.name for entry in own.entries()] == ["y from table"]


def test_two_writers_killed_midway_lose_no_finished_run(result):
    History().record(result)
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITE_FOREVER], stdout=subprocess.PIPE) for _ in range(2)
    ]
    try:
        finished = [int(writer.stdout.readline()) for writer in writers for _ in range(5)]
    finally:
        for writer in writers:
            writer.kill()
            writer.communicate()
    listed = [entry.id for entry in History().entries()]
    assert len(set(finished) & set(listed)) == 10
    assert History().open(listed[0]).summary() == result.summary()


def test_a_newer_history_is_left_alone_and_the_run_is_not_lost(result):
    History().record(result)
    with closing(sqlite3.connect(home() / "history.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "newer WOA-KELM" in recorded(result, History()).diagnosis.caveats[-1]


def test_an_entry_knows_its_size_and_gives_it_back(result):
    run, path = History().record(result), home() / "history.sqlite"
    full, taken = path.stat().st_size, History().entries()[0].bytes
    History().delete(run)
    assert result.X.nbytes < taken == pytest.approx(full - path.stat().st_size, abs=8192)


def test_a_run_too_large_for_the_history_is_not_lost(result, monkeypatch):
    monkeypatch.setattr("woakelm.export.history.MOST_RUN_BYTES", 1_000)
    assert "at most 1 GB" in recorded(result, History()).diagnosis.caveats[-1]
    assert History().entries() == []


def test_a_warm_start_draws_on_similar_runs_only(result):
    History().record(result)
    settings = replace(result.settings, warm_start=True)
    warm = tune_and_record(table_from_frame(plant(seed=1)), settings, History(), Monitor())
    assert warm.warm_starts == (tuple(result.trace.leaders[-1]),)
    np.testing.assert_allclose(warm.trace.positions[0, 0], result.trace.leaders[-1])
    other = table_from_frame(plant().rename(columns={"a": "c", "b": "d"}))
    assert tune_and_record(other, settings, History(), Monitor()).warm_starts == ()
