"""What analysts ask of a scored table: sentiment by ticker, over time and by aspect."""

from collections.abc import Sequence

import pandas as pd

from finsent.analysis import mentions, tone
from finsent.store import watchlist
from finsent.tasks.labels import Labels
from finsent.tasks.sentiment import LABELS
from finsent.text.stories import Stories
from finsent.text.tickers import tags

# The longest span, in days, that each unit of time suits.
_PERIODS = {"h": 2, "D": 100, "W": 730, "M": 3650}


def has_tickers(rows: pd.DataFrame) -> bool:
    return any(map(tags, rows["text"], rows.reindex(columns=["ticker"])["ticker"]))


def with_linked_tickers(rows: pd.DataFrame, companies: pd.DataFrame) -> pd.DataFrame:
    """A row without a ticker gets that of the first listed company that it names."""
    linked = companies["company_ticker"].dropna()
    first = linked[~linked.index.duplicated()].reindex(rows.index)
    return rows.assign(ticker=rows["ticker"].fillna(first) if "ticker" in rows else first)


def matching(rows: pd.DataFrame, sought: str) -> pd.DataFrame:
    """The rows that hold every word that is sought, in their text or their ticker, in any case."""
    for word in sought.split():
        searched = rows.filter(["text", "ticker"]).astype("str")
        holds = (searched[name].str.contains(word, case=False, regex=False) for name in searched)
        rows = rows[pd.concat(holds, axis=1).any(axis=1)]
    return rows


def company_stories(
    rows: pd.DataFrame, companies: pd.DataFrame, labelled: pd.DataFrame, *, tagged: bool
) -> pd.DataFrame:
    """The stories of texts that are not stored, counted as the Companies page counts them.

    `rows` and `companies` are what `mentions.of` takes, and `labelled` holds people's labels.
    """
    linker = watchlist.linker()
    by_model = mentions.of(rows, companies, linker, Stories())
    every = mentions.corrected(by_model, mentions.by_people(rows, labelled, linker))
    return tone.stories(every if tagged else every.dropna(subset="name"))


def summed(rows: pd.DataFrame, by: pd.Series, labels: Labels = LABELS) -> pd.DataFrame:
    """For each group: its `texts` with a verdict, their mean `tone`, and each label's count."""
    chosen = rows.loc[by.index, ["verdict", "tone"]].assign(group=by.to_numpy())
    groups = chosen.dropna(subset="verdict").groupby("group")
    counts = groups["verdict"].value_counts().unstack(fill_value=0)
    counts = counts.reindex(columns=list(labels), fill_value=0)
    return counts.assign(texts=groups.size(), tone=groups["tone"].mean())


def period_unit(dates: pd.Series, *, finest: str = "h") -> str:
    """The hour, day, week, month or year, whichever suits the dates' span."""
    span, units = (dates.max() - dates.min()).days, list(_PERIODS)
    return next((unit for unit in units[units.index(finest) :] if span <= _PERIODS[unit]), "Y")


def periods(dates: pd.Series) -> pd.Series:
    """The start of each date's period."""
    dates = dates.dropna()
    return dates.dt.to_period(period_unit(dates)).dt.start_time


def agreement(rows: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    """The share of texts on which each two models give the same label."""
    labels = {name: rows[f"{name}_label"].dropna() for name in models}

    def share(first: str, second: str) -> float:
        ours, theirs = labels[first].align(labels[second], join="inner")
        return float((ours == theirs).mean())

    shares = [[share(first, second) for second in models] for first in models]
    return pd.DataFrame(shares, index=list(models), columns=list(models))
