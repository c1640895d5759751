"""Reads closing prices: Yahoo's CSV, or any table of date, ticker and close."""

import re
from pathlib import PurePath

import pandas as pd

from finsent.errors import FinSentError
from finsent.files import dates
from finsent.files.reader import Reader
from finsent.files.table import Problems

# In order of preference, in lower case and without punctuation.
_HEADINGS = {
    "date": ("date", "day", "datetime", "timestamp", "time"),
    "close": ("close", "closelast", "closeprice", "closingprice", "adjclose", "last", "price"),
    "ticker": ("ticker", "symbol", "stock", "ric"),
}
_TICKER_IN_A_NAME = re.compile(r"[A-Z0-9^]*[A-Z][A-Z0-9.-]*(?=$|[ _(])|\d+\.[A-Z]+")


def _column(columns: list[str], role: str) -> str | None:
    by_heading = {re.sub("[^a-z]", "", column.lower()): column for column in columns}
    return next((by_heading[heading] for heading in _HEADINGS[role] if heading in by_heading), None)


def _numbers(cells: pd.Series) -> pd.Series:
    """With a currency's sign or without, and with a decimal point or a decimal comma."""
    cells = cells.str.replace(r"[^\d.,eE+-]", "", regex=True)
    if cells.str.contains(r",(?:\d\d?|\d{4,})$").any():
        cells = cells.str.replace(".", "").str.replace(",", ".")
    return pd.to_numeric(cells.str.replace(",", ""), errors="coerce").astype(float)


def read(name: str, data: bytes, default_ticker: str) -> pd.DataFrame:
    """`ticker`, `date` and `close`. Yahoo gives the ticker only in the file's name."""
    table = Reader(name, data).table
    date, close, ticker = (_column(table.columns, role) for role in _HEADINGS)
    if not date or not close:
        raise FinSentError(
            f"{name} has no {'close' if date else 'date'} column. "
            "Give Yahoo's CSV, or a table of date, ticker and close."
        )
    wanted = [column for column in (date, close, ticker) if column]
    cells = pd.concat(part[wanted] for part in table.frames(Problems()))
    evidence = dates.Evidence()
    evidence.add(cells[date])
    if evidence.doubt:
        raise FinSentError(
            f"{evidence.doubt[1]} in {name} may be day-first or month-first. "
            "Write its dates as 2024-03-14."
        )
    named = _TICKER_IN_A_NAME.match(PurePath(name).stem)
    # A close belongs to the day that its exchange gives it, whatever day that is in UTC.
    local = cells[date].str.replace(r"(?<=\d:\d\d) ?[-+]\d\d:?\d\d$", "", regex=True)
    closes = pd.DataFrame(
        {
            "ticker": cells[ticker] if ticker else named[0] if named else default_ticker,
            "date": dates.parse(local, evidence.order),
            "close": _numbers(cells[close]),
        }
    )
    closes = closes[closes["date"].notna() & closes["close"].abs().lt(float("inf"))]
    if closes.empty:
        raise FinSentError(f"{name} has no row with a date and a close. Check those columns.")
    closes = closes.sort_values("date", kind="stable")
    return closes.assign(date=closes["date"].dt.normalize())
