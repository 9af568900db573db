import threading
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from pages.common.workspace import workspaces
from tests.plants import plant
from woakelm import capacity
from woakelm.data.reading import table_from_frame
from woakelm.data.table import ReadOptions
from woakelm.export.history import History
from woakelm.tuning.settings import SearchSettings
from woakelm.workflows.jobs import Job
from woakelm.workflows.settings import TuneSettings

QUICK = SearchSettings("classic", whales=5, iterations=3)


class Tab:
    """The Tune page, with a table loaded."""

    def __init__(self, frame, search=QUICK):
        self.app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=60)
        self.open("tune")
        self.workspace = workspaces().open("local", self.app.session_state.workspace, or_latest=False)
        self.workspace.clear()
        self.workspace.table = table_from_frame(frame)
        self.workspace.adopt(TuneSettings("y", search=search))
        self.app.run()

    def open(self, page):
        self.app.switch_page(f"pages/{page}.py").run()

    def button(self, label):
        return next(button for button in self.app.button if button.label == label)

    def press(self, label):
        self.button(label).click().run()

    def finish(self):
        for job in self.workspace.jobs:
            job.finished.wait()
        self.app.run()

    @property
    def words(self):
        assert not self.app.exception
        shown = (
            each.proto.body for kind in ("html", "caption", "error", "info") for each in self.app.get(kind)
        )
        return " ".join(shown).replace("\\", "")


@pytest.fixture
def tuned_tab():
    tab = Tab(plant())
    tab.press("Tune")
    tab.finish()
    return tab


def test_only_a_long_run_shows_an_estimate():
    assert "of memory" not in Tab(plant()).words
    assert (
        "Tuning on 300 rows takes about" in Tab(plant(), SearchSettings(whales=1000, iterations=5000)).words
    )


def test_a_run_that_cannot_fit_is_refused_before_it_starts(monkeypatch):
    tab = Tab(plant())
    monkeypatch.setattr(capacity, "free_memory", lambda: 0)
    tab.press("Tune")
    assert not tab.workspace.jobs
    assert "Tuning on 300 rows and 3 columns needs about" in tab.words
    assert tab.button("Tune").disabled


def test_a_large_table_is_not_prepared_again_for_another_preset():
    tab = Tab(plant(60_000))
    assert "Validation: 9,000 rows" in tab.words
    tab.app.button_group[0].set_value("auto").run()
    assert "Training: about 51,000 rows (85%)" in tab.words


def test_an_old_result_never_looks_current(tuned_tab):
    assert tuned_tab.app.success
    tuned_tab.app.button_group[0].set_value("auto").run()
    assert "have changed since the last run" in tuned_tab.words
    assert not tuned_tab.app.success
    tuned_tab.open("results")
    assert "This is an earlier run" in tuned_tab.words


def test_a_failure_goes_with_the_settings_that_caused_it(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("woakelm.export.recorded.tune", fail)
    tab = Tab(plant())
    tab.press("Tune")
    tab.finish()
    assert "ran out of memory" in tab.words
    tab.app.button_group[0].set_value("auto").run()
    assert "ran out of memory" not in tab.words


def test_a_weak_fit_is_not_shown_as_a_success():
    tab = Tab(plant(2_000, noise=3))
    tab.press("Tune")
    tab.finish()
    assert "Weak fit" in tab.app.warning[0].value


def test_a_refit_waits_its_turn_and_can_be_stopped(tuned_tab):
    before, free = tuned_tab.workspace.result, threading.Event()
    tuned_tab.open("results")
    others = [workspaces().queue.submit(Job(lambda _: free.wait(60))) for _ in "ab"]
    try:
        tuned_tab.press("Refit on all rows")
        assert "place in the queue: 1" in tuned_tab.app.get("progress")[0].proto.text
        tuned_tab.workspace.jobs[0].monitor.stop()
    finally:
        free.set()
    assert all(job.finished.wait(60) for job in others)
    tuned_tab.finish()
    assert tuned_tab.workspace.result is before

    tuned_tab.press("Refit on all rows")
    tuned_tab.finish()
    assert tuned_tab.workspace.result.predictor.kelm.fitted_rows == 300
    assert len(History("local").entries()) == 2


def test_a_run_is_not_repeated_on_another_reading_of_its_file(tuned_tab):
    tuned_tab.open("results")
    assert tuned_tab.button("Fine search")
    tuned_tab.workspace.change(reading=ReadOptions(sheet="April"))
    tuned_tab.app.run()
    assert "Fine search" not in [button.label for button in tuned_tab.app.button]


def test_reopening_a_refitted_run_does_not_make_later_runs_fit_the_test_rows(tuned_tab):
    tuned_tab.open("results")
    tuned_tab.press("Refit on all rows")
    tuned_tab.finish()
    tuned_tab.open("history")
    tuned_tab.press("Reopen the latest")
    assert tuned_tab.workspace.result.settings.refit_all
    assert not tuned_tab.workspace.settings.refit_all


def test_a_press_that_a_link_cut_short_starts_nothing_later():
    tab = Tab(plant())
    tab.app.session_state.pressed = "tune"
    tab.open("history")
    tab.open("tune")
    assert not tab.workspace.jobs
    assert tab.workspace.result is None
