"""What changed for the watchlist's companies: the figures of the page and of the brief."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from finsent.analysis import mentions, tone
from finsent.analysis.coverage import Coverage, with_texts
from finsent.store import watchlist

_WITHOUT_A_WATCHLIST = 10


@dataclass(frozen=True)
class Overview:
    coverage: Coverage
    # The day that it looks back from. None if nothing has a date.
    day: int | None
    is_watchlist: bool
    # By company: `name`, `tone` and `stories`; with a day, also what `tone.changes` gives.
    rows: pd.DataFrame
    # The companies' stories of the month, and those that moved each most, with their `text`.
    stories: pd.DataFrame
    movers: pd.DataFrame

    @property
    def date(self) -> pd.Timestamp | None:
        return None if self.day is None else mentions.date_of(self.day)


def _ranking(coverage: Coverage, watched: list[str]) -> Overview:
    companies = watched or coverage.companies()[:_WITHOUT_A_WATCHLIST]
    told, names = coverage.stories(companies), coverage.names(companies)
    sums = tone.summed(told, ["company"]).reindex(names.index)
    rows = sums[["tone"]].assign(name=names, stories=sums["stories"].fillna(0).astype(int))
    movers = with_texts(tone.strongest(told, rows["tone"]))
    rows = rows.sort_values("tone", ascending=False, kind="stable")
    return Overview(coverage, None, bool(watched), rows, told, movers)


def _biggest_changes_first(rows: pd.DataFrame) -> pd.DataFrame:
    """Only changes that rest on enough stories count."""
    day, week, month = (
        rows[f"{period}_change"].abs().mask(rows[f"{period}_is_thin"]) for period in tone.PERIODS
    )
    order = pd.DataFrame({"lately": np.fmax(day, week), "month": month, "stories": rows["stories"]})
    return rows.loc[order.sort_values(list(order), ascending=False).index]


def of(coverage: Coverage, day: int | None = None) -> Overview:
    """Looks back from `day`, or else from the dataset's last."""
    watched, last_day = watchlist.tickers(), coverage.catalogue.last_day
    if last_day is None:
        return _ranking(coverage, watched)
    day = last_day if day is None else day
    week = day - tone.WEEK_DAYS + 1, day
    companies = watched or coverage.most_mentioned(week)[:_WITHOUT_A_WATCHLIST]
    told = coverage.stories(companies, (day - 2 * tone.MONTH_DAYS + 1, day))
    names = coverage.names(companies)
    rows = tone.changes(told, names.index, day).assign(name=names)
    rows = rows.assign(tone=rows["week_tone"], stories=rows["week_stories"])
    told = told[told["day"] > day - tone.MONTH_DAYS]
    movers = with_texts(tone.movers(told, rows, day))
    return Overview(coverage, day, bool(watched), _biggest_changes_first(rows), told, movers)
