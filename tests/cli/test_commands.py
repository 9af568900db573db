import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.plants import plant
from woakelm import load_model, read_table
from woakelm.export.history import History

FORMS = Path(__file__).parents[1] / "forms"
QUICK = ["--whales", 8, "--iterations", 6]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plant(120).to_csv("plant.csv", index=False)


def test_tune_then_predict(run, preset):
    done = run("tune", "plant.csv", "--target", "Y", "--out", "out", "--json", "--preset", preset, *QUICK)
    summary = json.loads(done.out)
    assert (done.code, summary["features"], len(summary["convergence"])) == (0, ["a", "b", "idle"], 6)
    assert json.loads(Path("out/parameters.json").read_bytes())["parameters"] == summary["parameters"]
    assert len(History().entries()) == 1

    new = plant(5, seed=1).drop(columns="y")
    new.loc[2, "a"] = np.nan
    new.to_csv("new.csv", index=False, sep=";", decimal=",")
    assert run("predict", "out/model.woakelm", "new.csv", "--out", "p.csv").code == 0
    answers = pd.read_csv("p.csv")
    assert answers.status[2] == "missing input"
    expected = load_model("out/model.woakelm").predict(read_table("new.csv").frame)
    np.testing.assert_allclose(answers.prediction, expected)


def test_saved_settings_repeat_a_run(run):
    first = run(
        "tune",
        "plant.csv",
        "--target",
        "y",
        "--features",
        "a,b",
        "--out",
        "one",
        "--json",
        "--seed",
        5,
        *QUICK,
    )
    assert (
        run("tune", "plant.csv", "--settings", "one/settings.json", "--out", "two", "--json").out == first.out
    )


def test_a_name_may_hold_a_comma(run):
    plant(120).rename(columns={"a": "Flow (kg, dry)"}).to_csv("plant.csv", index=False)
    done = run(
        "tune",
        "plant.csv",
        "--target",
        "y",
        "--features",
        "Flow (kg, dry), b",
        "--out",
        "o",
        "--json",
        *QUICK,
    )
    assert json.loads(done.out)["features"] == ["Flow (kg, dry)", "b"]


def test_predictions_keep_the_order_and_offsets_of_the_file(run):
    assert run("tune", FORMS / "clean.csv", "--target", "AI105", "--out", "out", *QUICK).code == 0
    for name in ("clean", "newest_first", "iso_offsets_dst"):
        run("predict", "out/model.woakelm", FORMS / f"{name}.csv", "--out", f"{name}.csv")
    clean, backwards = pd.read_csv("clean.csv"), pd.read_csv("newest_first.csv")[::-1]
    assert backwards.Timestamp.tolist() == clean.Timestamp.tolist()
    np.testing.assert_allclose(backwards.prediction, clean.prediction)
    assert pd.read_csv("iso_offsets_dst.csv").Timestamp.iloc[-1] == "2024-10-27 05:50:00+01:00"


def test_nothing_is_overwritten_unasked(run):
    command = ["tune", "plant.csv", "--target", "y", "--out", "out", *QUICK]
    assert [run(*command, *more).code for more in ([], [], ["--overwrite"])] == [0, 2, 0]
    command = ["predict", "out/model.woakelm", "plant.csv", "--out"]
    assert [run(*command, "p.csv", *more).code for more in ([], [], ["--overwrite"])] == [0, 2, 0]
    assert "is an input" in run(*command, "plant.csv", "--overwrite").err


def test_results_never_take_the_place_of_an_input(run):
    Path("plant.csv").rename("predictions.csv")
    done = run("tune", "predictions.csv", "--target", "y", "--out", ".", "--overwrite")
    assert (done.code, len(pd.read_csv("predictions.csv"))) == (2, 120)
    assert "is an input" in done.err


def test_an_earlier_forecast_goes_with_its_model_but_a_file_of_that_name_stays(run):
    times = pd.date_range("2024-03-01", periods=200, freq="h", name="time")
    plant(200).set_index(times).to_csv("plant.csv")
    command = [
        "tune",
        "plant.csv",
        "--target",
        "y",
        "--out",
        "out",
        "--overwrite",
        "--preset",
        "classic",
        *QUICK,
    ]
    assert run(*command, "--horizon", 2).code == 0
    forecast = Path("out/forecast.csv")
    assert forecast.exists()
    run(*command)
    assert not forecast.exists()
    forecast.write_bytes(b"mine")
    run(*command)
    assert forecast.read_bytes() == b"mine"


def test_a_long_run_is_announced_on_stderr(run, monkeypatch):
    command = ["tune", "plant.csv", "--target", "y", "--json", *QUICK, "--out"]
    assert run(*command, "short").err == ""
    monkeypatch.setattr("woakelm.workflows.estimate.LONG_SECONDS", 0)
    done = run(*command, "long")
    assert re.fullmatch(r"Tuning on 120 rows takes about .* of memory\.\n", done.err)
    assert json.loads(done.out)["target"] == "y"


def test_a_run_that_cannot_fit_is_refused_and_writes_nothing(run, monkeypatch):
    monkeypatch.setattr("woakelm.capacity.free_memory", lambda: 1_000)
    done = run("tune", "plant.csv", "--target", "y", "--out", "out")
    assert (done.code, Path("out").exists()) == (2, False)
    assert "of memory" in done.err


def test_predictions_are_not_passed_off_as_a_workbook(run):
    done = run("predict", FORMS.parent / "formats/model-1-classic.woakelm", "plant.csv", "--out", "p.xlsx")
    assert (done.code, "p.csv" in done.err) == (2, True)


def test_zoned_days_keep_their_midnight(run):
    rows = pd.read_csv(FORMS.parent / "formats/rows.csv").iloc[:3, 1:]
    rows.assign(day=[f"2024-01-0{day} 00:00:00+01:00" for day in (1, 2, 3)]).to_csv("new.csv", index=False)
    run("predict", FORMS.parent / "formats/model-1-classic.woakelm", "new.csv", "--out", "p.csv")
    assert pd.read_csv("p.csv").day[0] == "2024-01-01 00:00:00+01:00"


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda frame: frame.assign(y=["good", "poor"] * 60), [], "text"),
        (lambda frame: frame.drop(columns="y"), [], "'y' is missing"),
        (lambda frame: frame.head(4), [], "too few rows"),
        (lambda frame: frame.assign(y=2.5), [], "constant"),
        (None, ["--log-c", 3, -2], "reversed"),
        (None, ["--log-sigma", "nan", 1], "log sigma"),
        (None, ["--features", "a,c"], "'c' is missing"),
        (None, ["--whales", 0], "whales"),
        (None, ["--test-size", 1.5], "test size"),
        (None, ["--preset", "classic", "--validation-size", 0], "validation"),
        (None, ["--settings", "plant.csv"], "settings file"),
        (None, ["--sheet", "Nope", "--decimal", ";"], "--decimal"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(run, change, options, cause):
    if change:
        change(plant(120)).to_csv("plant.csv", index=False)
    done = run("tune", "plant.csv", "--target", "y", "--out", "out", "--json", *options)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err
    assert not Path("out").exists()


def test_infinities_and_an_ill_conditioned_kernel(run, preset):
    frame = pd.concat([plant(60)] * 2, ignore_index=True)
    frame.loc[3, "a"], frame.loc[4, "y"] = np.inf, -np.inf
    frame.to_csv("plant.csv", index=False)
    bounds = ["--log-c", 11, 12, "--log-sigma", 0, 2, "--preset", preset]
    summary = json.loads(
        run("tune", "plant.csv", "--target", "y", "--out", "o", "--json", *bounds, *QUICK).out
    )
    assert sum(summary["rows"].values()) == 118
    assert summary["metrics"]["validation"]["r2"] > 0.5


@pytest.mark.parametrize(("name", "expected"), json.loads((FORMS / "expected.json").read_bytes()).items())
def test_inspect(run, name, expected):
    done = run("inspect", FORMS / name, "--json")
    assert done.code == (2 if expected.get("refuse") else 0)
    if not done.code:
        record = json.loads(done.out)
        sums = [column["mean"] * (record["rows"] - column["missing"]) for column in record["columns"]]
        assert sums == pytest.approx(expected["numeric_sums"])
        assert (record["time"] or {}).get("first") == expected["first_time"]
