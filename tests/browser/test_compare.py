"""On Compare, an action lands on the text that the user chose, and shows at once."""

import re

import pandas as pd
from playwright.sync_api import expect

from finsent.corpora import sample
from finsent.store import corrections, datasets
from tests.browser.driving import (
    IMPORT,
    LAPTOP,
    click_point,
    double_click,
    download,
    downloaded_rows,
    go,
    is_on_screen,
    paste,
    pick_row,
    press,
    shows,
    upload,
    view,
)

HEADLINES = ["Profit rose 20%", "Shares plunge after a profit warning", "Sales rose 30%"]


def stored(texts):
    labelled = corrections.of_texts(texts)
    return dict(zip(labelled["text"], labelled["label"], strict=True))


def test_a_correction_lands_once_on_the_clicked_row_and_shows_everywhere(page, serve):
    server, panel = serve(), page.locator(".fs-text")
    page.goto(f"{server.url}/?annotator=ann")
    paste(page, "\n".join(HEADLINES))
    shows(page, "Download CSV")
    press(page, re.compile("^texts$"))  # Sorts by text, which moves the last row to the middle.
    expect(page.locator(".fs-list td.wide")).to_have_text(sorted(HEADLINES))
    pick_row(page, 1)
    expect(panel).to_have_text(HEADLINES[2])
    double_click(page, "negative")
    assert stored(HEADLINES) == {HEADLINES[2]: "negative"}
    press(page, "Undo")
    assert stored(HEADLINES) == {}

    for label in ("negative", "neutral"):
        press(page, label)
        shows(page, f"Saved as {label}: “{HEADLINES[2]}”")
    double_click(page, "Undo")
    shows(page, "is negative again")
    assert stored(HEADLINES) == {HEADLINES[2]: "negative"}

    server.kill()
    page.goto(f"{server.start().url}/?annotator=ann")
    paste(page, "\n".join(HEADLINES[::-1]))
    expect(page.locator(".fs-lead")).to_contain_text("▼ negativeCorrected by ann")
    rows = downloaded_rows(page, "Download CSV").fillna("")
    assert rows["verdict"].tolist() == ["negative", "negative", "positive"]
    assert rows["corrected_by"].tolist() == ["ann", "", ""]
    assert rows["transformer_label"][0] == "positive"
    press(page, "Remove my label")
    shows(page, "has the models' verdict again")
    assert stored(HEADLINES) == {}


def test_a_pick_outlasts_scoring_and_an_early_download_is_marked(page, serve):
    texts = pd.read_csv(sample.FILE)["text"]
    many = [f"{text} on day {day}" for day in range(9) for text in texts]
    page.set_viewport_size(LAPTOP)
    page.goto(serve().url)
    upload(page, "many.csv", pd.DataFrame({"text": many}).to_csv(index=False))
    shows(page, "transformer is reading")
    press(page, "Cancel")
    early = download(page, "Download provisional CSV")
    assert "provisional" in early.suggested_filename
    assert {"provisional_verdict", "verdict"} & set(pd.read_csv(early.path())) == {
        "provisional_verdict"
    }
    first = page.locator(".fs-text").inner_text()
    pick_row(page, 6)
    expect(page.locator(".fs-text")).not_to_have_text(first)
    picked = page.locator(".fs-text").inner_text()
    press(page, "Resume")
    shows(page, "transformer is reading")
    place = page.locator(".fs-picking").bounding_box()
    expect(page.locator("[data-model=transformer]")).to_be_visible(timeout=240_000)
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    assert page.locator(".fs-picking").bounding_box() == place
    for part in (".fs-list tr[data-pick]:nth-child(10)", "[data-model=lstm]", ".st-key-footer"):
        assert is_on_screen(page, part), part
    press(page, "neutral")
    shows(page, "Saved as neutral")
    assert stored(many) == {picked: "neutral"}
    assert "verdict" in downloaded_rows(page, "Download CSV")

    page.get_by_role("searchbox").fill("DAY 8 unpaid bills")
    expect(page.locator(".fs-list tr[data-pick]")).to_have_count(1)
    expect(page.locator(".fs-text")).to_have_text(re.compile("Unpaid bills .* on day 8"))


def test_an_upload_replaces_the_paste_and_outlasts_other_pages(page, serve):
    page.goto(serve().url)
    paste(page, "An old paste about sales")
    expect(page.locator(".fs-text")).to_have_text("An old paste about sales")
    rows = [
        "text,ticker",
        "Profit rose,AAA",
        "Shares plunge,BBB",
        "Gewinn bricht ein und der Konzern meldet Insolvenz an,AAA",
    ]
    upload(page, "news.csv", "\n".join(rows))
    press(page, "Compare")
    go(page, "Words")
    go(page, "Compare")
    shows(page, "From news.csv")
    expect(page.locator(".fs-summary")).to_contain_text("No verdict 1")
    results = downloaded_rows(page, "Download CSV")
    assert results["verdict"].fillna("").tolist() == ["positive", "negative", ""]
    assert results.filter(regex="^lr_").iloc[2].isna().all()

    view(page, "By ticker")
    for _ in range(2):
        click_point(page, page.locator(".js-plotly-plot .point").nth(1))
        expect(page.get_by_role("combobox", name="Ticker")).to_have_value("BBB")

    press(page, "Save as a dataset")
    press(page, IMPORT)
    shows(page, "3 rows added")
    expect(page).to_have_url(re.compile("dataset=news"))
    assert list(datasets.every()) == ["sample", "news"]
    page.keyboard.press("Escape")
    paste(page, "A new paste about costs")
    expect(page.locator(".fs-text")).to_have_text("A new paste about costs")
    expect(page.get_by_text("news.csv")).to_have_count(0)
