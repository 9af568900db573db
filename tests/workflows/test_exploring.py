import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import median_filter

from woakelm.data.cleaning import CleaningSettings, Period, RowRange
from woakelm.data.reading import table_from_frame
from woakelm.data.survey import SPIKE_SIZE, survey
from woakelm.workflows import exploring
from woakelm.workflows.searching import dataset_for
from woakelm.workflows.settings import TuneSettings


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    flow, level, noise = random.normal(50, 5, (3, 300))
    times = pd.date_range("2024-03-13", periods=300, freq="h", tz="+02:00")
    return pd.DataFrame({"flow": flow, "fixed": 1.0, "level": level, "y": noise - 3 * level, "time": times})


def prepared(frame):
    table = table_from_frame(frame)
    return table, dataset_for(table, TuneSettings("y"))


def test_the_time_and_the_target_come_first(frame):
    table, dataset = prepared(frame)
    assert list(exploring.column_roles(table, "y", dataset).items()) == [
        *[("time", "time"), ("y", "target"), ("flow", "input"), ("fixed", "not used"), ("level", "input")]
    ]


def test_the_ends_of_a_table_show_the_plants_clock(frame):
    table = table_from_frame(frame)
    rows = exploring.some_rows(table, exploring.end_rows(table, 2), ["time", "y"])
    assert rows.index.tolist() == [1, 2, 299, 300]
    assert rows.iloc[0].tolist() == [pd.Timestamp("2024-03-13"), frame.y[0]]
    assert exploring.end_rows(table_from_frame(frame[:3]), 2).tolist() == [0, 1, 2]


def test_correlations_start_with_the_target_and_its_closest_input(frame):
    found = exploring.correlations(prepared(frame)[1], most=5)
    pd.testing.assert_frame_equal(
        found, frame[["y", "level", "flow"]].corr(), check_index_type=False, check_column_type=False
    )
    assert exploring.correlations(prepared(frame)[1], most=1).index.tolist() == ["y", "level"]


def test_spikes_are_those_far_from_a_running_median(frame):
    frame["flow"] += 400 * (np.random.default_rng(1).random(300) < 0.08) + 300 * (frame.index > 150)
    frame.loc[[0, 299], "flow"] = 2_000
    flow = frame.flow.to_numpy()
    leap = SPIKE_SIZE * np.quantile(np.abs(np.diff(flow)), 0.75)
    table, dataset = prepared(frame)
    roles = exploring.column_roles(table, "y", dataset)
    columns = exploring.quality_table(table, survey(table, CleaningSettings(), dataset), roles).set_index(
        "Column"
    )
    assert columns.Spikes["flow"] == (np.abs(flow - median_filter(flow, 5, mode="mirror")) > leap).sum() > 10
    assert columns.Remarks["fixed"].startswith("constant")


def test_a_drag_covers_times_or_whole_rows(frame):
    timed, counted = table_from_frame(frame), table_from_frame(frame.drop(columns="time"))
    assert exploring.stretch_between(timed, ["2024-03-15 01:02:03.7", "2024-03-14"]) == Period(
        "2024-03-14 00:00:00", "2024-03-15 01:02:04"
    )
    assert exploring.stretch_between(counted, [400.2, 7.5]) == RowRange(8, 300, counted.fingerprint)
    assert exploring.stretch_between(counted, [7.2, 7.9]) is None
