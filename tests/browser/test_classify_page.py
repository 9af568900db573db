import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_main_path import download, open_page, press
from tests.faults import faults
from woakelm import load_model

# Each would fetch or embolden if it were taken for markup.
LABELS = ("![x](/a.png)", "<b>hot</b>", "leak")


def test_from_a_file_to_a_vote_its_predictions_and_its_history(serve, visit, tmp_path):
    faults(100, labels=LABELS).to_csv(plant := tmp_path / "plant.csv", index=False)
    faults(40, seed=1, labels=LABELS).to_csv(later := tmp_path / "later.csv", index=False)
    with serve(tmp_path) as address:
        page = visit(address)
        page.locator("input[type=file]").first.set_input_files(plant)
        page.get_by_role("combobox", name="Target").fill("state")
        page.keyboard.press("Enter")
        press(page, "Continue to Classify")
        expect(page.get_by_text("state: 3 classes")).to_be_visible()

        press(page, "Test rows")
        page.locator("input[type=file]").set_input_files(later)
        expect(page.get_by_text("Test: 40 rows")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_text("The test rows come from later.csv")).to_be_visible()
        press(page, "Members")
        page.get_by_text("AdaBoost").click()
        page.keyboard.press("Escape")
        press(page, "Search")
        page.get_by_text("Slow", exact=True).click()
        page.keyboard.press("Escape")
        press(page, "Classify")
        page.wait_for_function("document.querySelector('.st-key-vote .chart')?._fullData?.[1].y?.length > 1")
        press(page, "Stop")
        expect(page.get_by_text("of the 40 test rows")).to_be_visible()

        for tab, words in {
            "All scores": "Commonest class",
            "Confusion matrix": "Named by the vote",
            "ROC and precision-recall": "Area under ROC",
            "Search": "sets of weights",
            "Model": "tested on later.csv",
        }.items():
            page.get_by_role("tab", name=tab).click()
            expect(page.get_by_role("tabpanel", name=tab).get_by_text(words)).to_be_visible()
        model = load_model(download(page, "Model"))
        assert len(model.ensemble.weighting.weights) == 10

        open_page(page, "Predict")
        expect(page.get_by_text("The file needs the columns")).to_be_visible()
        page.locator("input[type=file]").last.set_input_files(later)
        written = pd.read_csv(download(page, "Predictions"))
        assert written.prediction.tolist() == model.predict(pd.read_csv(later)).tolist()
        page.get_by_role("tab", name="What if").click()
        expect(page.get_by_text("has seen such conditions")).to_be_visible()

        page = visit(address)
        open_page(page, "History")
        press(page, "Reopen")
        expect(page.get_by_text("This is an earlier vote")).to_be_visible()
        expect(page.get_by_text("of the 40 test rows")).to_be_visible()
