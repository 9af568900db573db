"""A real server and a real Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

PATIENCE = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
expect.set_options(timeout=PATIENCE)


def pytest_collection_modifyitems(items):
    """On a busy machine a browser can miss a step."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=2))


def launch_options(*arguments):
    """For the Chromium on the path, Edge on Windows, or else Playwright's own."""
    installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    channel = "msedge" if sys.platform == "win32" and not installed else None
    return {"executable_path": installed, "channel": channel, "args": [*QUIET, *arguments]}


@contextmanager
def serving(folder, *options, command=(sys.executable, "-m", "woakelm"), flags=("--port", "--no-browser")):
    """`flags` are the command's names for its port, and for opening no browser."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        [*command, flags[0], str(port), flags[1], *options],
        cwd=folder,
        env={**os.environ, "WOAKELM_HOME": str(folder)},
    )
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture(scope="module")
def serve():
    return serving


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    """Closed after each module: while it is open, Playwright occupies this thread's event loop."""
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(**launch_options())
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Chromium on PATH, or `playwright install chromium`")
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. No page may show a traceback or ask another host for anything."""
    pages, strays = [], []

    def refuse(route):
        strays.append(route.request.url)
        route.abort()

    def open_page(url):
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        context.set_default_timeout(PATIENCE)
        context.route(lambda asked: urlsplit(asked).hostname not in ("127.0.0.1", None), refuse)
        pages.append(context.new_page())
        pages[-1].goto(url)
        return pages[-1]

    yield open_page
    tracebacks = [text for page in pages for text in page.get_by_test_id("stException").all_inner_texts()]
    for page in pages:
        page.context.close()
    assert not tracebacks
    assert not strays


@pytest.fixture
def page(visit, address):
    return visit(address)
