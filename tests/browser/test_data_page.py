import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.steps import open_tab, pick, says, settle


def plant_csv(name="plant.csv", start="2024-03-13", rows=200, **extra):
    random = np.random.default_rng(rows)
    frame = pd.DataFrame({"Time": pd.date_range(start, periods=rows, freq="h"), **extra})
    frame[["Flow", "Temp", "Purity"]] = random.normal(50, 5, (rows, 3)).round(2)
    return file(name, frame.to_csv(index=False).encode())


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def upload(page, *files):
    page.locator("input[type=file]").first.set_input_files(list(files))


def press(page, name):
    page.get_by_role("button", name=name).click()


@pytest.fixture
def sample(page):
    press(page, "Desulphurisation unit")
    says(page, "2,389 of 2,500 rows and 10 inputs")
    return page


@pytest.mark.parametrize(
    ("name", "way", "verdict"),
    [("Desulphurisation unit", "Tune", "Good fit"), ("Pump faults", "Classify", "The vote")],
)
def test_a_verdict_on_a_sample_is_three_clicks_away(page, name, way, verdict):
    page.evaluate("window.clicks = 0; document.addEventListener('click', () => clicks++, true)")
    for label in (name, f"Continue to {way}", re.compile(f"^(play_arrow )?{way}$")):
        button = page.get_by_role("button", name=label)
        expect(button).to_be_in_viewport(ratio=1)
        button.click()
    expect(page.get_by_text(verdict).first).to_be_in_viewport()
    assert page.evaluate("clicks") == 3


def test_every_tab_fits_a_laptop_screen(sample):
    for name in sample.get_by_role("tab").all_inner_texts():
        open_tab(sample, name)
        expect(sample.get_by_role("tabpanel", name=name)).to_be_in_viewport(ratio=0.97)


def test_a_default_is_undone_with_one_click_and_the_choice_outlasts_the_page(sample):
    expect(sample.get_by_role("button", name="Continue to Tune")).to_be_in_viewport()
    open_tab(sample, "Cleaning")
    press(sample, "Keep the rows")
    says(sample, "Keep the shutdowns")
    press(sample, "Fill instead")
    says(sample, "2,496 of 2,500 rows")
    press(sample, "Continue to Tune")
    expect(sample.get_by_role("heading", name="Tune", exact=True)).to_be_visible()
    sample.get_by_role("link", name="Data").first.click()
    says(sample, "2,496 of 2,500 rows")
    sample.reload()
    says(sample, "2,496 of 2,500 rows")


def test_a_drag_over_the_trend_leaves_a_period_out(sample):
    open_tab(sample, "Trends")
    strip = sample.locator(".js-plotly-plot .nsewdrag").first
    strip.hover(position={"x": 600, "y": 20})
    box = strip.bounding_box()
    sample.mouse.down()
    sample.mouse.move(box["x"] + 700, box["y"] + 22, steps=5)
    sample.mouse.up()
    press(sample, "Leave out 2025-03-1")
    expect(sample.get_by_text("2,389 of 2,500 rows")).to_be_hidden()
    open_tab(sample, "Cleaning")
    press(sample, "Undo")
    says(sample, "2,389 of 2,500 rows")


def test_saved_settings_clean_the_next_export(page, visit, address):
    upload(page, plant_csv(Grade=["A", "B", "B", "C"] * 50))
    pick(page, "Target", "Temp")
    open_tab(page, "Cleaning")
    page.get_by_text("Leave out rows by a rule").click()
    pick(page, "Leave out rows where", "Grade")
    expect(page.get_by_role("combobox", name="Value")).to_be_visible()
    press(page, "Add rule")
    says(page, "150 of 200 rows")
    open_tab(page, "Settings file")
    with page.expect_download() as download:
        press(page, "Save settings")
    saved = download.value.path().read_bytes()
    assert "Grade" in json.dumps(json.loads(saved))

    later = visit(address)
    later.get_by_text("Start from saved settings").click()
    later.locator("input[type=file]").last.set_input_files(file("settings.json", saved))
    says(later, "are in force")
    upload(later, plant_csv("april.csv", "2024-04-13", 100, Grade=["A", "B"] * 50))
    says(later, "50 of 100 rows")
    expect(later.get_by_role("combobox", name="Target")).to_have_value("Temp")


def test_errors_lose_neither_the_upload_nor_the_settings(page):
    upload(page, plant_csv(Fixed=1, **{"![x](x.png) <b>grade</b>": ["A", "B"] * 100}))
    pick(page, "Target", "![x](x.png) <b>grade</b>")
    expect(page.get_by_role("button", name="Continue to Classify")).to_be_enabled()
    for tab in ("Quality", "Correlation", "Preview"):
        open_tab(page, tab)
        expect(page.get_by_role("tabpanel", name=tab)).to_contain_text("![x](x.png) <b>grade</b>")
    pick(page, "Target", "Fixed")
    says(page, "'Fixed' is constant")
    expect(page.get_by_role("button", name="Continue to Tune")).to_be_disabled()
    for tab in ("Quality", "Trends", "Correlation", "Cleaning"):
        open_tab(page, tab)
    pick(page, "Target", "Flow")
    says(page, "All 200 rows and 3 inputs")
    upload(page, file("empty.csv", b"\n\n"))
    press(page, "Go back to plant.csv")
    says(page, "All 200 rows and 3 inputs")
    expect(page.get_by_role("combobox", name="Target")).to_have_value("Flow")


def test_several_files_are_stacked_and_the_reading_can_be_corrected(page):
    upload(page, plant_csv("march.csv"), plant_csv("april.csv", "2024-04-13", 100))
    says(page, "All 300 rows and 2 inputs")
    open_tab(page, "Reading")
    press(page, "Remove april.csv")
    says(page, "All 200 rows")
    pick(page, "Time column", "No time column")
    says(page, "1 column left out")


def test_a_long_list_of_inputs_waits_behind_a_button(page):
    tags = {f"Tag {tag}": np.random.default_rng(tag).normal(size=200) for tag in range(70)}
    upload(page, plant_csv(**tags))
    says(page, "72 inputs")
    press(page, "Choose the inputs")
    page.get_by_role("combobox", name="Inputs").press("Backspace")
    says(page, "71 inputs")
    page.keyboard.press("Escape")
    settle(page)
    press(page, "Default inputs")
    says(page, "72 inputs")


def test_a_failed_upload_loses_no_lab_file(sample):
    open_tab(sample, "Lab file")
    press(sample, "Use this plant's lab file")
    says(sample, "198 of 2,500 rows")
    upload(sample, file("empty.csv", b"\n"))
    press(sample, "Go back to")
    says(sample, "198 of 2,500 rows")
    press(sample, "Samples")
    sample.get_by_role("menuitem", name="Desulphurisation unit").click()
    says(sample, "2,389 of 2,500 rows")


def test_a_question_without_a_few_answers_points_to_its_box(page):
    days = ",".join(f"2024-03-{day}" for day in range(13, 29))
    tags = (
        f"{tag}," + ",".join(map(str, np.random.default_rng(0).random(16))) for tag in ("Flow", "Temp", "pH")
    )
    upload(page, file("sideways.csv", "\n".join([f"Tag,{days}", *tags]).encode()))
    says(page, "set Header row under Correct the reading")
    pick(page, "Header row", "Row 1")
    says(page, "3 rows and 17 columns")


def test_an_ambiguous_date_is_settled_with_one_click(page):
    random = np.random.default_rng(0)
    lines = [
        f"{day:02}/{month:02}/2024,{random.random()},{random.random()}"
        for day, month in random.integers(1, 13, (40, 2))
    ]
    upload(page, file("lab.csv", "\n".join(["Date,Flow,Purity", *lines]).encode()))
    press(page, "Day first")
    says(page, "All 40 rows and 1 input")
