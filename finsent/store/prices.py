"""Closing prices that users have uploaded, by ticker and day."""

import pandas as pd
import sqlalchemy as sa

from finsent.store import database
from finsent.store.company_schema import Price


def add(closes: pd.DataFrame) -> None:
    """Rows of `ticker`, `date` and `close` replace what is stored for the days that they span."""
    rows = closes.assign(day=closes["date"].dt.strftime("%Y-%m-%d"))[["ticker", "day", "close"]]
    for ticker, own in rows.groupby("ticker"):
        spanned = Price.day.between(own["day"].min(), own["day"].max())
        with database.writing() as connection:
            connection.execute(sa.delete(Price).where(Price.ticker == ticker, spanned))
            database.insert_many(connection, Price, own)


def of(ticker: str) -> pd.Series:
    """By date."""
    query = sa.select(Price.day, Price.close).where(Price.ticker == ticker).order_by(Price.day)
    rows = database.frame(query)
    return rows["close"].set_axis(pd.DatetimeIndex(rows["day"]))


def remove(ticker: str) -> None:
    with database.writing() as connection:
        connection.execute(sa.delete(Price).where(Price.ticker == ticker))
