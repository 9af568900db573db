import json

import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_main_path import AWKWARD, download, open_page, press
from tests.plants import plant


def enter(page, label, value):
    press(page, "Effort")
    box = page.get_by_role("spinbutton", name=label)
    box.fill(str(value))
    box.press("Enter")
    page.keyboard.press("Escape")
    expect(box).to_be_hidden()


def test_a_race_from_refusal_through_stop_to_downloads(page, run, tmp_path):
    plant().rename(columns=AWKWARD).to_csv(file := tmp_path / "plant.csv", index=False)
    page.locator("input[type=file]").first.set_input_files(file)
    press(page, "Continue to Tune")
    expect(page.get_by_text("Press Tune to watch")).to_be_visible()
    open_page(page, "Compare")
    enter(page, "Evaluations", 5)
    expect(page.get_by_text("smaller than the population of 25")).to_be_visible()
    enter(page, "Evaluations", 3000)
    expect(page.get_by_text("minutes.")).to_be_visible()

    press(page, "Compare")
    page.wait_for_function("document.querySelector('.st-key-race .chart')?.data?.length >= 12")
    page.reload()
    press(page, "Stop")
    expect(page.get_by_text("Only finished runs count")).to_be_visible()

    enter(page, "Runs", 2)
    expect(page.get_by_text("This is an earlier comparison")).to_be_visible()
    enter(page, "Evaluations", 40)
    expect(page.get_by_text("about 5 seconds")).to_be_visible()
    press(page, "Compare")
    expect(page.get_by_text("14 runs took")).to_be_visible()
    expect(page.get_by_text("This is an earlier comparison")).to_have_count(0)
    signs = {
        "Standings": "Holm",
        "Run by run": "never",
        "Where each searched": "RMSE above the best",
        "Rules": "SHA-256",
    }
    for tab, sign in signs.items():
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(sign)).to_be_visible()
        expect(page.locator("[data-testid=stMain] :is(img, b, .katex, a[href*=':9'])")).to_have_count(0)

    report = download(page, "Report").replace(tmp_path / "comparison.html")
    press(page, "More")
    assert len(pd.read_csv(download(page, "Every evaluation"))) == 7 * 2 * 40
    command = run("compare", file, "--target", AWKWARD["y"], "--runs", 2, "--budget", 40, "--json")
    assert json.loads(download(page, "Summary").read_bytes())["verdict"] == json.loads(command.out)["verdict"]
    page.goto(report.as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
