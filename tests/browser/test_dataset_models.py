from playwright.sync_api import expect

from benchmarks.harness import settle
from finsent.inference import dataset_models
from finsent.store import events, items
from tests.browser.driving import choose, double_click, shows, view
from tests.test_quick import STANCES, TRUTH


def test_one_button_gives_a_dataset_models_that_the_api_answers_with(page, serve, make_dataset):
    fed = make_dataset("fed", list(TRUTH)[:64], label_set=tuple(STANCES))
    server = serve()
    page.goto(f"{server.url}/train?dataset=fed")
    settle(page)
    view(page, "For a dataset")
    shows(page, "Label 10 more")

    rows = items.find(fed)
    for label, part in rows.groupby(rows["text"].map(TRUTH)):
        events.label(part["id"], label, "ann")
    page.reload()
    settle(page)
    view(page, "For a dataset")
    page.get_by_role("button", name="Clear all").click()
    choose(page, "Models", "lr")
    page.keyboard.press("Escape")
    double_click(page, "Train for this dataset")
    shows(page, "lr leads")
    expect(page.get_by_test_id("stDataFrame").first).to_contain_text("64, cross-validated")
    assert len(dataset_models.cards(fed)) == 1

    asked = {"texts": ["Officials will cut rates"], "for": "fed"}
    [answer] = page.request.post(f"{server.url}/api/predict", data=asked).json()["predictions"]
    assert answer["lr_label"] == "dovish"
