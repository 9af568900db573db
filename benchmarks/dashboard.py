"""A classic run in Chromium beside the same run from Python, and the time that Stop takes."""

import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.common import DATA, print_table, timed
from benchmarks.features.clicks import seconds_until
from tests.browser.conftest import launch_options, serving
from woakelm import read_table
from woakelm.data.splits import SplitSettings
from woakelm.tuning.settings import SearchSettings
from woakelm.workflows.settings import TuneSettings
from woakelm.workflows.tune import tune

ROWS = 2_857  # 2,000 for training
REPEATS = 3


def click_until(page, button, words):
    press = page.get_by_role("button", name=button).dispatch_event
    return seconds_until(page, words, lambda: press("click"))


def open_tune_page(browser, address, path, pace):
    page = browser.new_page()
    page.goto(address)
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_role("button", name="Continue to Tune").click()
    for choice in ("Classic", "Random", pace):
        page.get_by_text(choice, exact=True).click()
        page.wait_for_timeout(1000)
    return page


def measure(name, browser, address, folder):
    pd.read_csv(DATA / "tables" / f"{name}.csv").head(ROWS).to_csv(
        path := folder / f"{name}.csv", index=False
    )
    table = read_table(path)
    settings = TuneSettings(
        table.frame.columns[-1], split=SplitSettings("random"), search=SearchSettings("classic")
    )
    runs = []
    for _ in range(REPEATS):
        with open_tune_page(browser, address, path, "Full speed") as page:
            shown = click_until(page, "Tune", "See the results")
            own = float(re.search(r"took ([\d.]+) s", page.get_by_text("The run took").inner_text())[1])
        runs.append((timed(tune, table, settings)[1], own, shown))
    with open_tune_page(browser, address, path, "Slow") as page:
        click_until(page, "Tune", "2 of 40")
        answer = click_until(page, "Stop", "Stopping")
    with open_tune_page(browser, address, path, "Slow") as page:
        click_until(page, "Tune", "2 of 40")
        stop = click_until(page, "Stop", "See the results")
    python, own, shown = np.median(runs, axis=0).tolist()
    return {
        "Set": name,
        "Python (s)": python,
        "Dashboard run (s)": own,
        "Ratio": own / python,
        "Click to verdict (s)": shown,
        "Stop answers (s)": answer,
        "Stop to verdict (s)": stop,
    }


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        serving(folder) as address,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(**launch_options())
        print_table([measure(name, browser, address, Path(folder)) for name in ("ccpp", "nox2015")])
