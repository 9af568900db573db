from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from benchmarks import plant
from benchmarks.soft_sensors import simulated_plant
from tests.timed_plants import DELAYS, as_table, lagged, late_plant, load_plant, settings_for, timed, wander
from woakelm.data.cleaning import CleaningSettings, Period
from woakelm.data.dataset import Part
from woakelm.data.timing.clock import SECOND, Clock, duration
from woakelm.data.timing.settings import TimeSettings
from woakelm.data.timing.taps import History, Tap
from woakelm.errors import DataError, SettingsError
from woakelm.workflows.searching import dataset_for


def delays(frame, **timing):
    return lagged(frame, **timing).preparation.lags.delays


def column(data, name):
    """By row of the table."""
    return pd.Series(data.X[:, data.preparation.columns.index(name)], data.table_rows)


@pytest.mark.parametrize("memory", [0.0, 0.9])
def test_a_straight_and_a_u_shaped_effect_are_both_timed(memory):
    data = lagged(late_plant(memory=memory), max_lag=15)
    assert data.preparation.lags.delays == {**DELAYS, "idle": 0}
    assert data.preparation.features == ("a", "b", "idle")
    assert {name: profile.is_clear for name, profile in data.profiles.items()} == {
        "a": True,
        "b": True,
        "idle": False,
    }
    assert data.profiles["b"].delays[data.profiles["b"].shares.argmax()] == 7


def test_nine_in_ten_dead_times_are_found_on_drifting_plants_with_related_inputs():
    hits = []
    for seed in range(100, 106):
        frame, true = simulated_plant(seed)
        found = delays(frame, max_lag=30)
        hits += [abs(found.get(f"x{at}", 99) - delay) <= 1 for at, delay in enumerate(true)]
    assert np.mean(hits) >= 0.9


def test_inputs_that_act_only_as_a_product():
    frame = late_plant(1_000)
    found = delays(frame.assign(y=frame.a.shift(4) * frame.b.shift(9) + 0.01 * frame.y), max_lag=12)
    assert (found["a"], found["b"]) == (4, 9)


def test_a_first_order_lag_is_told_from_its_dead_time():
    frame = late_plant(800)
    frame["y"] = lfilter([1], [1, -np.exp(-1 / 4)], frame.a.shift(5, fill_value=0)) + 0.02 * frame.y
    tap = lagged(frame, max_lag=25).preparation.lags.inputs[0].taps[0]
    assert (tap.delay, tap.decay) == (5, 4)


def test_a_long_delay_and_a_delayed_label():
    frame = late_plant(2_000).assign(mode=np.random.default_rng(1).choice(["A", "B", "C"], 2_000))
    frame["y"] = frame.a.shift(171) ** 2 + (frame["mode"].shift(20) == "B") + 0.02 * frame.idle
    found = delays(frame, max_lag=240)
    assert (found["a"], found["mode"]) == (171, 20)


def test_the_engineer_may_overrule_a_delay():
    assert delays(late_plant(), max_lag=12, delays={"A": 5}) == {"a": 5, "b": 7, "idle": 0}
    assert delays(late_plant(), delays=DELAYS) == {**DELAYS, "idle": 0}


def test_test_rows_have_no_say():
    frame, options = late_plant(), {"max_lag": 12, "target_delay": 2}
    data = lagged(frame, **options)
    later = data.table_rows[data.parts == Part.TEST][0]
    frame.loc[later:, ["a", "b", "y"]] = np.random.default_rng(0).normal(size=(len(frame) - later, 3))
    assert lagged(frame, **options).preparation.lags == data.preparation.lags


@pytest.mark.parametrize("form", ["newest first", "shuffled", "jittered", "zoned", "no times"])
def test_the_form_of_the_times_changes_nothing(form):
    frame, rng = late_plant(), np.random.default_rng(0)
    forms = {
        "newest first": frame[::-1],
        "shuffled": frame.sample(frac=1, random_state=0),
        "jittered": frame.assign(time=frame.time + pd.to_timedelta(rng.integers(-30, 30, len(frame)), "s")),
        "zoned": frame.assign(
            time=(frame.time + pd.Timedelta(days=26)).dt.tz_localize("UTC").dt.tz_convert("CET")
        ),
        "no times": frame.drop(columns="time"),
    }
    assert np.array_equal(lagged(forms[form], max_lag=12).X, lagged(frame, max_lag=12).X)


def test_lags_follow_time_and_stop_at_a_gap():
    whole = late_plant()
    frame = whole.drop([100, *range(200, 205)])
    data = lagged(frame, max_lag=12)
    b = column(data, "b [t-7]").rename(dict(enumerate(frame.index)))
    assert b.to_numpy() == pytest.approx(whole.b[b.index - 7].to_numpy())
    assert set(frame.index) - set(b.index) == {*range(7), 103, 107, *range(205, 212)}
    assert [entry.count for entry in data.log] == [14, 2]


def test_lags_stop_at_a_shutdown_and_at_an_excluded_period():
    frame = late_plant(600)
    frame.loc[100:139, ["a", "b", "idle", "y"]] = 0.0
    period = Period(str(frame.time[300]), str(frame.time[309]))
    settings = replace(settings_for("auto", max_lag=12), cleaning=CleaningSettings(periods=(period,)))
    data = dataset_for(as_table(frame), settings)
    assert set(frame.index) - set(data.table_rows) == {*range(7), *range(100, 147), *range(300, 317)}
    early = data.preparation.transform(as_table(frame)).early
    assert early[115:147].all()
    assert early[300:317].all()
    assert not early[data.table_rows].any()


def test_a_finer_file_is_read_at_the_same_times():
    frame = late_plant()
    preparation = lagged(frame, max_lag=12).preparation
    finer = frame.set_index("time").resample("2min").interpolate().reset_index()
    assert preparation.transform(as_table(finer)).X[35::5] == pytest.approx(
        preparation.transform(as_table(frame)).X[7:]
    )


def test_a_few_repeated_timestamps_are_logged_and_many_are_refused():
    frame = late_plant()
    data = lagged(pd.concat([frame, frame[50:56]]).sort_values("time"), max_lag=12)
    assert DELAYS.items() <= data.preparation.lags.delays.items()
    assert [entry.count for entry in data.log if "repeated timestamps" in entry.reason] == [6]
    with pytest.raises(DataError, match="repeated timestamp"):
        lagged(frame.assign(time=frame.time.dt.floor("h")), max_lag=3)


@pytest.mark.parametrize("option", ["max_lag", "horizon", "target_delay"])
@pytest.mark.parametrize("steps", [430, 1_500])
def test_a_lag_longer_than_the_data(option, steps):
    with pytest.raises(DataError, match="longer than the"):
        lagged(late_plant(), **{option: steps})


@pytest.mark.parametrize(
    "timing",
    [
        {"max_lag": -1},
        {"horizon": 0},
        {"target_delay": 0},
        {"max_lag": 3, "delays": {"a": 4}},
        {"max_lag": 2, "window": 5},
    ],
)
def test_impossible_settings(timing):
    with pytest.raises(SettingsError):
        TimeSettings(**timing)


def test_a_season_that_is_not_the_calendar_s():
    rng = np.random.default_rng(0)
    y = np.resize(rng.normal(size=37), 1_200) + 0.2 * wander(rng, 1_200, 0.5)
    past = lagged(pd.DataFrame({"y": y}), horizon=5).preparation.lags.past
    assert 37 in [tap.delay for tap in past.taps]


def test_the_calendar_is_local():
    frame = load_plant()
    zoned = frame.assign(time=frame.time.dt.tz_localize("UTC").dt.tz_convert("Europe/Berlin"))
    data = lagged(zoned, horizon=6)
    hours = column(data, "Time of day [hour]")
    assert hours.tolist() == zoned.time.dt.hour[hours.index].tolist()


def test_durations():
    lengths = [(0, 600), (4, 600), (6, 600), (15, 600), (3, 86_400), (90, 1)]
    assert [duration(steps, seconds * SECOND) for steps, seconds in lengths] == [
        "0 min",
        "40 min",
        "1 h",
        "2.5 h",
        "3 d",
        "90 s",
    ]
    assert [duration(steps, None) for steps in (1, 4)] == ["1 row", "4 rows"]


@pytest.mark.parametrize("timing", [{"horizon": 6}, {"max_lag": 10, "target_delay": 5}])
def test_blank_test_targets_change_nothing_that_is_fitted(timing):
    frame = late_plant()
    before = lagged(frame, **timing)
    frame.loc[before.table_rows[before.parts == Part.TEST][:30], "y"] = np.nan
    after = lagged(frame, **timing)
    assert (after.preparation, after.gap) == (before.preparation, before.gap)
    assert np.array_equal(*(data.X[data.parts != Part.TEST] for data in (before, after)))


@pytest.mark.parametrize("jitter", [1, 100, 600])
def test_a_smoothed_tap_is_the_mean_of_its_single_lags(jitter):
    rng, tap = np.random.default_rng(0), Tap(3, 20, 7.0)
    moments = (1000 * np.arange(900) + rng.integers(0, jitter, 900))[rng.random(900) > 0.05]
    running = np.arange(len(moments)) // 10 != 40
    history = History.of(Clock(np.arange(len(moments)), moments, 1000), running, ~running, 0)
    series = history.series(np.where(rng.random(len(moments)) < 0.1, np.nan, rng.normal(size=len(moments))))
    lags = np.ma.masked_invalid([series[history.back(lag, history.clock.places)] for lag in tap.lags])
    expected = np.ma.average(lags, axis=0, weights=tap.weights).filled(np.nan)
    np.testing.assert_allclose(history.read(series, tap, range(0))[0], expected, atol=1e-12)


@pytest.mark.parametrize(
    ("every", "expected"),
    [("MS", ["2041-12-01", "2042-01-01", "2042-02-01"]), ("ME", ["2041-11-30", "2041-12-31", "2042-01-31"])],
)
def test_a_monthly_forecast_goes_on_by_the_calendar(every, expected):
    forecast = timed(late_plant(200, every=every), horizon=3).forecast
    assert forecast.times.astype("datetime64[s]").tolist() == pd.to_datetime(expected).tolist()


@pytest.mark.parametrize(("inputs", "seed"), [(8, 0), (8, 4), (20, 0)])
def test_inputs_that_act_only_together_stay(inputs, seed):
    frame = plant.simulated_plant(1_500, inputs, seed).rename(columns={plant.TARGET: "y"})
    assert {f"Tag {number}" for number in range(1, 6)} <= delays(frame, max_lag=8).keys()
