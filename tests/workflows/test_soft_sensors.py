import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.timed_plants import DELAYS, as_table, late_plant, load_plant, settings_for, timed, wander
from woakelm import load_model, read_table
from woakelm.comparison.settings import RaceSettings
from woakelm.errors import DataError
from woakelm.export.history import History
from woakelm.export.model_file import model_bytes
from woakelm.export.tune_files import files_for
from woakelm.workflows.compare import compare
from woakelm.workflows.tune import refit_all, tune

PLANT = late_plant()


def slow_plant(rows=500):
    """It settles at 20 + 2a, slowly enough for the change from the last value to be modelled."""
    frame, y = late_plant(rows, memory=0.95), [20.0] * 3
    for a, noise in zip(frame.a[:-3], np.random.default_rng(0).normal(0, 0.01, rows), strict=False):
        y.append(0.9 * y[-1] + 0.1 * (20 + 2 * a) + noise)
    return frame.assign(y=y).drop(columns="b")


@pytest.fixture(scope="module")
def analyser():
    return timed(slow_plant(), preset="auto", max_lag=6, target_delay=1)


def test_a_poor_result_offers_the_lags_that_mend_it():
    poor = timed(PLANT)
    assert f"--max-lag {poor.suggested_lag}" in poor.diagnosis.advice[0]
    mended = timed(PLANT, max_lag=poor.suggested_lag)
    assert mended.scores.metrics["test"].rmse < 0.2
    assert mended.suggested_lag is None
    assert timed(PLANT.assign(y=wander(np.random.default_rng(5), 500, 0.9))).suggested_lag is None


def test_a_saved_model_rebuilds_its_columns(analyser):
    model = load_model(model_bytes(analyser.predictor))
    answers = model.assess(slow_plant())
    assert answers.prediction[analyser.rows.table_rows].to_numpy() == pytest.approx(analyser.rows.predicted)
    assert answers.prediction.isna().sum() == model.preparation.lags.reach
    assert set(answers.status[answers.prediction.isna()]) == {"missing input"}
    for lacking, words in (("time", "no time column"), ("y", "earlier values of 'y'")):
        with pytest.raises(DataError, match=words):
            model.predict(slow_plant().drop(columns=lacking))


def test_a_model_of_the_change_still_answers_with_the_level(analyser):
    assert analyser.predictor.preparation.lags.anchor is not None
    assert analyser.scores.metrics["test"].rmse < 0.2 * analyser.scores.baselines["last_known"].rmse
    assert analyser.scores.metrics["validation"].rmse < 0.03
    steady = analyser.predictor.what_if({"a": np.array([-0.5, 0.5])}).prediction
    assert steady.tolist() == pytest.approx([19, 21], abs=0.1)
    refitted = refit_all(analyser).predictor.predict_prepared(analyser.X)
    assert refitted == pytest.approx(analyser.rows.actual, abs=0.06)
    assert list(analyser.importances)[:2] == ["Earlier y", "a"]


def test_onnx_takes_the_lagged_columns(analyser):
    runtime = pytest.importorskip("onnxruntime")
    from woakelm.export.onnx_file import onnx_bytes

    session = runtime.InferenceSession(onnx_bytes(analyser.predictor))
    answer = session.run(None, {session.get_inputs()[0].name: np.ascontiguousarray(analyser.X)})[0]
    assert answer.ravel() == pytest.approx(analyser.rows.predicted)


def test_a_run_reopens_from_the_history_with_its_files(analyser):
    history = History()
    history.record(analyser)
    assert (
        files_for(history.open(history.entries()[0].id))["parameters.json"]
        == files_for(analyser)["parameters.json"]
    )


def test_selection_keeps_the_value_that_changes_are_measured_from():
    result = timed(slow_plant(250), max_lag=6, target_delay=1, search={"select_features": True})
    assert result.scores.metrics["test"].rmse < result.scores.baselines["last_known"].rmse
    assert result.predictor.predict(slow_plant(250))[result.rows.table_rows[-1]] == pytest.approx(
        result.rows.predicted[-1]
    )


def test_each_baseline_knows_what_the_model_may():
    def error(result, guess):
        rows = result.rows.table_rows[result.rows.of("test")]
        return np.sqrt(np.mean((PLANT.y - guess)[rows] ** 2))

    late, blind = timed(PLANT, target_delay=4), timed(PLANT, max_lag=8)
    assert late.scores.baselines["last_known"].rmse == pytest.approx(error(late, PLANT.y.shift(4)))
    assert late.scores.baselines["yesterday"].rmse == pytest.approx(error(late, PLANT.y.shift(144)))
    assert blind.scores.baselines["last_fitted"].rmse == pytest.approx(error(blind, PLANT.y[424]))
    assert not {"last_known", "yesterday"} & set(blind.scores.baselines)


@pytest.mark.parametrize("inputs", [["idle"], []])
def test_the_forecast_runs_past_the_end_and_predict_agrees(inputs):
    whole = load_plant()[["time", *inputs, "y"]]
    result = tune(as_table(whole[:-6][::-1]), replace(settings_for(horizon=6), refit_all=True))
    ahead = result.forecast.frame()
    assert ahead.time.tolist() == whole.time[-6:].tolist()
    assert ahead.prediction.to_numpy() == pytest.approx(whole.y[-6:].to_numpy(), abs=2.5)
    assert (ahead.lower < ahead.prediction).all()
    future = pd.DataFrame({"time": pd.date_range(whole.time.iloc[-6], periods=7, freq="h")})
    answers = load_model(model_bytes(result.predictor)).assess(pd.concat([whole[:-6], future]))[-7:]
    assert answers.prediction[:6].to_numpy() == pytest.approx(ahead.prediction.to_numpy())
    assert "missing input" not in set(answers.status[:6])
    assert np.isnan(answers.prediction.iloc[-1])
    assert "forecast.csv" in files_for(result)


def test_the_frame_of_a_zoned_file_keeps_its_local_calendar(tmp_path):
    frame = load_plant()
    frame.assign(time=frame.time.dt.tz_localize("UTC").dt.tz_convert("CET")).to_csv(
        tmp_path / "z.csv", index=False
    )
    table = read_table(tmp_path / "z.csv")
    model = timed(table, horizon=6).predictor
    assert model.preparation.lags.cycles
    assert table.frame.y.min() < model.what_if({}).prediction[0] < table.frame.y.max()
    assert model.predict(table.frame[400:])[-50:] == pytest.approx(model.predict(table)[-50:])


def test_bias_correction_follows_a_shift_that_training_never_showed():
    frame = late_plant(800)
    frame.loc[690:, "y"] += 3
    result = timed(frame, max_lag=8, bias_correction=True)
    assert result.scores.metrics["test"].rmse < 0.4 * result.scores.uncorrected.rmse
    assert result.ageing.corrected.mean() < result.ageing.rmse.mean()
    assert result.predictor.predict(frame)[-50:] == pytest.approx(result.rows.predicted[-50:])
    blind = result.predictor.assess(frame.drop(columns="y"))
    assert blind.prediction.equals(blind.uncorrected)
    sparse = result.predictor.predict(frame.assign(y=frame.y[::4]))
    assert abs((frame.y - sparse)[-20:].mean()) < 0.5


def test_a_shutdown_does_not_upset_the_offset():
    frame = late_plant(600).assign(a=lambda rows: rows.a + 10, b=lambda rows: rows.b + 10)
    frame["y"] = 5 * frame.a + frame.b
    model = timed(frame, bias_correction=True).predictor
    frame.loc[300:340, ["a", "b", "idle", "y"]] = 0.0
    assert model.predict(frame)[341:350] == pytest.approx(frame.y[341:350].to_numpy(), abs=1.5)


def test_compare_races_on_the_lagged_rows():
    result = compare(as_table(PLANT), settings_for(max_lag=8), RaceSettings(runs=2, budget=60))
    assert result.race.surface.errors.min() < 0.1


def test_the_commands_with_a_lab_file(run, tmp_path):
    plant, out = late_plant(1_200, drift=1), tmp_path / "out"
    plant.drop(columns="y").to_csv(process := tmp_path / "process.csv", index=False)
    plant[["time", "y"]][8::8].to_csv(lab := tmp_path / "lab.csv", index=False)
    options = ["--lab", lab, "--max-lag", 10, "--target-delay", 2, "--bias-correction", "--preset", "classic"]
    summary = json.loads(run("tune", process, "--target", "y", "--out", out, "--json", *options).out)
    assert DELAYS.items() <= summary["delays"].items()
    assert set(summary["features"]) <= {"a", "b", "idle"}
    assert (summary["split"], summary["step_seconds"]) == ("time", 600)
    assert summary["metrics"]["test"]["rmse"] < summary["bias_correction"]["without"]["rmse"]

    def error(*extra):
        assert (
            run(
                "predict", out / "model.woakelm", process, "--out", tmp_path / "p.csv", "--overwrite", *extra
            ).code
            == 0
        )
        predictions = pd.read_csv(tmp_path / "p.csv").prediction
        assert predictions[10:].notna().all()
        return np.sqrt(np.mean((predictions - plant.y)[-180:] ** 2))

    assert error("--lab", lab) < error()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--max-lag", 900], "longer than the data"),
        (["--max-lag", 5, "--delay", "a"], "such as FI101=7"),
        (["--max-lag", 5, "--delay", "z=2"], "'z' is missing"),
        (["--lab", "absent.csv"], "absent.csv"),
        (["--horizon", 0], "--horizon"),
    ],
)
def test_bad_options_name_their_cause(run, tmp_path, options, words):
    PLANT.to_csv(tmp_path / "plant.csv", index=False)
    outcome = run("tune", tmp_path / "plant.csv", "--target", "y", "--out", tmp_path / "out", *options)
    assert (outcome.code, words in outcome.err) == (2, True)


def test_the_debutanizer_with_a_slow_analyser(shared_data):
    table = read_table(shared_data / "tables" / "debutanizer.csv")
    result = timed(table, preset="auto", test_size=794 / 2394, max_lag=25, target_delay=4)
    assert result.scores.metrics["test"].rmse < 0.018
