"""Yesterday's model, from the history and from a file."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_main_path import download, open_page, press
from tests.plants import plant
from woakelm import load_model


@pytest.fixture
def model_file(run, tmp_path, monkeypatch):
    """Tuned by the command before any server runs, for `y` and then for `a`."""
    monkeypatch.setenv("WOAKELM_HOME", str(tmp_path))
    plant().to_csv(file := tmp_path / "plant.csv", index=False)
    for target in "ya":
        run("tune", file, "--target", target, "--preset", "classic", "--out", tmp_path / target)
    return tmp_path / "y" / "model.woakelm"


def upload(page, label, file):
    page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input").set_input_files(file)


def tick(page, row):
    expect(page.locator("canvas td").first).to_be_attached()
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 50 + 33 * row})


def test_runs_are_named_compared_used_and_deleted(serve, visit, model_file, tmp_path):
    with serve(tmp_path) as address:
        page = visit(f"{address}/history")
        expect(page.get_by_role("button", name="Reopen the latest")).to_be_enabled()
        tick(page, 1)
        press(page, "Rename")
        page.get_by_role("textbox", name="Name").fill("<b>Keeper</b>")
        press(page, "Save")
        expect(page.locator("canvas td", has_text="<b>Keeper</b>")).to_be_attached()
        page.keyboard.press("Escape")
        press(page, "Predict with it")
        expect(page.get_by_text("Predicting y with the model from an earlier run")).to_be_visible()
        upload(page, "rows to predict", tmp_path / "plant.csv")
        expect(page.get_by_text("learnt from this very file")).to_be_visible()

        open_page(page, "History")
        tick(page, 0)
        expect(page.get_by_role("button", name="Delete")).to_be_enabled()
        tick(page, 1)
        expect(page.get_by_role("columnheader", name="1: <b>Keeper</b>")).to_be_visible()
        press(page, "Delete")
        press(page, "Yes, delete")
        expect(page.get_by_text("Finished runs will appear here")).to_be_visible()


def test_a_model_file_scores_a_long_file_through_the_queue(serve, visit, model_file, tmp_path):
    rows = plant(20_000, seed=1)
    rows.to_csv(long := tmp_path / "long.csv", index=False)
    rows.drop(columns="b").to_csv(lacking := tmp_path / "lacking.csv", index=False)
    with serve(tmp_path) as address:
        page = visit(f"{address}/predict")
        upload(page, "Model file", long)
        expect(page.get_by_text("long.csv: This is not a WOA-KELM model file")).to_be_visible()
        upload(page, "Model file", model_file)
        upload(page, "rows to predict", long)
        written = pd.read_csv(download(page, "Predictions"))
        assert written.prediction.to_numpy() == pytest.approx(load_model(model_file).predict(rows))
        upload(page, "rows to predict", lacking)
        expect(page.get_by_text("'b' is missing")).to_be_visible()
        expect(page.get_by_role("button", name="Predictions")).to_have_count(0)
