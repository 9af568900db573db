"""Steps that wait for the page as a person would."""

from playwright.sync_api import expect

# A transition that has been cut short rejects. One without an end, such as a spinner's, is not waited for.
UNTIL_MOTIONLESS = """async () => {
    const ends = (motion) => motion.effect.getComputedTiming().endTime < Infinity;
    await Promise.allSettled(document.getAnimations().filter(ends).map((motion) => motion.finished));
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-stale=true]")).to_have_count(0)
    page.evaluate(UNTIL_MOTIONLESS)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    expect(page.get_by_role("tabpanel", name=name)).not_to_be_empty()
    settle(page)


def pick(page, label, option):
    """Any scroll closes a list. Reaching into an expander as it opens would scroll it until it is open."""
    box = page.get_by_role("combobox", name=label).first
    box.wait_for()
    settle(page)
    box.scroll_into_view_if_needed()
    settle(page)  # a scroll is reported a frame late
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def says(page, words):
    expect(page.get_by_text(words).first).to_be_visible()
