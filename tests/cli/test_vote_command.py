import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.faults import QUICK, faults
from woakelm import load_model
from woakelm.errors import StorageError
from woakelm.export.history import History
from woakelm.export.model_file import model_bytes
from woakelm.voting.members import MEMBERS


@pytest.fixture
def vote(run, tmp_path):
    def call(frame, *options, target="state", members=QUICK, header=True):
        frame.to_csv(tmp_path / "plant.csv", index=False, header=header)
        places = tmp_path / "plant.csv", "--out", tmp_path / "out", "--overwrite"
        return run("vote", *places, "--target", target, "--members", ",".join(members), *options)

    return call


def test_a_vote_is_printed_written_and_recorded(vote, tmp_path):
    summary = json.loads(vote(faults(100), "--json", members=MEMBERS).out)
    assert list(summary["weights"]) == list(summary["members"]) == list(MEMBERS)
    assert list(summary["members"]["lda"]) == ["accuracy", "precision", "recall", "f1"]
    assert len(summary["convergence"]) == 50
    sheet = openpyxl.load_workbook(tmp_path / "out/results.xlsx")["Members"]
    assert sheet["C2"].value == pytest.approx(100 * summary["vote"]["accuracy"])
    assert "A vote on state" in (tmp_path / "out/report.html").read_text("utf-8")
    [entry] = History().entries()
    assert (entry.overview.method, entry.overview.score) == ("vote", summary["vote"]["accuracy"])
    assert History().open(entry.id).summary()["members"] == summary["members"]


@pytest.mark.parametrize(
    "labels",
    [
        ("1", "2", "10"),
        ("-1", "0", "1"),
        ("01", "02", "3A"),
        ("01", "02", "10"),
        ("True", "False"),
        ("0.5", "1.5"),
        ("合格", "é"),
    ],
)
def test_predict_writes_the_labels_as_the_file_did(vote, run, tmp_path, labels):
    frame = faults(labels=labels)
    assert "names the right class" in vote(frame).out
    frame.drop(columns="state").to_csv(tmp_path / "new.csv", index=False)
    assert (
        run("predict", tmp_path / "out/model.woakelm", tmp_path / "new.csv", "--out", tmp_path / "p.csv").code
        == 0
    )
    written = pd.read_csv(tmp_path / "p.csv", dtype={"prediction": str})
    assert np.mean(written.prediction == frame.state) > 0.8
    likeliest = written[[f"probability_{label}" for label in labels]].to_numpy().argmax(axis=1)
    assert written.prediction.tolist() == [labels[place] for place in likeliest]


@pytest.mark.parametrize("member", MEMBERS)
def test_a_saved_member_is_plain_arrays_and_predicts_as_before(vote, tmp_path, member):
    frame = faults(60)
    vote(frame, "--iterations", 1, members=[member])
    with zipfile.ZipFile(path := tmp_path / "out/model.woakelm") as archive:
        for name in set(archive.namelist()) - {"manifest.json"}:
            assert np.load(archive.open(name), allow_pickle=False).dtype.kind in "fi"
    test = pd.read_csv(tmp_path / "out/predictions.csv").query("part == 'test'")
    again = load_model(path).predict_proba(frame.iloc[test.row - 1])
    np.testing.assert_allclose(again, test.filter(like="probability"), atol=1e-9)


def test_a_vote_whose_parts_do_not_fit_is_refused(vote, tmp_path):
    vote(faults())
    model = load_model(tmp_path / "out/model.woakelm")
    model.ensemble.voters.popitem()
    with pytest.raises(StorageError, match="do not fit"):
        load_model(model_bytes(model))


def test_separate_files_without_headers(vote, tmp_path):
    faults(50, seed=1, labels=(1, 2)).to_csv(tmp_path / "test.csv", index=False, header=False)
    ending = vote(
        faults(labels=(1, 2)), "--test", tmp_path / "test.csv", "--json", target="Column 4", header=False
    )
    summary = json.loads(ending.out)
    assert (summary["rows"]["train"], summary["rows"]["test"]) == (240, 50)
    assert summary["vote"]["accuracy"] > 0.8


def test_a_vote_is_not_written_as_onnx(vote, run, tmp_path):
    vote(faults())
    ending = run("export", tmp_path / "out/model.woakelm", "--onnx", tmp_path / "model.onnx")
    assert ending.code == 2
    assert "only regression models" in ending.err
