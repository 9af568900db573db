"""How long a click takes, by the browser's own clock, and how long the same takes in an empty app."""

import shutil
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.browser.conftest import serving

HERE = Path(__file__).parent
REPEATS = 3

# Ends when the script has run and the page has stopped changing, so drawing a chart counts.
UNTIL_STILL = """(target) => new Promise((done, fail) => {
    const app = document.querySelector("[data-testid=stApp]");
    let still = setTimeout(() => fail(new Error("The click changed nothing.")), 5000);
    const observer = new MutationObserver(() => {
        const seconds = (performance.now() - start) / 1000;
        clearTimeout(still);
        if (app.dataset.testScriptState !== "notRunning") return;
        still = setTimeout(() => { observer.disconnect(); done(seconds); }, 400);
    });
    const changes = { childList: true, characterData: true, attributeFilter: ["data-test-script-state"] };
    observer.observe(app, { subtree: true, ...changes });
    const start = performance.now();
    target.click();
})"""


class Click(NamedTuple):
    first: float
    again: float


def click_seconds(target):
    return target.evaluate(UNTIL_STILL)


def seconds_until(page, words, act):
    """For work that goes on after the script has run."""
    start = time.perf_counter()
    act()
    shows = "(words) => document.querySelector('[data-testid=stMain]')?.textContent.includes(words)"
    page.wait_for_function(shows, arg=words, polling=20)
    return time.perf_counter() - start


def back_and_forth(there, back):
    """The seconds of a click on `there`, which a click on `back` undoes each time."""
    seconds = []
    for _ in range(1 + REPEATS):
        seconds.append(click_seconds(there))
        click_seconds(back)
    return Click(seconds[0], median(seconds[1:]))


@contextmanager
def empty_app(folder):
    """Served with the dashboard's own configuration."""
    app = shutil.copytree(HERE / "empty_app", Path(folder, "empty_app"))
    shutil.copytree(HERE.parents[1] / ".streamlit", app / ".streamlit")
    command = sys.executable, "-m", "streamlit", "run", "app.py"
    with serving(app, command=command, flags=("--server.port", "--server.headless=true")) as address:
        yield address


def empty_clicks(page):
    """Seconds for each kind of click."""
    page.get_by_role("tab", name="First").wait_for()
    page.wait_for_timeout(1000)
    link, tab = (lambda name, role=role: page.get_by_role(role, name=name) for role in ("link", "tab"))
    return {
        "choice": back_and_forth(
            page.get_by_role("radio", name="Two"), page.get_by_role("radio", name="One")
        ),
        "tab": back_and_forth(tab("Second"), tab("First")),
        "link": back_and_forth(link("Other"), link("Home")),
    }
