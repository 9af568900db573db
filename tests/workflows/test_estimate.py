import tracemalloc

import pytest

from tests.plants import plant, tuned
from woakelm import capacity
from woakelm.errors import LimitError
from woakelm.progress import Monitor
from woakelm.tuning.settings import SearchSettings
from woakelm.workflows import estimate
from woakelm.workflows.estimate import estimate_for
from woakelm.workflows.settings import TuneSettings


def test_a_job_that_cannot_fit_is_refused_before_it_searches(monkeypatch):
    monkeypatch.setattr(capacity, "free_memory", lambda: 30e6)
    stages = []
    with pytest.raises(LimitError, match=r"300 rows and 3 columns needs about \d+ MB .* 30 MB is free"):
        tuned(plant(), monitor=Monitor(lambda progress: stages.append(progress.stage)))
    assert stages == ["Preparing the rows"]


def test_only_a_long_run_is_announced(monkeypatch):
    told = []
    tuned(plant(), monitor=Monitor(on_words=told.append))
    assert told == []
    monkeypatch.setattr(estimate, "LONG_SECONDS", 0)
    tuned(plant(), monitor=Monitor(on_words=told.append))
    assert told[0].startswith("Tuning on 300 rows takes about 5 seconds and")


def test_a_million_rows_take_minutes_and_fit_a_laptop():
    cost = estimate_for(1_000_000, 20, TuneSettings())
    assert 30 < cost.seconds < 900
    assert 1e9 < cost.bytes < 4e9


def test_a_small_table_needs_little_memory_on_many_cores(monkeypatch):
    monkeypatch.setattr(estimate, "thread_count", lambda: 8)
    assert estimate_for(200, 3, TuneSettings()).bytes < 1e8


def test_the_memory_estimate_covers_what_a_run_allocates():
    frame = plant(6000)
    tracemalloc.start()
    tuned(frame, whales=3, iterations=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < estimate_for(6000, 3, TuneSettings(search=SearchSettings("classic"))).bytes < 4 * peak


@pytest.mark.parametrize(("limit", "is_bound"), [(b"1000\n", True), (b"max\n", False)])
def test_a_container_has_only_its_own_memory(limit, is_bound, tmp_path, monkeypatch):
    (path := tmp_path / "memory.max").write_bytes(limit)
    monkeypatch.setattr(capacity, "CONTAINER_LIMIT", path)
    assert (capacity.free_memory() == 0) is is_bound
