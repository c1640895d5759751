"""Dates as people spell them. Day-first or month-first is shown by the data, or asked."""

import warnings
from collections.abc import Callable, Iterable
from typing import Literal

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from finsent.errors import FinSentError

DateOrder = Literal["day-first", "month-first"]

_NUMERIC = r"(?:^|\s)(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)"
_HAS_YEAR = r"\d{4}|\d[-/.]\d\d?[-/.]\d|[A-Za-z]{3}[- ]\d\d$"
# Abbreviations such as ET and IST name several offsets, so such times stay as they are written.
_ZONE = r"\s(?:[ECMP][SD]?T|BST|CES?T|IST|JST|HKT|SGT|AE[SD]T)\b"
_GUESSES = 4


class AmbiguousDatesError(FinSentError):
    pass


def order_of(name: str, columns: Callable[[], Iterable[pd.Series]]) -> DateOrder:
    """Reads on until some date shows the order."""
    unclear = None
    for values in columns():
        parts = values[values.str.contains(r"(?:^|\s)\d\d?[-/.]\d\d?[-/.]\d")].str.extract(_NUMERIC)
        parts = parts.dropna().astype(int)
        day_first, month_first = (parts[0] > 12).sum(), (parts[1] > 12).sum()
        if day_first or month_first:
            return "day-first" if day_first > month_first else "month-first"
        if unclear is None and len(differing := parts.index[parts[0] != parts[1]]):
            unclear = differing[0], values.loc[[differing[0]]].iloc[0].strip()
        if unclear is None and parts.empty and values.ne("").any():
            break
    if unclear:
        raise AmbiguousDatesError(
            f"The dates in {name}, such as {unclear[1]} on line {unclear[0]}, could be day-first "
            "or month-first. Say which with --date-order."
        )
    return "month-first"


def parse(values: pd.Series, order: DateOrder) -> pd.Series:
    """Times in UTC where an offset is given, else as written; NaT where there is no date."""
    codes, distinct = pd.factorize(values)
    texts = pd.Series(distinct, dtype=str).str.replace(_ZONE, "", regex=True)
    texts = texts.str.replace(r"\s+", " ", regex=True).str.strip()
    parsed = pd.Series(pd.NaT, index=texts.index, dtype="datetime64[s, UTC]")

    def fill(found: pd.Series) -> None:
        found = found[found.dt.year.between(1900, 2200)]
        parsed.loc[found.index] = found.dt.floor("s").dt.as_unit("s")

    for digits, unit, origin in ((5, "D", "1899-12-30"), (10, "s", "unix"), (13, "ms", "unix")):
        numbers = texts[texts.str.fullmatch(rf"\d{{{digits}}}(?:\.\d+)?")].astype(float)
        fill(pd.to_datetime(numbers, unit=unit, origin=origin, utc=True, errors="coerce"))
    texts = texts[parsed.isna() & texts.str.contains(_HAS_YEAR) & (texts.str.len() >= 6)]
    year_first = texts.str.match(r"\d{4}")
    for group, day_first in (
        (texts[year_first], False),
        (texts[~year_first], order == "day-first"),
    ):
        with warnings.catch_warnings(action="ignore"):
            # A known format parses a hundred times faster than guessing each date does.
            for attempt in range(_GUESSES + 1):
                if len(rest := group[parsed[group.index].isna()]):
                    guess = attempt < _GUESSES and _format(rest.iloc[0], day_first)
                    fill(
                        pd.to_datetime(
                            rest, format=guess or "mixed", dayfirst=day_first, utc=True,
                            errors="coerce",
                        )
                    )  # fmt: skip
                    if not guess:
                        break
    return pd.Series(parsed.dt.tz_localize(None).to_numpy()[codes], index=values.index)


def _format(example: str, day_first: bool) -> str | None:
    found = guess_datetime_format(example, dayfirst=day_first)
    if found and "%m" in found and "%d" in found and not found.startswith("%Y"):
        # One date against the column's order must not set the order of the others.
        return found if (found.index("%d") < found.index("%m")) == day_first else None
    return found


def spell(dates: pd.Series) -> pd.Series:
    """As they are stored and exported."""
    spelt = pd.Series(dates.to_numpy("datetime64[s]").astype(str), index=dates.index, dtype=str)
    return spelt.str.replace("T", " ").str.removesuffix(" 00:00:00").where(dates.notna())
