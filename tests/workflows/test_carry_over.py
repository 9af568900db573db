import numpy as np
import pandas as pd
import pytest

from woakelm.data.cleaning import CleaningSettings
from woakelm.data.reading import table_from_frame
from woakelm.data.timing.settings import TimeSettings
from woakelm.tuning.settings import SearchSettings
from woakelm.workflows.carry_over import carried_over, fresh_start, with_inputs, with_target
from woakelm.workflows.settings import TuneSettings

CHOSEN = TuneSettings(
    "purity",
    ("flow", "level"),
    cleaning=CleaningSettings(no_negatives=("flow", "level")),
    timing=TimeSettings(max_lag=6, delays={"flow": 2, "level": 3}),
)


def table(*numbers, **others):
    values = np.random.default_rng(0).normal(size=(len(numbers), 40))
    return table_from_frame(pd.DataFrame(dict(zip(numbers, values, strict=True)) | others))


def test_the_next_export_keeps_the_choices_that_suit_it():
    settings = carried_over(table("flow", "Purity"), None, CHOSEN, TuneSettings(refit_all=True))
    assert (settings.target, settings.features, settings.refit_all) == ("Purity", ("flow",), True)
    assert (settings.cleaning.no_negatives, settings.timing.delays) == (("flow",), {"flow": 2})


def test_the_target_may_be_in_the_lab_file():
    assert carried_over(table("flow", "level"), None, CHOSEN, CHOSEN) is None
    assert carried_over(table("flow", "level"), table("purity", "pH"), CHOSEN, CHOSEN) == CHOSEN


@pytest.mark.parametrize(("last", "target"), [("Fault", "Fault"), ("class", "class"), ("Shift", "level")])
def test_another_plant_starts_afresh(last, target):
    assert fresh_start(table("flow", "level", **{last: ["A", "B"] * 20}), CHOSEN) == TuneSettings(target)


def test_a_file_that_ends_with_its_clock_has_the_target_first():
    times = pd.date_range("2024-03-13", periods=40, freq="3h")
    assert fresh_start(table("load", "wind", time=times, minute=times.hour * 60), CHOSEN).target == "load"
    assert fresh_start(table("load", "wind", time=times), CHOSEN).target == "wind"


def test_a_lone_series_is_forecast():
    series = table("load", time=pd.date_range("2024-03-13", periods=40, freq="h"))
    assert fresh_start(series, CHOSEN).timing == TimeSettings(horizon=1)


def test_delays_go_with_their_target_and_their_input():
    assert with_inputs(CHOSEN, ("level",)).timing.delays == {"level": 3}
    swapped = with_target(CHOSEN, "flow")
    assert (swapped.features, swapped.timing) == (("level",), TimeSettings(max_lag=6))


def test_bounds_that_were_narrowed_for_one_plant_do_not_follow_to_another():
    narrowed = TuneSettings(search=SearchSettings(whales=9, log_c=(1, 2), log_sigma=(0, 1)))
    assert fresh_start(table("flow", "level"), narrowed).search == SearchSettings(whales=9)
