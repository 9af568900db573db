"""The seconds of each feature in Chromium, from the user's act to the answer on the page."""

import time
from functools import partial

from benchmarks.features.clicks import back_and_forth, click_seconds, seconds_until
from benchmarks.features.inputs import GRADE, MAX_LAG
from tests.browser.conftest import serving
from tests.browser.steps import pick, settle

PATIENCE = 900_000
PAGES = ("Data", "Tune", "Results", "Predict", "Compare", "Classify", "History")


def timings(inputs, browser, with_clicks):
    start = time.perf_counter()
    with serving(inputs.folder) as address, browser.new_page() as page:
        yield "Start", time.perf_counter() - start
        page.set_default_timeout(PATIENCE)
        yield "First paint", seconds_until(page, "Did my file arrive whole", lambda: page.goto(address))
        page.wait_for_timeout(3000)  # while its user looks for a file
        user = User(page)
        yield "Read and check a file", user.load(inputs.plant)
        yield "Tune", user.tune()
        user.go_to("Results")
        yield from user.downloads("Tune")
        user.go_to("Predict")
        yield "Predict a file", seconds_until(page, "lie inside", partial(user.upload, inputs.plant))
        user.go_to("History")
        yield "Reopen a run", user.press("Reopen the latest", "Refit on all rows")
        user.go_to("Compare")
        yield "Compare", user.press("Compare", "Workbook")
        yield from user.downloads("Compare")
        if with_clicks:
            yield from user.clicks()

        yield from _other_runs(user, inputs)
        user.load(inputs.graded)
        pick(page, "Target", GRADE)
        settle(page)
        user.go_to("Classify")
        yield "Classify", user.press("Classify", "Workbook")
        yield from user.downloads("Classify")
        if with_clicks:
            yield from user.tabs("Classify")


def _other_runs(user, inputs):
    def with_lags():
        pick(user.page, "The plant answers within", f"{MAX_LAG} min")

    def selecting():
        user.button("Method").click()
        user.page.get_by_text("Select inputs").click()
        settle(user.page)
        user.page.keyboard.press("Escape")

    for feature, choose in {
        "Tune, classic": user.choice("Classic").click,
        "Tune with lags": with_lags,
        "Tune and select inputs": selecting,
    }.items():
        user.load(inputs.shorter)
        yield feature, user.tune(choose)


class User:
    def __init__(self, page):
        self.page, self.address = page, page.url.partition("?")[0]

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def choice(self, name):
        return self.page.get_by_role("radio", name=name)

    def link(self, name):
        return self.page.get_by_test_id("stSidebar").get_by_role("link", name=name)

    def go_to(self, name):
        click_seconds(self.link(name))

    def press(self, name, answer):
        settle(self.page)
        return seconds_until(self.page, answer, self.button(name).click)

    def upload(self, path):
        self.page.locator("input[type=file]").last.set_input_files(path)

    def load(self, path):
        """Into a fresh workspace."""
        self.page.goto(self.address)
        field = self.page.locator("input[type=file]").first
        field.wait_for(state="attached")
        settle(self.page)
        return seconds_until(self.page, "Continue to", partial(field.set_input_files, path))

    def tune(self, choose=lambda: None):
        self.go_to("Tune")
        choose()
        self.page.wait_for_timeout(1000)
        return self.press("Tune", "See the results")

    def downloads(self, name):
        for place in ("stMain", "stPopoverBody"):
            if place == "stPopoverBody":
                click_seconds(self.button("More"))
            buttons = self.page.get_by_test_id(place).get_by_test_id("stDownloadButton")
            for button in buttons.locator("button:visible").all():
                start = time.perf_counter()
                with self.page.expect_download() as arriving:
                    button.dispatch_event("click")
                arriving.value.path()
                yield f"{name}: {arriving.value.suggested_filename}", time.perf_counter() - start
                settle(self.page)
                if place == "stPopoverBody" and not buttons.count():  # a download has closed the menu
                    click_seconds(self.button("More"))
        self.page.keyboard.press("Escape")

    def clicks(self):
        """Each is named by its kind, a colon and its place."""
        for name in PAGES:
            self.go_to(away := "Predict" if name == "Classify" else "Classify")
            yield f"link: {name}", back_and_forth(self.link(name), self.link(away))
            self.go_to(name)
            yield from self.tabs(name)
            if name == "Tune":
                yield "choice: Pace", back_and_forth(self.choice("Slow"), self.choice("Full speed"))
                yield "choice: Preset", back_and_forth(self.choice("Classic"), self.choice("Auto"))

    def tabs(self, name):
        tabs = self.page.get_by_role("tab").all()
        for tab, before in reversed(list(zip(tabs, tabs[1:] + tabs[:1], strict=True))):
            label = tab.inner_text()
            yield f"tab: {name}, {label}", back_and_forth(tab, before)
            click_seconds(tab)
