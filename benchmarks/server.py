"""Eight visitors in Chromium tune different files on one shared server, until 100 runs are done.

Each run has a new file, and its parameters must equal those of the same run from Python.
"""

import argparse
import asyncio
import json
import os
import re
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.async_api import async_playwright

from benchmarks.common import print_table
from tests.browser.conftest import launch_options, serving
from tests.plants import plant
from woakelm import read_table
from woakelm.workflows.settings import TuneSettings
from woakelm.workflows.tune import tune

PATIENCE = 300_000
RUNS_IN_A_TAB = 7  # and then it is abandoned for a new one


class Visitor:
    def __init__(self, context, address):
        self.context, self.address, self.page = context, address, None
        self.runs, self.waits, self.places = 0, [], []

    async def tune(self, path):
        """The parameters that the dashboard gives for a file."""
        await self.open_data_page()
        page = self.page
        await page.locator("input[type=file]").first.set_input_files(path)
        await page.get_by_text(f"{path.name} ·").wait_for()  # it has been read
        await self.press("Continue to Tune", page.get_by_text("Press Tune to watch"))
        ready = page.get_by_role("button", name="See the results")
        await self.press("Tune", page.get_by_role("button", name="Stop").or_(ready).first)
        self.places += map(int, re.findall(r"place in the queue: (\d+)", await page.inner_text("body")))
        parameters = page.get_by_role("button", name="Parameters").first
        await self.press("See the results", parameters)
        async with page.expect_download() as arriving:
            await parameters.click()
        assert not await page.get_by_test_id("stException").count()
        return json.loads((await (await arriving.value).path()).read_bytes())

    async def open_data_page(self):
        if self.runs % RUNS_IN_A_TAB:
            await self.page.get_by_test_id("stSidebar").get_by_role("link", name="Data").click()
        else:
            if self.page:
                await self.page.close()
            self.page = await self.context.new_page()
            await self.page.goto(self.address)
        self.runs += 1

    async def press(self, name, answer):
        await self.page.get_by_role("button", name=name).click()
        start = time.perf_counter()
        await answer.wait_for()
        self.waits.append(time.perf_counter() - start)


def is_right(record, path):
    table = read_table(path)
    expected = json.loads(json.dumps(tune(table, TuneSettings(table.frame.columns[-1])).summary()))
    is_own = record["data"]["fingerprint"] == table.fingerprint
    return is_own and all(record[key] == expected[key] for key in ("target", "parameters", "metrics"))


async def load(address, server, paths, count):
    ahead, records, memory = list(paths), {}, []

    async def visit(visitor):
        while ahead:
            path = ahead.pop(0)
            records[path] = await visitor.tune(path)
            memory.append(server.memory_info().rss / 1e6)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**launch_options("--disable-gpu"))
        visitors = [
            Visitor(await browser.new_context(reduced_motion="reduce"), address) for _ in range(count)
        ]
        for visitor in visitors:
            visitor.context.set_default_timeout(PATIENCE)
        await asyncio.gather(*map(visit, visitors))
    return visitors, records, memory


def main(runs, count, rows):
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        serving(folder, "--shared") as address,
    ):
        paths = [Path(folder, f"plant{seed}.csv") for seed in range(runs)]
        for seed, path in enumerate(paths):
            plant(rows, seed).rename(columns={"y": f"y{seed}"}).to_csv(path, index=False)
        server = next(each for each in psutil.Process(os.getpid()).children() if "--shared" in each.cmdline())
        start = time.perf_counter()
        visitors, records, memory = asyncio.run(load(address, server, paths, count))
        seconds, busy = time.perf_counter() - start, sum(server.cpu_times()[:2])
        right = sum(is_right(record, path) for path, record in records.items())
    median, slow = np.percentile([wait for each in visitors for wait in each.waits], [50, 95]).tolist()
    summary = {
        "Visitors": count,
        "Right results": f"{right} of {runs}",
        "Last place in the queue": max((place for each in visitors for place in each.places), default=0),
        "Click to answer, median (s)": median,
        "95th percentile (s)": slow,
        "Wall time (s)": seconds,
        "Server CPU (s)": busy,
    }
    print_table([summary])
    print_table(
        [
            {
                "Runs": f"{part[0] + 1} to {part[-1] + 1}",
                "Server memory, median (MB)": float(np.median(np.take(memory, part))),
            }
            for part in np.array_split(np.arange(runs), min(runs, 10))
        ]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"runs": 100, "visitors": 8, "rows": 150}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    main(*vars(parser.parse_args()).values())
