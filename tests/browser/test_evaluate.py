"""Evaluate and Words on a laptop's screen."""

from itertools import product

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from finsent.inference import dataset_models
from finsent.progress import Progress
from finsent.store import events, items
from finsent.training.options import Options
from finsent.training.specialising.build import specialise
from tests.browser.driving import (
    LAPTOP,
    choose,
    click_point,
    double_click,
    go,
    is_on_screen,
    press,
    shows,
    view,
)
from tests.browser.test_pages import HOSTILE

FIRMS = "Acme Borealis Cindral Dovetail Everhollow Ferrowick Glimmerton Hexford Isoline".split()
TOPICS = "oil gold banks courts dividends mergers elections airlines wheat housing rates".split()


@pytest.fixture(autouse=True)
def laptop(page):
    page.set_viewport_size(LAPTOP)


def lasso_everything(page):
    box = page.locator(".fs-map canvas").bounding_box()
    across, down = (box["x"] + 2, box["x"] + box["width"]), (box["y"] + 2, box["y"] + box["height"])
    page.mouse.move(across[0], down[0])
    page.mouse.down()
    for x, y in (1, 0), (1, 1), (0, 1):
        page.mouse.move(across[x], down[y])
    page.mouse.up()
    settle(page, 600)


def test_a_lassoed_region_is_listed_labelled_once_and_evaluated(page, serve, make_dataset):
    news = ["profit soared", "profit plunged", "holds a meeting", "names a chief"]
    texts = [f"{firm} {event}" for event, firm in product(news, FIRMS)]
    labels = ["positive"] * 9 + ["negative"] * 9 + ["neutral"] * 18
    dataset = make_dataset("d", [*texts, HOSTILE], [*labels, None])
    rows = items.find(dataset)
    page.goto(f"{serve().url}/evaluate?dataset=d&annotator=ann")
    view(page, "Map")
    expect(page.locator(".fs-map")).to_have_attribute("data-points", "37")
    assert is_on_screen(page, ".fs-map")

    hostile = "box => box.map.shown.at(-1).place"
    x, y = page.locator(".fs-map").evaluate(hostile)
    page.locator(".fs-map canvas").hover(position={"x": x, "y": y})
    expect(page.locator(".fs-map .tip span")).to_have_text(HOSTILE)

    for hidden in ("negative", "neutral"):
        page.locator(f"[data-kind={hidden}]").click()
    lasso_everything(page)
    shows(page, "10 items")
    press(page, "Label all as")
    page.get_by_role("menuitem", name="neutral").click()
    shows(page, "Label all 10 items of this region as neutral? With another label now: 9.")
    assert items.progress(dataset)[0] == 0
    events.label(rows["id"][:1], "positive", "bob")
    before = events.latest()
    double_click(page, "Label 10 items")
    shows(page, "Labelled otherwise by others: 1.")
    assert events.latest() == before + 10
    expect(page.locator("[data-kind=neutral]")).to_contain_text("neutral 27")
    double_click(page, "Undo")
    assert items.find(dataset)["label"].equals(rows["label"])

    press(page, "Areas")
    page.get_by_placeholder("Find words").fill("PROFIT")
    page.keyboard.press("Enter")
    shows(page, "18 items")
    press(page, "Evaluate these")
    is_tested = rows["split"] == "test"
    assert 0 < is_tested[:18].sum() < is_tested[:36].sum()
    shows(page, f"On {is_tested[:18].sum()} test rows")
    press(page, "Only the map's region")
    shows(page, f"On {is_tested[:36].sum()} test rows")


def test_own_models_with_twelve_labels_fit_the_screen_and_are_compared(page, serve, make_dataset):
    labels = (*TOPICS[:-1], "value", "<b>x</b> **y**")
    about = dict(zip(labels, (*TOPICS, "software"), strict=True))
    cases = list(product(labels, FIRMS, ("reports on", "talks about")))
    texts = [f"{firm} {verb} {about[label]}" for label, firm, verb in cases]
    dataset = make_dataset("d", texts, [case[0] for case in cases], label_set=labels)
    specialise("lr", dataset, Options(), Progress())
    old = dataset_models.active(dataset)["lr"]
    rows = items.find(dataset, "oil")
    events.label(rows["id"], "gold", "ann")
    events.label(items.find(dataset, "gold")["id"], "oil", "ann")
    specialise("lr", dataset, Options(), Progress())
    new = dataset_models.active(dataset)["lr"]
    url = serve().url

    page.goto(f"{url}/evaluate?dataset=d&old={old}&new={new}")
    swapped = (items.find(dataset, limit=36)["split"] == "test").sum()
    shows(page, f"It fixes 0 and breaks {swapped} ")
    page.get_by_text("Corrected labels", exact=True).click()
    shows(page, f"It fixes {swapped} and breaks 0 ")
    view(page, "Confusion matrices")
    assert "old=" not in page.url
    matrix = page.locator(".js-plotly-plot")
    click_point(page, matrix.locator(".point").nth(2 * len(labels) + 2))
    shows(page, "Labelled banks, and own lr says banks")
    assert is_on_screen(page, ".js-plotly-plot")
    assert is_on_screen(page, "[data-testid=stDataFrame]")

    go(page, "Words")
    choose(page, "Model", "lr for d")
    expect(page.locator(".fs-ranking > div").first).to_contain_text("gold")
    view(page, "Inside each model")
    choose(page, "Towards", labels[-1])
    expect(page.locator(".fs-ranking > div").first).to_contain_text("software")
    view(page, "Word by word")
    expect(page.locator("[data-reader]")).to_have_count(4)
    expect(page.locator("[data-reader=lr] .fs-label")).to_contain_text("negative")
    expect(page.locator("[data-reader=transformer] .fs-label")).to_contain_text("positive")
    choose(page, "Models", "for d")
    page.get_by_role("textbox", name="Text").fill(f"Acme talks about software {HOSTILE}")
    page.keyboard.press("Enter")
    expect(page.locator("[data-reader='own lr'] .fs-run").last).to_have_text(labels[-1])
    assert page.locator(".katex, img[src$='/y.png']").count() == 0

    page.goto(f"{url}/evaluate?dataset=d&old=lr-gone&new={new}")
    shows(page, "There is no version lr-gone")
