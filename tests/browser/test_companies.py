"""An analyst's two mornings on the Companies page."""

import re
from statistics import mean

import pandas as pd
import pytest
from playwright.sync_api import expect

import finsent
from finsent.store import company_runs, datasets
from tests.browser.driving import click_point, download, go, press, shows, upload, view

ORDER = "Boeing wins a record order for 200 jets"
GROUNDED = "Boeing shares plunge after regulators ground its jets"
RIVALS = "Intel loses a big customer to Nvidia"
# What the analyst counts: each company's stories, by day.
STORIES = {
    "BA": {
        "2024-03-04": ["Boeing delays deliveries again"],
        "2024-03-11": [ORDER, "Boeing raises its dividend by 5%", "Boeing profit beats estimates"],
        "2024-03-12": [GROUNDED, "Boeing cuts its dividend by 5%", "Boeing is fined $20 million"],
    },
    "INTC": {"2024-03-04": ["Intel profit soars"], "2024-03-12": [RIVALS]},
    "NVDA": {"2024-03-11": ["Nvidia revenue triples"], "2024-03-12": [RIVALS]},
}
NAMES = {"BA": "Boeing", "INTC": "Intel", "NVDA": "Nvidia"}
UNCOUNTED = [
    ("2024-03-11", "BA", f"UPDATE 2-{ORDER}"),
    ("2024-03-11", "BA", "Airlines brace for a weak summer"),
    ("2024-03-12", "N/A", f"RPT-{ORDER}"),
    ("2024-03-12", "BA", "Gewinn bricht ein, Konzern meldet Insolvenz an"),
]
ROWS = [
    (day, ticker, text)
    for ticker, days in STORIES.items()
    for day, texts in days.items()
    for text in texts
] + UNCOUNTED


def tones(ticker, *days):
    texts = [text for day in days for text in STORIES[ticker].get(f"2024-03-{day}", [])]
    rows = finsent.predict(texts, "lr", companies=True)
    rows = rows[rows["company"] == NAMES[ticker]]
    assert len(rows) == len(texts)
    return (rows["company_positive"] - rows["company_negative"]).tolist()


def cell(page, ticker, figure):
    return page.locator(f"tr[data-company='{ticker}'] [data-figure={figure}]")


def number(page, ticker, figure):
    shown = cell(page, ticker, figure).inner_text().lstrip("▲▼ ").split()[0]
    return pytest.approx(float(shown), abs=0.0051)


def import_morning(page, days, *, again):
    rows = pd.DataFrame([r for r in ROWS if r[0][-2:] in days], columns=["date", "ticker", "text"])
    go(page, "Data")
    view(page, "Import a file")
    upload(page, "news.csv", rows.to_csv(index=False))
    if again:
        page.get_by_text("Add to it").click()
    press(page, re.compile("^Import$"))
    shows(page, f"{len(rows)} rows added")


def test_two_mornings_and_a_restart_give_the_figures_that_an_analyst_works_out(page, serve):
    server = serve()
    page.goto(f"{server.url}/companies")
    expect(page.locator("tr[data-company] svg")).to_have_count(10)
    import_morning(page, ("04", "11"), again=False)
    go(page, "Companies")
    expect(cell(page, "BA", "stories")).to_have_text("3")
    import_morning(page, ("12",), again=True)
    server.kill()
    dataset = datasets.get("news")
    assert [run.last_item for run in company_runs.of(dataset)] == [dataset.last_item]

    page.goto(f"{serve().url}/companies?dataset=news")
    expect(page.locator("tr[data-company]")).to_have_count(3)
    for ticker, day_before in (("BA", "11"), ("INTC", "04"), ("NVDA", "11")):
        week = tones(ticker, "11", "12")
        assert number(page, ticker, "stories") == len(week)
        assert number(page, ticker, "tone") == mean(week)
        change = mean(tones(ticker, "12")) - mean(tones(ticker, day_before))
        assert number(page, ticker, "day") == change
        if before := tones(ticker, "04"):
            assert number(page, ticker, "week") == mean(week) - mean(before)
    expect(cell(page, "NVDA", "week")).to_have_text("–")
    expect(cell(page, "BA", "day")).not_to_contain_text("few")
    expect(cell(page, "BA", "week")).to_contain_text("few: 6 vs 1")
    shows(page, "which count in no tone: 1")
    page.get_by_text("Count rows that are only tagged").click()
    expect(cell(page, "BA", "stories")).to_have_text("7")
    page.get_by_text("Count rows that are only tagged").click()
    expect(cell(page, "BA", "stories")).to_have_text("6")

    page.get_by_role("button", name="BA", exact=True).click()
    points = page.locator(".scatterlayer .point")
    expect(points).to_have_count(3)
    click_point(page, points.first)
    shows(page, "Stories of 2024-03-04: 1")
    expect(page.locator(".fs-text")).to_have_text("Boeing delays deliveries again")
    press(page, "▲ positive")
    shows(page, "Corrected by anonymous")
    press(page, "Prices")
    upload(page, "BA.csv", "Date,Open,Close\n2024-03-04,1,200\n2024-03-12,1,180\n")
    shows(page, "Stored 2 closes of BA")
    page.reload()
    expect(page.locator(".legendtext", has_text="close")).to_be_visible()

    view(page, "Watchlist")
    page.get_by_role("textbox", name="Tickers or names").fill("Boeing, ge")
    press(page, "Watch")
    view(page, "Overview")
    expect(page.locator("tr[data-company] button")).to_have_text(["BA", "GE"])
    corrected = mean(tones("BA", "11", "12")) - 1
    assert number(page, "BA", "week") == corrected
    brief = download(page, "Download the brief").path().read_text(encoding="utf-8")

    go(page, "Compare")
    press(page, "Open a dataset")
    press(page, "news")
    shows(page, f"Read {len(ROWS)} rows")
    view(page, "By ticker")
    expect(page.locator(".bartext", has_text="7 stories")).to_be_visible()
    page.set_content(brief)
    assert number(page, "BA", "week") == corrected
