import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.plants import plant
from woakelm import load_model

# Each would fetch, link or embolden if it were taken for markup.
AWKWARD = {
    "a": "![x](http://127.0.0.1:9/a.png)",
    "b": "<b>bold</b> $x$",
    "y": "<a href='//127.0.0.1:9'>y</a> :red[z]",
}


@pytest.fixture
def plant_file(tmp_path):
    plant().rename(columns=AWKWARD).to_csv(path := tmp_path / "plant.csv", index=False)
    return path


def press(page, name):
    page.get_by_role("button", name=name).click()


def open_page(page, name):
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, level=1)).to_be_visible()


def download(page, name):
    with page.expect_download() as arriving:
        page.get_by_role("button", name=name).first.click()
    return arriving.value.path()


def start_tuning(page, file, *choices):
    page.locator("input[type=file]").first.set_input_files(file)
    press(page, "Continue to Tune")
    expect(page.get_by_text("Press Tune to watch")).to_be_visible()
    for choice in choices:
        page.get_by_text(choice, exact=True).click()
    press(page, "Tune")


def chart_reaches(page, iteration):
    tries = "document.querySelector('.st-key-search .chart')?._fullData?.[0].x"
    page.wait_for_function(f"n => {tries}?.at(-1) >= n", arg=iteration)


def test_from_upload_to_download_and_on_to_new_rows(page, plant_file, run, tmp_path):
    start_tuning(page, plant_file)
    press(page, "See the results")
    expect(page.get_by_text(f"Good fit: the model predicts {AWKWARD['y'][:8]}")).to_be_visible()
    parameters = json.loads(download(page, "Parameters").read_bytes())
    command = run("tune", plant_file, "--target", AWKWARD["y"], "--out", tmp_path / "out", "--json")
    assert parameters["parameters"] == json.loads(command.out)["parameters"]
    model = load_model(download(page, "Model"))
    report = download(page, "Report").replace(tmp_path / "report.html")

    for tab, sign in {
        "Residuals": "Sound errors",
        "Drivers": "Rise in RMSE",
        "Search": "Rows fitted",
        "Model": "SHA-256",
    }.items():
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(sign)).to_be_visible()
        expect(page.locator("[data-testid=stMain] :is(img, b, .katex, a[href*=':9'])")).to_have_count(0)

    open_page(page, "Predict")
    page.locator("input[type=file]").last.set_input_files(plant_file)
    answers = pd.read_csv(download(page, "Predictions"))
    assert answers.prediction.to_numpy() == pytest.approx(model.predict(pd.read_csv(plant_file)))
    page.get_by_role("tab", name="What if").click()
    expect(page.get_by_text("The model has seen such conditions")).to_be_visible()
    page.get_by_role("slider").first.press("End")
    expect(page.get_by_text("is outside its training range")).to_be_visible()

    page.goto(report.as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(5)


def test_a_paced_run_survives_pages_and_reloads_and_stop_keeps_its_best(page, plant_file):
    start_tuning(page, plant_file, "Classic", "Slow")
    chart_reaches(page, 2)
    open_page(page, "Results")
    expect(page.get_by_text("A run is under way")).to_be_visible()
    open_page(page, "Tune")
    page.reload()
    chart_reaches(page, 4)
    press(page, "Stop")
    expect(page.get_by_text("Replay")).to_be_visible()
    press(page, "See the results")
    page.get_by_role("tab", name="Search").click()
    expect(page.get_by_text("The search was stopped after")).to_be_visible()


def test_reversed_bounds_lose_nothing_and_a_bound_that_was_hit_widens(page, plant_file):
    start_tuning(page, plant_file, "Classic")
    expect(page.get_by_role("button", name="See the results")).to_be_visible()
    page.get_by_text("Bounds and effort").click()
    top = page.get_by_role("spinbutton", name="log C to")
    top.fill("-3")
    top.press("Enter")
    expect(page.get_by_text("are reversed")).to_be_visible()
    top.fill("0")
    press(page, "Method")  # the click that closes the menu brings the value with it
    expect(page.get_by_text("have changed since the last run")).to_be_visible()
    page.keyboard.press("Escape")
    for button in ("Tune", "See the results", "Widen and tune again", "See the results", "Refit on all rows"):
        press(page, button)
    expect(page.get_by_text("Refitted on all rows").first).to_be_visible()
    page.get_by_role("tab", name="Model").click()
    expect(page.get_by_text("log C from -2 to 2")).to_be_visible()


def test_plotly_comes_once_and_a_chart_keeps_its_zoom_through_tabs_and_pages(page, plant_file):
    start_tuning(page, plant_file, "Classic")
    press(page, "See the results")
    expect(page.get_by_text("90% interval", exact=True)).to_be_visible()
    page.evaluate("Plotly.relayout(document.querySelector('.chart'), {'xaxis.range': [3, 9]}).then(() => 0)")
    page.get_by_role("tab", name="Residuals").click()
    expect(page.get_by_text("Sound errors")).to_be_visible()
    open_page(page, "Tune")
    page.go_back()
    page.wait_for_function("document.querySelector('.chart')?.layout?.xaxis.range.join() === '3,9'")
    fetched = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert sum("plotly" in address.lower() for address in fetched) == 1


def test_visitors_of_a_shared_server_see_only_their_own(serve, visit, plant_file, tmp_path):
    with serve(tmp_path, "--shared") as address:
        first = visit(address)
        start_tuning(first, plant_file, "Classic")
        press(first, "See the results")
        expect(first.get_by_role("tab", name="Fit")).to_be_visible()
        second = visit(first.url)
        expect(second.get_by_text("There is no result yet")).to_be_visible()
        open_page(second, "History")
        expect(second.get_by_text("Finished runs will appear here")).to_be_visible()
        first.goto(f"{address}/history")
        press(first, "Reopen")
        expect(first.get_by_text("Good fit")).to_be_visible()


def test_the_wheel_works_outside_the_checkout(serve, visit, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, Path(__file__).parents[2]], check=True, capture_output=True)
    venv.create(home := tmp_path / "environment")
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python = Path(paths["scripts"]) / Path(sys.executable).name
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True, capture_output=True)
    # The dependencies are borrowed. A plain path brings no editable install with it.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    with serve(tmp_path, command=[Path(paths["scripts"]) / "woakelm"]) as address:
        page = visit(address)
        for button in ("Desulphurisation unit", "Continue to Tune"):
            press(page, button)
        expect(page.get_by_text("Press Tune to watch")).to_be_visible()
        press(page, "Tune")
        expect(page.get_by_text("Good fit")).to_be_visible()


@pytest.mark.parametrize("name", ["Folds5x2_pp.xlsx", "Concrete_Data.xls"])
def test_real_workbooks(page, shared_data, name):
    start_tuning(page, shared_data / "exports" / name, "Classic")
    press(page, "See the results")
    assert json.loads(download(page, "Parameters").read_bytes())["metrics"]["test"]["r2"] > 0.8
