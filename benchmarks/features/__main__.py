"""Every feature through the page, the command and Python, on a small and a large file, in one table.

Usage: python -m benchmarks.features [SMALL_ROWS LARGE_ROWS]
"""

import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import print_table
from benchmarks.features import by_command, in_python, on_page
from benchmarks.features.clicks import Click, empty_app, empty_clicks
from benchmarks.features.inputs import Inputs
from tests.browser.conftest import launch_options


def measure(folder, sizes, browser):
    """Seconds by feature, and then by size and interface."""
    found = defaultdict(dict)
    for size, rows in sizes.items():
        inputs = Inputs.write(folder / size, rows)
        interfaces = {
            "page": on_page.timings(inputs, browser, with_clicks=size == "Large"),
            "command": by_command.timings(inputs),
            "Python": in_python.timings(inputs),
        }
        for interface, timings in interfaces.items():
            for feature, seconds in timings:
                found[feature][f"{size}, {interface}"] = seconds
                print(f"{size}, {interface}, {feature}: {seconds}", file=sys.stderr)
    return found


def main(small=2_000, large=500_000):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, sync_playwright() as playwright:
        os.environ["WOAKELM_HOME"] = folder
        browser = playwright.chromium.launch(**launch_options())
        with empty_app(folder) as address, browser.new_page() as page:
            page.goto(address)
            empty = empty_clicks(page)
        found = measure(Path(folder), {"Small": small, "Large": large}, browser)
    found |= {f"{kind}: the empty app": {"Large, page": click} for kind, click in empty.items()}

    def line(feature, seconds):
        first = ratio = ""
        if isinstance(click := seconds.get("Large, page"), Click):
            seconds, first = {"Large, page": click.again}, f"{click.first:.2g}"
            ratio = f"{click.again / empty[feature.partition(':')[0]].again:.1f}"
        cells = {column: f"{seconds[column]:.3g}" if column in seconds else "" for column in found["Tune"]}
        return {"Feature": feature, **cells, "x empty app": ratio, "First click": first}

    print_table([line(feature, seconds) for feature, seconds in found.items()])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
