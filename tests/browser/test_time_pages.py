import json
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from tests.browser.steps import pick
from tests.browser.test_main_path import download, open_page, press
from tests.timed_plants import load_plant

SAMPLES = Path(__file__).parents[2] / "sample_data"


def upload(page, label, file):
    page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input").set_input_files(file)


def test_from_a_lab_file_through_lags_to_new_rows(page):
    press(page, "Desulphurisation unit")
    page.get_by_role("tab", name="Lab file").click()
    press(page, "Use this plant's lab file")
    expect(page.get_by_text("198 process rows have a lab result")).to_be_visible()
    press(page, "Continue to Tune")
    expect(page.get_by_text("Press Tune to watch")).to_be_visible()
    page.get_by_text("Classic", exact=True).click()
    for button in ("Tune", "Try lags"):
        press(page, button)
    expect(page.get_by_text("Good fit")).to_be_visible()

    page.locator("summary", has_text="Delays").click()
    pick(page, "Slurry pH", "40 min")
    expect(page.get_by_text("have changed since the last run")).to_be_visible()
    for button in ("Tune", "See the results"):
        press(page, button)
    delays = json.loads(download(page, "Parameters").read_bytes())["delays"]
    assert (delays["Slurry pH"], delays["Oxidation air (Nm³/h)"]) == (4, 12)
    page.get_by_role("tab", name="Delays").click()
    expect(page.get_by_role("cell", name="Set", exact=True)).to_be_visible()

    open_page(page, "Predict")
    expect(page.get_by_text("of rows before it")).to_be_visible()
    upload(page, "rows to predict", SAMPLES / "simulated_desulphurisation.csv")
    expect(page.get_by_text("for want of history")).to_be_visible()
    page.locator("summary", has_text="Lab results").click()
    upload(page, "Lab results for these rows", SAMPLES / "simulated_desulphurisation_lab.csv")
    expect(page.get_by_text("Inside their 90% interval")).to_be_visible()


def test_a_lone_series_is_forecast_past_its_end(page, tmp_path):
    load_plant()[["time", "y"]].to_csv(tmp_path / "load.csv", index=False)
    page.locator("input[type=file]").first.set_input_files(tmp_path / "load.csv")
    press(page, "Continue to Tune")
    expect(page.get_by_text("Press Tune to watch")).to_be_visible()
    pick(page, "How far ahead", "6 h")
    expect(page.get_by_role("combobox", name="How far ahead")).to_have_value("6 h")
    page.get_by_text("Classic", exact=True).click()
    for button in ("Tune", "See the results"):
        press(page, button)
    assert len(pd.read_csv(download(page, "Forecast"))) == 6
    for tab, sign in {"Drivers": "Rise in RMSE", "Ageing": "Age of the model", "Model": "6 h ahead"}.items():
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(sign)).to_be_visible()
    open_page(page, "Predict")
    page.get_by_role("tab", name="What if").click()
    expect(page.get_by_text("Once the plant has settled")).to_be_visible()
