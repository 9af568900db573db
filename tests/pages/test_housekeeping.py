import time
import weakref
from dataclasses import replace
from unittest.mock import create_autospec

import numpy as np
import pytest
from streamlit.runtime import Runtime
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from pages.common import housekeeping, sessions
from pages.common.housekeeping import Use, abandoned
from pages.common.workspace import Task, Workspaces
from tests.plants import plant, tuned
from tests.processes import until
from woakelm.workflows.footprint import footprint
from woakelm.workflows.jobs import Job

HOUR = 3600


def use(name, **facts):
    return replace(Use(name, name, idle=0, closed=None, busy=False, has_work=True, size=1), **facts)


@pytest.mark.parametrize(
    ("facts", "when_shared", "when_local"),
    [
        ({"idle": 7 * HOUR}, False, False),
        ({"idle": 9 * HOUR}, True, True),
        ({"idle": 9 * HOUR, "busy": True}, False, False),
        ({"idle": HOUR, "closed": 600}, False, False),
        ({"idle": HOUR, "closed": HOUR, "busy": True}, True, False),
    ],
)
def test_work_is_freed_after_its_time(facts, when_shared, when_local):
    freed = [bool(abandoned([use("a", **facts)], 100, shared)) for shared in (True, False)]
    assert freed == [when_shared, when_local]


def test_closed_and_then_idle_tabs_give_way_when_memory_is_short():
    uses = [
        use("closed", idle=60, closed=60),
        use("idle", idle=HOUR),
        use("reloading", closed=1),
        use("running", idle=HOUR, busy=True),
        use("working"),
    ]
    assert [abandoned(uses, budget, True) for budget in (5, 4, 0)] == [[], ["closed"], ["idle", "closed"]]
    assert abandoned([use("alone", idle=HOUR, size=9), use("empty", has_work=False)], 5, False) == []


def test_closed_tabs_do_not_pile_up():
    crowd = [use(str(age), idle=age, closed=age) for age in range(100, 130)]
    assert abandoned(crowd, 100, True) == [str(age) for age in range(124, 130)]
    assert len(abandoned([replace(each, owner="one") for each in crowd], 100, True)) == 24


def test_an_abandoned_tab_loses_its_upload_and_its_runs():
    registry = Workspaces(shared=True)
    workspace = registry.open("visitor", None, or_latest=False)
    workspace.memory["upload"] = np.zeros(9)
    upload = weakref.ref(workspace.memory["upload"])
    running, waiting = (registry.queue.submit(Job(lambda monitor: monitor.pause(60))) for _ in "ab")
    workspace.tasks = {"a": Task(running, print, None), "b": Task(waiting, print, None)}
    registry.sweep()
    assert (running.running, registry.queue.place(waiting)) == (True, 1)
    registry.sweep(time.monotonic() + HOUR)
    until(lambda: not running.running and not waiting.running)
    assert upload() is None
    assert registry.open("visitor", workspace.id, or_latest=True) is not workspace


def test_the_sweep_needs_no_visitor(monkeypatch):
    monkeypatch.setattr(housekeeping, "SWEEP_SECONDS", 0.01)
    rounds = []

    def sweep():
        rounds.append(True)
        if len(rounds) == 2:
            monkeypatch.setattr(housekeeping, "SWEEP_SECONDS", 1e6)

    housekeeping.keep_house(sweep)
    until(lambda: len(rounds) == 2)


def test_other_visitors_pages_cannot_take_a_download_away():
    media = MediaFileManager(storage := MemoryMediaFileStorage("/media"))
    clear = sessions.take_over_clearing(media)
    name = media.execute_deferred(media.add_deferred(lambda: b"model", None, "button")).rpartition("/")[2]
    for step in [media.remove_orphaned_files] * 9 + [clear]:
        step()
    assert storage.get_file(name).content == b"model"
    clear()
    assert not storage.get_stats()


def test_the_footprint_counts_each_thing_once():
    array, frame = np.zeros(100_000), plant(10_000)
    assert footprint({"a": (array, array), "b": [frame, b"x" * 80_000]}) == pytest.approx(1_200_000, rel=0.01)
    result = tuned(plant(100))
    assert footprint(result) > result.X.nbytes + result.trace.positions.nbytes


def test_a_closed_session_is_ended_once_it_is_too_late_to_resume(monkeypatch):
    server = create_autospec(Runtime, instance=True)
    server.is_active_session.side_effect = "open".__eq__
    monkeypatch.setattr(Runtime, "_instance", server)
    now = time.monotonic()
    monkeypatch.setattr(sessions, "_last_connected", {"open": now - HOUR, "blip": now, "closed": now - HOUR})
    for _ in range(2):
        sessions.end_closed_sessions()
    server.clear_user_info_for_session.assert_called_once_with("closed")
