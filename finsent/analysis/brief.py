"""The overview for others to read: as a table on the page, an HTML brief, or a workbook."""

import io
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from finsent.analysis import mentions, tone
from finsent.analysis.coverage import with_texts
from finsent.analysis.overview import Overview
from finsent.files import writer
from finsent.text import figures

_FOLDER = Path(__file__).with_name("templates")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["signed"] = figures.signed
STYLE = (_FOLDER / "overview.css").read_text(encoding="utf-8")
_DECIMALS = 4
_QUOTED_CHARACTERS = 2000  # Of a text in the workbook, which is for reading and not an export.
_TONE = "Tone is the probability of positive less that of negative, from -1 to +1."
_CHANGES = (
    "A week or a month is set against the one before, and a day against the company's last day "
    f"with a story. “Few” marks a change with under {tone.ENOUGH_STORIES} stories on either side."
)
NEEDS_DATES = "A trend needs dates: import the texts with a date column."


def title(overview: Overview) -> str:
    name = f"Companies in {overview.coverage.dataset.name}"
    return name if (date := overview.date) is None else f"{name}, {date.day} {date:%B %Y}"


def notes(overview: Overview) -> list[str]:
    """How the figures are made, and what they leave out."""
    coverage = overview.coverage
    catalogue = coverage.catalogue
    where = "named or tagged" if coverage.tagged else "named"
    said = [
        "The watchlist." if overview.is_watchlist else "The most mentioned companies.",
        f"Each counts where it is {where}, and rewrites of a story count once.",
        _TONE,
        NEEDS_DATES if overview.day is None else _CHANGES,
    ]
    if overview.day is not None and catalogue.has_undated:
        said.append("Texts without a date are left out.")
    if catalogue.unreadable:
        said.append(f"Texts with no verdict, which count in no tone: {catalogue.unreadable:,}.")
    return [*said, f"Verdicts of {coverage.run.version}, unless a person has labelled the text."]


def _trends(overview: Overview) -> dict[str, list[tuple[float, float]]]:
    """By company: how far along the month each day lies, from 0 to 1, and its tone."""
    if overview.day is None:
        return {}
    days = tone.summed(overview.stories, ["company", "day"]).reset_index()
    days["along"] = 1 - (overview.day - days["day"]) / (tone.MONTH_DAYS - 1)
    return {
        str(company): list(zip(own["along"], own["tone"], strict=True))
        for company, own in days.groupby("company")
    }


def _table_values(overview: Overview) -> dict[str, Any]:
    trends, movers = _trends(overview), list(writer.records([overview.movers]))
    rows = list(writer.records([overview.rows.rename_axis("company").reset_index()]))
    for row in rows:
        row["is_linked"] = mentions.is_linked(row["company"])
        row["trend"] = trends.get(row["company"])
        row["movers"] = [story for story in movers if story["company"] == row["company"]]
    return {"rows": rows, "is_dated": overview.day is not None, "trend_days": tone.MONTH_DAYS}


def table(overview: Overview) -> str:
    """HTML in which each company is a button. It needs `STYLE`."""
    return _TEMPLATES.get_template("overview.html").render(_table_values(overview), can_open=True)


def html(overview: Overview) -> bytes:
    around = {"title": title(overview), "notes": notes(overview), "can_open": False}
    return _TEMPLATES.get_template("brief.html").render(_table_values(overview) | around).encode()


def _with_tickers(rows: pd.DataFrame, companies: pd.Series) -> pd.DataFrame:
    """An unlinked company has its name, and no ticker."""
    tickers = companies.where(companies.map(mentions.is_linked).astype(bool))
    names = rows["name"].mask(tickers.isna(), companies.map(mentions.as_written))
    identity = pd.DataFrame({"ticker": tickers, "name": names})
    return identity.join(rows.drop(columns=["company", *identity], errors="ignore"))


def _summary(overview: Overview) -> pd.DataFrame:
    rows = overview.rows.rename_axis("company").reset_index()
    summary = rows[["name", "tone", "stories"]].copy()
    for period in () if overview.day is None else tone.PERIODS:
        summary[f"{period}_change"] = rows[f"{period}_change"]
        summary[f"{period}_note"] = rows[f"{period}_is_thin"].map({True: "few stories"})
    strongest = overview.movers.drop_duplicates("company").set_index("company")["text"]
    summary["text"] = rows["company"].map(strongest.str[:_QUOTED_CHARACTERS])
    return _with_tickers(summary, rows["company"])


def _stories(overview: Overview) -> pd.DataFrame:
    told = with_texts(overview.stories)
    told = told.sort_values(["company", "day", "item_id"], ascending=[True, False, False])
    told = told.assign(
        date=told["date"].dt.strftime("%Y-%m-%d"), text=told["text"].str[:_QUOTED_CHARACTERS]
    )
    columns = ["name", "date", "text", "label", "tone", "aspect", "tellings", "corrected_by"]
    return _with_tickers(told[columns], told["company"])


def workbook(overview: Overview) -> bytes:
    days = overview.coverage.by_day(overview.stories).drop(columns="version")
    sheets = {
        "Summary": _summary(overview),
        "By day": _with_tickers(days, days["ticker"]),
        "Stories": _stories(overview),
        "Notes": pd.DataFrame({"text": [title(overview), *notes(overview)]}),
    }
    sink = io.BytesIO()
    writer.workbook({name: [rows.round(_DECIMALS)] for name, rows in sheets.items()}, sink)
    return sink.getvalue()


FORMATS = {".html": html, ".xlsx": workbook}
