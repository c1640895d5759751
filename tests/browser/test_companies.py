"""Each company in a text has its own verdict, which can be corrected, labelled and measured."""

from playwright.sync_api import expect

from benchmarks.harness import settle
from finsent.store import corrections, datasets, items
from finsent.text import split
from tests.browser.driving import IMPORT, downloaded_rows, go, paste, press, saved, shows, view

HEADLINE = "🚀 Samsung shares jump while Apple shares plunge"


def test_a_companys_verdict_is_corrected_then_labelled_by_keyboard(page, serve):
    page.goto(f"{serve().url}/?annotator=ann")
    paste(page, HEADLINE)
    expect(page.locator(".fs-text mark")).to_have_text(["Samsung", "Apple"])
    cards = page.locator("[data-company] .fs-label")
    expect(cards).to_have_text(["▲ positive", "▼ negative"])
    settle(page)
    page.get_by_role("button", name="neutral").last.click()
    shows(page, "Saved as neutral: Apple in")
    expect(cards).to_have_text(["▲ positive", "● neutral"])
    labelled = corrections.of_texts([HEADLINE])
    assert labelled[["company", "label"]].to_numpy().tolist() == [["Apple", "neutral"]]
    settle(page)
    rows = downloaded_rows(page, "Download by company")
    assert rows["company_label"].tolist() == ["positive", "negative"]
    assert rows["company_verdict"].tolist() == ["positive", "neutral"]

    press(page, "Save as a dataset")
    page.get_by_text("One item for each company").click()
    shows(page, "the pasted text companies")
    press(page, IMPORT)
    shows(page, "2 rows added")
    page.keyboard.press("Escape")
    go(page, "Label")
    for company, key in (("Samsung", "a"), ("Apple", "2")):
        expect(page.get_by_test_id("label-text")).to_have_text(HEADLINE)
        expect(page.get_by_test_id("label-text").locator("mark")).to_have_text(company)
        page.keyboard.press(key)
    saved(page)
    stored = items.find(datasets.get("the pasted text companies"))
    assert stored["label"].tolist() == ["positive", "neutral"]


def test_evaluate_measures_finding_and_judging_apart(page, serve, make_dataset, numbered):
    texts = [f"Samsung shares jump while Apple shares plunge. {text}" for text in numbered(60)]
    tested = sum(split.split(text) == split.TEST for text in texts)
    companies, labels = ["Samsung"] * 60 + ["Apple"] * 60, ["positive"] * 120
    make_dataset("d", texts * 2, labels, company=companies)
    page.goto(f"{serve().url}/evaluate?dataset=d")
    view(page, "Companies")
    shows(page, f"It finds {2 * tested} of the {2 * tested} labelled companies")
    expect(page.get_by_text("0.500 (").first).to_be_attached()
