import json
from pathlib import PureWindowsPath

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.plants import plant
from woakelm import load_model
from woakelm.data.cleaning import CleaningSettings
from woakelm.data.cleaning.settings import Derived, Rule
from woakelm.errors import OutputError
from woakelm.export.batch_folder import folder_name
from woakelm.export.files import write_file
from woakelm.export.history import History
from woakelm.export.settings_file import settings_bytes
from woakelm.export.tune_files import FILES
from woakelm.workflows.settings import TuneSettings

QUICK = ["--preset", "classic", "--whales", 5, "--iterations", 3]


@pytest.fixture
def frame():
    frame = plant(120)
    return frame.assign(z=frame.y + 4 * frame.b, flat=1.0)


@pytest.fixture
def batch(run, frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame.to_csv("plant.csv", index=False)

    def call(targets, *options):
        printed = run(
            "batch", "plant.csv", "--targets", targets, "--out", "out", "--jobs", 1, *QUICK, *options
        )
        if "--json" in options and printed.out:
            printed.targets = json.loads(printed.out)["targets"]
            printed.statuses = [entry["status"] for entry in printed.targets.values()]
        return printed

    return call


def test_each_folder_is_what_tune_would_write(batch, run, tmp_path):
    printed = batch("Y, z", "--seed", 3, "--json")
    assert (printed.code, printed.statuses) == (0, ["tuned", "tuned"])
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"y", "z", "summary.csv", "summary.json"}
    assert {entry.overview.target for entry in History().entries()} == {"y", "z"}
    table = pd.read_csv("out/summary.csv").set_index("Target")
    for target, entry in printed.targets.items():
        assert entry["features"] == ["a", "b", "idle"]
        assert table.RMSE[target] == pytest.approx(entry["metrics"]["test"]["rmse"])
        assert {path.name for path in (tmp_path / "out" / target).iterdir()} == set(FILES)
    for name, options in {
        "again": ["--settings", "out/z/settings.json"],
        "alone": ["--target", "z", "--features", "a,b,idle", "--seed", 3, *QUICK],
    }.items():
        alone = json.loads(run("tune", "plant.csv", *options, "--out", name, "--json").out)
        assert alone["parameters"] == printed.targets["z"]["parameters"]
        assert alone["metrics"]["test"] == pytest.approx(printed.targets["z"]["metrics"]["test"])


@pytest.mark.parametrize("features", [None, ("a", "Z", "y", "z / a")])
def test_no_setting_makes_a_target_an_input(batch, tmp_path, features):
    derived = Derived("z", "ratio", "a"), Derived("a", "difference", "b")
    cleaning = CleaningSettings(derived=derived, keep_columns=("z",), rules=(Rule("z", "<", 8.0),))
    (tmp_path / "s.json").write_bytes(settings_bytes(TuneSettings("y", features, cleaning=cleaning)))
    printed = batch("y,z", "--settings", "s.json")
    assert printed.code == 0
    assert "'z / a'" in printed.err
    for target in "yz":
        inputs = load_model(f"out/{target}/model.woakelm").preparation.inputs
        assert not {source for item in inputs for source in item.sources} & {"y", "z"}
        assert "a - b" in [item.name for item in inputs]


def test_targets_can_come_from_a_lab_file(batch, frame):
    timed = frame.set_index(pd.date_range("2024-03-01", periods=len(frame), freq="h", name="time"))
    timed.drop(columns="y").to_csv("plant.csv")
    timed[["y", "z"]][::2].to_csv("lab.csv")
    options = "y,z", "--lab", "lab.csv", "--json"
    assert {"a", "b"} <= set(batch(*options).targets["y"]["features"]) <= {"a", "b", "idle"}
    assert batch(*options).statuses == ["kept", "kept"]
    timed[["y", "z"]][1::2].to_csv("lab.csv")
    assert batch(*options).code == 2


def test_failed_targets_stop_no_other(batch, tmp_path):
    printed = batch("flat,y,nothing")
    assert printed.code == 1
    assert "2 of 3" in printed.err
    table = pd.read_csv("out/summary.csv")
    assert table.Status.tolist() == ["failed", "tuned", "failed"]
    assert "missing from the file" in table.Error[2]
    assert [path.name for path in (tmp_path / "out").iterdir() if path.is_dir()] == ["y"]
    assert batch("flat,y,nothing", "--json").statuses == ["failed", "kept", "failed"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["flat"], "No target could be tuned"),
        ([" , "], "--targets"),
        (["y,idel"], "Did you mean 'idle'"),
        (["y,z", "--features", "z"], "Every input named is a target"),
        (["y", "--out", "."], "not empty"),
    ],
)
def test_bad_input_is_refused(batch, arguments, words):
    printed = batch(*arguments)
    assert printed.code == 2
    assert words in printed.err


def test_a_second_call_redoes_only_what_is_missing_or_damaged(batch, tmp_path):
    first = batch("y,z", "--json")
    written = (tmp_path / "out/y/model.woakelm").stat().st_mtime_ns
    second = batch("z,y", "--json")
    assert (second.code, second.statuses, len(History().entries())) == (0, ["kept", "kept"], 2)
    assert second.targets["z"] == {**first.targets["z"], "status": "kept"}
    (tmp_path / "out/z/model.woakelm").write_bytes(b"PK")
    (tmp_path / "out/.0123456789ab.part").mkdir()
    assert batch("y,z", "--json").statuses == ["kept", "tuned"]
    assert (tmp_path / "out/y/model.woakelm").stat().st_mtime_ns == written
    assert not list(tmp_path.glob("out/.*"))


def test_other_data_or_settings_never_pass_for_finished(batch, frame, tmp_path):
    batch("y,z")
    (notes := tmp_path / "out/y/notes.txt").write_text("mine")
    refusals = [batch("y,z", "--seed", 1), batch("y"), batch("y,z,idle")]
    frame.assign(a=frame.a * 2).to_csv("plant.csv", index=False)
    for printed in [*refusals, batch("y,z")]:
        assert printed.code == 2
        assert "--overwrite" in printed.err
    assert batch("y,z", "--overwrite", "--json").statuses == ["tuned", "tuned"]
    assert notes.read_text() == "mine"


def test_results_of_a_release_with_fewer_settings_are_kept(batch, tmp_path):
    batch("y")
    record = json.loads((path := tmp_path / "out/y/parameters.json").read_bytes())
    del record["settings"]["timing"]
    path.write_bytes(json.dumps(record).encode())
    assert batch("y", "--json").statuses == ["kept"]


def test_no_more_targets_start_at_once_than_memory_holds(batch, monkeypatch):
    monkeypatch.setattr("woakelm.workers.local.free_memory", lambda: 1_000)
    printed = batch("y,z", "--jobs", 2)
    assert (printed.code, "Tuning 1 at once" in printed.err) == (0, True)


def test_a_summary_opened_in_excel_meanwhile_costs_no_result(batch, monkeypatch, tmp_path):
    def write_unless_open(path, content):
        if path.suffix == ".csv" and path.exists():
            raise OutputError(f"{path} is open.")
        write_file(path, content)

    monkeypatch.setattr("woakelm.export.batch_folder.write_file", write_unless_open)
    printed = batch("y,z", "--json")
    assert (printed.code, printed.statuses, "is open" in printed.err) == (0, ["tuned", "tuned"], True)
    assert json.loads((tmp_path / "out/summary.json").read_bytes())["targets"] == printed.targets


def test_odd_names_stay_inside_and_apart(batch, frame, tmp_path):
    frame.rename(columns={"y": "../so2", "z": "../SO2"}).to_csv("plant.csv", index=False)
    folders = [entry["folder"] for entry in batch("../so2,../SO2", "--json").targets.values()]
    assert {path.name for path in tmp_path.iterdir()} == {"out", "plant.csv"}
    assert [load_model(f"out/{name}/model.woakelm").target for name in folders] == ["../so2", "../SO2"]


ODD = ["y", "Y", "y.", "..", "a/b", "a_b", "a\\b", "C:", "NUL", "com1.x", "summary.csv", "ı", "I", "é" * 300]


@given(st.sets(st.text(min_size=1)))
def test_folder_names_suit_windows_and_differ(more):
    columns = {*ODD, *more}
    names = [folder_name(column, columns) for column in columns]
    assert len({name.upper() for name in [*names, "summary.csv"]}) == len(columns) + 1
    for name in names:
        assert PureWindowsPath(name).name == name == name.strip(". ")
        assert name.split(".")[0].upper() not in ("NUL", "COM1")
        assert len(name.encode()) < 255
        assert not set(name) & set('<>:"/\\|?*')


def test_an_ordinary_name_is_its_own_folder():
    assert [folder_name(name, [name]) for name in ("FI101.PV", "出口 SO2 (ppm)")] == [
        "FI101.PV",
        "出口 SO2 (ppm)",
    ]
