"""The Companies page on a large dataset: `python -m benchmarks.companies TEXTS [ITEMS]`.

Scoring a million texts would only time the model, so the stored results are synthetic. The 500
rows that are added at the end are scored for real.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks.harness import Server, chromium, settle
from benchmarks.pages import milliseconds
from benchmarks.workspace import headlines, scratch
from finsent.analysis import mentions
from finsent.models import companies
from finsent.store import company_runs, corrections, datasets, importing, watchlist
from finsent.tasks.sentiment import LABELS
from finsent.tasks.sentiment.aspects import ASPECTS
from finsent.text import listings

_FIRST_DAY, _DAYS = pd.Timestamp("2023-01-01"), 365
_NEW_ROWS = 500
_ITEMS_A_PART = 100_000
_IS_DRAWN = """(part) => [...document.querySelectorAll(part)]
  .some((drawn) => !drawn.closest("[data-stale=true]"))"""
_OVERVIEW, _COMPANY = "tr[data-company] svg", ".js-plotly-plot .scatterlayer .point"


def _synthetic(texts: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Each item is tagged with one company and names one. The first has a tenth of the news."""
    listed = np.array(list(listings.bundled().legal_names))
    shares = 1 / np.arange(1, len(listed) + 1)
    both = pd.concat([texts.assign(is_named=True), texts.assign(is_named=False)]).sort_index()
    company = pd.Series(random.choice(listed, len(both), p=shares / shares.sum()))
    columns = {
        "item_id": both.index,
        "company": company,
        "name": company.str.title().where(both["is_named"].to_numpy()),
        "tags": company,
        "day": (both["date"] - pd.Timestamp(0)).dt.days.to_numpy(),
        "story": both.index // 2,
        "label": random.choice(LABELS, len(both)),
        "tone": random.uniform(-1, 1, len(both)),
        "aspect": random.choice(ASPECTS, len(both)),
    }
    return mentions.typed(pd.DataFrame(columns))


def fill(rows: pd.DataFrame) -> None:
    days = _FIRST_DAY + pd.to_timedelta(np.arange(len(rows)) * _DAYS // len(rows), unit="D")
    importing.add("news", [rows.assign(date=days.strftime("%Y-%m-%d"))])
    dataset, random = datasets.get("news"), np.random.default_rng(0)
    begin = partial(
        company_runs.begin, dataset, companies.model().card.version, watchlist.linker().digest
    )
    while len(texts := company_runs.texts(dataset, _ITEMS_A_PART, after=begin().last_item)):
        company_runs.append(begin(), int(texts.index[-1]), _synthetic(texts, random))
    corrections.correct(rows["text"].iloc[-1], "neutral", "benchmark")


def _click(page: Page, target: str, until: str) -> int:
    def click() -> None:
        page.locator(target).first.dispatch_event("click")
        page.wait_for_function(_IS_DRAWN, arg=until)

    taken = milliseconds(click)
    settle(page, 1000)
    return taken


def _add_a_day(page: Page, rows: pd.DataFrame) -> None:
    day = _FIRST_DAY + pd.Timedelta(days=_DAYS)
    importing.add("news", [rows.assign(date=f"{day:%Y-%m-%d}")])
    page.wait_for_function(
        "(day) => [...document.querySelectorAll('time')].some((time) => time.textContent === day)",
        arg=f"{day.day} {day:%b}",
    )


def main(source: str, items: str = "100000") -> None:
    rows = headlines(source, int(items) + _NEW_ROWS).drop(columns="label")
    with scratch() as folder, chromium() as browser:
        fill(rows.iloc[_NEW_ROWS:])
        server = Server(folder).start()
        try:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(120_000)
            page.goto(f"{server.url}/?dataset=news")
            settle(page, 5000)
            times = {"overview, first visit": _click(page, "a[href*=companies]", _OVERVIEW)}
            times["the largest company"] = _click(page, "tr[data-company=AAPL]", _COMPANY)
            times["overview again"] = _click(page, "button:has-text('Overview')", _OVERVIEW)
            adding = partial(_add_a_day, page, rows.iloc[:_NEW_ROWS])
            times[f"{_NEW_ROWS} new rows, import included"] = milliseconds(adding)
            print(f"{int(items):,} items, ms: {times}")
        finally:
            server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
