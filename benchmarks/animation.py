"""Records docs/tune.gif: the dashboard tunes on a sample, from the button to the verdict."""

import io
import tempfile
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.conftest import launch_options, serving

GIF = Path(__file__).parents[1] / "docs" / "tune.gif"
SCREEN = {"width": 1240, "height": 720}
COLOURS = 255
FRAME_SECONDS = 0.25
FIRST_MS, FRAME_MS, LAST_MS = 1200, 160, 3500


def record(page):
    """Frames of the search, between one before it and one of each page after it."""

    def frame(after=0.0):
        page.wait_for_timeout(1000 * after)
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")

    def press(name, role="button"):
        page.get_by_role(role, name=name).click()
        page.mouse.move(SCREEN["width"] - 1, 1)

    for name in ("Desulphurisation unit", "Continue to Tune"):
        press(name)
    press("Brisk", role="radio")
    frames = [frame(after=1)]
    press("Tune")
    page.get_by_text("Best so far").wait_for()
    while page.get_by_text("Searching").is_visible():
        started = time.monotonic()
        frames.append(frame())
        time.sleep(max(0, started + FRAME_SECONDS - time.monotonic()))
    page.get_by_text("Replay").wait_for()
    frames.append(frame(after=1))
    press("See the results")
    page.get_by_text("90% interval", exact=True).wait_for()
    return [*frames, frame(after=1)]


def save(frames):
    first, *others = _in_one_palette(frames[:-1]) + _in_one_palette(frames[-1:])
    durations = [FIRST_MS, *[FRAME_MS] * (len(frames) - 3), LAST_MS, LAST_MS]
    first.save(GIF, save_all=True, append_images=others, duration=durations, loop=0)


def _in_one_palette(frames):
    """And without dithering, so that a frame holds only what has changed."""
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * len(frames)))
    for place, frame in enumerate(frames):
        sheet.paste(frame, (0, place * height))
    sheet = sheet.quantize(COLOURS, dither=Image.Dither.NONE)
    return [sheet.crop((0, top, width, top + height)) for top in range(0, sheet.height, height)]


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        serving(folder) as address,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(**launch_options()).new_page(viewport=SCREEN)
        page.set_default_timeout(120_000)
        page.goto(address)
        save(record(page))
    print(f"{GIF.name}: {GIF.stat().st_size / 1e6:.2f} MB")
