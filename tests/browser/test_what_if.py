"""What if on Compare, and Compare with a dataset's own models."""

import re
from urllib.parse import quote

from playwright.sync_api import expect

from finsent.analysis.what_if import PRESETS
from finsent.progress import Progress
from finsent.store import corrections
from finsent.training.options import Options
from finsent.training.specialising.build import specialise
from tests.browser.driving import (
    LAPTOP,
    double_click,
    downloaded_rows,
    go,
    is_on_screen,
    paste,
    pick_row,
    press,
    shows,
    view,
)

HOSTILE = "<img src=/y.png> **b** $A$"


def test_a_picked_text_is_pinned_and_the_models_follow_its_edits(page, serve):
    page.set_viewport_size(LAPTOP)
    page.goto(serve().url)
    expect(page.locator("[data-model]")).to_have_count(4)
    expect(page.get_by_role("button", name="General models")).to_have_count(0)
    paste(page, "Costs fell 3%\nProfit rose 20%")
    pick_row(page, 0)
    page.keyboard.press("ArrowDown")
    expect(page.locator(".fs-text")).to_have_text("Profit rose 20%")

    view(page, "What if")
    pinned, edited = page.locator(".fs-pair .pinned"), page.locator(".fs-pair .edited")
    box = page.get_by_role("textbox", name="Edit the text")
    expect(page.locator(".fs-list td button")).to_have_text(["Negation", "Opposite verb"])
    double_click(page, "Opposite verb")
    expect(box).to_have_value("Profit fell 20%")
    expect(pinned.locator("del")).to_have_text("rose")
    expect(edited.locator("ins")).to_have_text("fell")
    expect(page.locator(".fs-card.changed header")).to_contain_text(["→ ▼ negative"] * 4)
    expect(page.locator("[data-model=lr] .fs-bar b").first).to_have_text(re.compile(r"\+\d\d"))
    assert is_on_screen(page, "[data-model=transformer]")

    double_click(page, "Pin the edit")
    expect(pinned).to_have_text("Profit fell 20%")
    expect(page.locator(".fs-card.changed")).to_have_count(0)
    box.press("End")
    box.press_sequentially(f" {HOSTILE}")
    expect(edited.locator("ins")).to_have_text(HOSTILE)
    go(page, "Train")
    go(page, "Compare")
    view(page, "What if")
    expect(box).to_have_value(f"Profit fell 20% {HOSTILE}")
    box.fill("12345")
    expect(page.locator("[data-model=lr]")).to_contain_text("no verdict")

    press(page, PRESETS[0].name)
    expect(page.locator(".fs-lesson")).to_have_text(PRESETS[0].lesson)
    expect(page.locator(".fs-card.changed header b")).to_have_text(list(PRESETS[0].right))
    paste(page, "Sales doubled")
    expect(page.locator(".fs-text")).to_have_text("Sales doubled")
    view(page, "What if")
    expect(box).to_have_value("Sales doubled")


def test_a_datasets_models_answer_with_its_labels(page, serve, make_dataset, numbered):
    labels = [HOSTILE, "dovish"]
    news = {HOSTILE: "rates must rise to tame inflation", "dovish": "rates can fall to help jobs"}
    given = labels * 40
    texts = [f"{start}: {news[label]}" for start, label in zip(numbered(80), given, strict=True)]
    specialise("lr", make_dataset("fed <b>", texts, given, labels), Options(), Progress())
    asked = [f"The bank says that {news[label]}" for label in labels]
    corrections.correct(asked[0], "negative", "ann")
    url = serve().url
    page.goto(url)
    press(page, "General models")
    press(page, "Models for fed <b>")
    expect(page).to_have_url(re.compile("for=fed"))
    page.reload()
    paste(page, "\n".join(asked))
    expect(page.locator(".fs-list .fs-label")).to_contain_text(labels)
    expect(page.locator("[data-model] header b")).to_have_text(["lr"])
    expect(page.get_by_text("Correct it to")).to_have_count(0)
    rows = downloaded_rows(page, "Download CSV")
    assert rows["verdict"].tolist() == rows["lr_label"].tolist() == labels
    assert "lr_dovish" in rows and "score" not in rows

    view(page, "What if")
    page.get_by_role("textbox", name="Edit the text").fill(asked[1])
    expect(page.locator(".fs-card.changed header")).to_contain_text(f"{HOSTILE} → dovish")
    press(page, "Example article")
    expect(page.locator(".fs-prose [data-label]").first).to_be_visible()
    expect(page.locator("img[src$='/y.png']")).to_have_count(0)

    page.goto(f"{url}/?for={quote('no such')}")
    shows(page, "has no models of its own")
    press(page, "Models for no such")
    press(page, "General models")
    expect(page.locator("[data-model]")).to_have_count(4)
