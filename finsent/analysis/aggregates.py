"""What analysts ask of a scored table: sentiment by ticker, over time and by aspect."""

import re
from collections.abc import Sequence

import pandas as pd

from finsent.tasks.sentiment import LABELS

_CASHTAG = r"(?<![\w$])\$([A-Za-z]{1,6}(?:\.[A-Za-z]{1,2})?)\b"
_PERIODS = (("h", 2), ("D", 100), ("W", 730), ("MS", 3650))


def tickers(rows: pd.DataFrame) -> pd.Series:
    """One entry for each ticker of each row: from its ticker column, or else its cashtags."""
    given = rows["ticker"].dropna() if "ticker" in rows else pd.Series(dtype=str)
    listed = given.str.split(r"\s*[,;|]\s*", regex=True).explode().dropna().astype(str)
    is_plain = listed.str.fullmatch(r"\$?[A-Za-z.]{1,10}")
    listed = listed.mask(is_plain, listed.str.lstrip("$").str.upper())
    rest = rows["text"].drop(given.index)
    tagged = rest[rest.str.contains("$", regex=False)].str.findall(_CASHTAG).explode().dropna()
    every = pd.concat([listed[listed != ""], tagged.astype(str).str.upper()]).rename("ticker")
    return every[~every.reset_index().duplicated().to_numpy()]


def summed(rows: pd.DataFrame, by: pd.Series) -> pd.DataFrame:
    """For each group: its `texts` with a verdict, their mean `tone`, and each label's count."""
    chosen = rows.loc[by.index, ["verdict", "tone"]].assign(group=by.to_numpy())
    groups = chosen.dropna(subset="verdict").groupby("group")
    counts = groups["verdict"].value_counts().unstack(fill_value=0)
    counts = counts.reindex(columns=list(LABELS), fill_value=0)
    return counts.assign(texts=groups.size(), tone=groups["tone"].mean())


def periods(dates: pd.Series) -> pd.Series:
    """The start of each date's hour, day, week, month or year, whichever suits their span."""
    dates = dates.dropna()
    span = (dates.max() - dates.min()).days
    unit = next((unit for unit, days in _PERIODS if span <= days), "Y")
    return dates.dt.to_period(unit.removesuffix("S")).dt.start_time


def agreement(rows: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    """The share of texts on which each two models give the same label."""
    labels = {name: rows[f"{name}_label"].dropna() for name in models}

    def share(first: str, second: str) -> float:
        ours, theirs = labels[first].align(labels[second], join="inner")
        return float((ours == theirs).mean())

    shares = [[share(first, second) for second in models] for first in models]
    return pd.DataFrame(shares, index=list(models), columns=list(models))


def has_tickers(rows: pd.DataFrame) -> bool:
    if "ticker" in rows and rows["ticker"].notna().any():
        return True
    candidates = rows["text"][rows["text"].str.contains(r"\$[A-Za-z]")]
    return any(re.search(_CASHTAG, text) for text in candidates)
