"""Dates as people spell them. Day-first or month-first is shown by the data, or asked."""

import warnings
from dataclasses import dataclass

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from finsent.files.choices import DateOrder
from finsent.files.roles import TIME_OF_DAY

_NUMERIC = r"(?:^|\s)(\d\d?)[-/.](\d\d?)[-/.](?:\d{4}|\d\d)(?!\d)"
_HAS_YEAR = r"\d{4}|\d[-/.]\d\d?[-/.]\d|[A-Za-z]{3}[- ]\d\d$|[A-Za-z]{3}-\d\d?-\d\d"
# Abbreviations such as ET and IST name several offsets, so such times stay as they are written.
_ZONE = r"\s(?:[ECMP][SD]?T|BST|CES?T|IST|JST|HKT|SGT|AE[SD]T)\b"
_REWRITES = (
    (_ZONE, ""),
    (r"(?i)^(?:(?:first|last) )?(?:published|updated|posted)(?: on)?:? *", ""),
    (r" (?:at|[|·]) ", " "),
    # People mean GMT+2 as two hours ahead. The parser, like POSIX, would take it as behind.
    (r"\s*(?:GMT|UTC)\s*([-+])(\d)(:\d\d)?$", r" \g<1>0\2\3"),
    (r"\s*(?:GMT|UTC)\s*([-+]\d\d(?::?\d\d)?)(?: \([\w ]+\))?$", r" \1"),
    (r"(\d:\d\d(?: ?[AP]M)? [-+]\d\d)$", r"\1:00"),
    # A month's name comes before the day in Mar-14-24, whatever the order of numeric dates.
    (r"^([A-Za-z]{3})-(\d\d?)-(\d\d)\b", r"\1 \2 20\3"),
    (r"\s+", " "),
)
# By their digits: Excel's days, and Unix time in seconds or in parts of one.
_NUMBERED = (
    (5, "D", "1899-12-30"),
    *((10 + 3 * step, unit, "unix") for step, unit in enumerate(("s", "ms", "us", "ns"))),
)
_MONTHS = 12
_SHORTEST, _LONGEST = len("1/1/24"), 80
# How many formats are tried on a column before each remaining date is guessed by itself.
_FORMATS = 4


@dataclass
class Evidence:
    """What a column's numeric dates show about their order. Each example has its line."""

    day_first: tuple[int, str] | None = None
    month_first: tuple[int, str] | None = None
    unclear: tuple[int, str] | None = None

    @property
    def is_mixed(self) -> bool:
        return bool(self.day_first and self.month_first)

    @property
    def doubt(self) -> tuple[int, str] | None:
        """An example to ask about, unless the column settles its own order."""
        if self.is_mixed:
            return self.unclear or max(self.day_first or (0, ""), self.month_first or (0, ""))
        return None if self.day_first or self.month_first else self.unclear

    @property
    def order(self) -> DateOrder:
        return "day-first" if self.day_first else "month-first"

    def add(self, values: pd.Series) -> None:
        values = values[values.str.contains(r"(?:^|\s)\d\d?[-/.]\d\d?[-/.]\d")].drop_duplicates()
        numbers = values.str.extract(_NUMERIC).astype(float)
        first, second = numbers[0], numbers[1]
        first_fits, second_fits = first.between(1, _MONTHS), second.between(1, _MONTHS)
        either = first_fits & second_fits & (first != second)
        self.day_first = self.day_first or _example(values[first.between(13, 31) & second_fits])
        self.month_first = self.month_first or _example(values[second.between(13, 31) & first_fits])
        self.unclear = self.unclear or _example(values[either])


def _example(values: pd.Series) -> tuple[int, str] | None:
    return (int(values.index[0]), values.iloc[0].strip()[:40]) if len(values) else None


class Moments:
    """Joins days and times, part after part. A row with only a time has the day above it."""

    def __init__(self) -> None:
        self._day = ""

    def join(self, days: pd.Series, times: pd.Series | None) -> pd.Series:
        spelt = days.str.strip().str[:_LONGEST]
        if times is not None:
            times = times.str.strip().str[:_LONGEST]
            if (is_number := spelt.str.fullmatch(r"\d{5}")).any():
                spelt = spelt.mask(
                    is_number, spell(parse(spelt[is_number], "month-first")).fillna("")
                )
            spelt = (spelt + " " + times.where(times.str.fullmatch(TIME_OF_DAY), "")).str.strip()
        is_time = spelt.str.fullmatch(TIME_OF_DAY)
        given = spelt.where(~is_time & (spelt != ""))
        above, last = self._day, given.dropna().tail(1)
        self._day = last.iloc[0] if len(last) else above
        if not is_time.any():
            return spelt
        day = given.ffill().fillna(above).str.replace(rf"[T\s]+{TIME_OF_DAY}$", "", regex=True)
        return spelt.mask(is_time, day + " " + spelt)


def parse(values: pd.Series, order: DateOrder) -> pd.Series:
    """Times in UTC where an offset is given, else as written; NaT where there is no date."""
    codes, distinct = pd.factorize(values)
    texts = pd.Series(distinct, dtype=str).str.strip()
    if not texts.str.fullmatch(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+Z?)?|").all():
        for pattern, replacement in _REWRITES:
            texts = texts.str.replace(pattern, replacement, regex=True)
    parsed = pd.Series(pd.NaT, index=texts.index, dtype="datetime64[s, UTC]")
    for digits, unit, origin in _NUMBERED:
        numbers = texts[texts.str.fullmatch(rf"\d{{{digits}}}(?:\.\d+)?")].astype(float)
        _fill(parsed, pd.to_datetime(numbers, unit=unit, origin=origin, utc=True, errors="coerce"))
    texts = texts[
        parsed.isna()
        & texts.str.contains(_HAS_YEAR)
        & texts.str.len().between(_SHORTEST, _LONGEST - 1)
    ]
    year_first = texts.str.match(r"\d{4}")
    with warnings.catch_warnings(action="ignore"):
        _fill_spelt(parsed, texts[year_first], day_first=False)
        _fill_spelt(parsed, texts[~year_first], day_first=order == "day-first")
    return pd.Series(parsed.dt.tz_localize(None).to_numpy()[codes], index=values.index)


def _fill(parsed: pd.Series, moments: pd.Series) -> None:
    moments = moments[moments.dt.year.between(1900, 2200)]
    parsed.loc[moments.index] = moments.dt.floor("s").dt.as_unit("s")


def _fill_spelt(parsed: pd.Series, texts: pd.Series, *, day_first: bool) -> None:
    """A known format parses a hundred times faster than guessing each date does."""
    for attempt in range(_FORMATS + 1):
        rest = texts[parsed[texts.index].isna()]
        if rest.empty:
            return
        known = _format(rest.iloc[0], day_first) if attempt < _FORMATS else None
        style = known or "mixed"
        moments = pd.to_datetime(rest, format=style, dayfirst=day_first, utc=True, errors="coerce")
        _fill(parsed, moments)
        if not known:
            return


def _format(example: str, day_first: bool) -> str | None:
    style = guess_datetime_format(example, dayfirst=day_first)
    if style and "%m" in style and "%d" in style and not style.startswith("%Y"):
        # One date against the column's order must not set the order of the others.
        return style if (style.index("%d") < style.index("%m")) == day_first else None
    return style


def spell(dates: pd.Series) -> pd.Series:
    """As they are stored and exported."""
    spelt = pd.Series(dates.to_numpy("datetime64[s]").astype(str), index=dates.index, dtype=str)
    return spelt.str.replace("T", " ").str.removesuffix(" 00:00:00").where(dates.notna())
