"""The workspace's watchlist, and the names that users have given to tickers."""

from collections.abc import Iterable

import sqlalchemy as sa

from finsent.errors import FinSentError
from finsent.store import database
from finsent.store.company_schema import OwnName, Watched
from finsent.store.datasets import checked_name
from finsent.text import listings
from finsent.text.linking import Linker
from finsent.text.tickers import in_list

# Each is a row of the overview, which draws a line and quotes headlines for it.
MOST_WATCHED = 500


def own_names() -> dict[str, str]:
    """The ticker of each name."""
    if not database.exists():
        return {}
    query = sa.select(OwnName.name, OwnName.ticker).order_by(OwnName.ticker, OwnName.key)
    return {row.name: row.ticker for row in database.rows(query)}


def linker() -> Linker:
    return Linker(own_names())


def tickers() -> list[str]:
    return sorted(row.ticker for row in database.rows(sa.select(Watched.ticker)))


def resolved(typed: str) -> list[str]:
    """Tickers for a typed list of tickers, or of names that are linked."""
    names, by_entry = linker(), {}
    for entry in in_list(typed):
        if (ticker := names.entry(entry)) is None:
            raise FinSentError(
                f"{entry[:60]} is no ticker and no known name. Give a ticker, such as VOW3.DE."
            )
        by_entry[entry] = ticker
    if not by_entry:
        raise FinSentError("No ticker was given. Give a ticker or a company's name.")
    return list(dict.fromkeys(by_entry.values()))


def watch(wanted: Iterable[str]) -> None:
    with database.writing() as connection:
        present = set(connection.scalars(sa.select(Watched.ticker)))
        new = [ticker for ticker in wanted if ticker not in present]
        if len(present) + len(new) > MOST_WATCHED:
            raise FinSentError(f"A watchlist holds {MOST_WATCHED} tickers. Remove some first.")
        if new:
            connection.execute(sa.insert(Watched), [{"ticker": ticker} for ticker in new])


def account(watched: list[str]) -> str:
    """Warns of tickers that no name leads to."""
    names, said = linker(), f"On the watchlist: {', '.join(watched)}."
    if nameless := [ticker for ticker in watched if not names.has_a_name(ticker)]:
        said += f" Link a name to {', '.join(nameless)}, or only rows with the ticker can count."
    return said


def unwatch(unwanted: Iterable[str]) -> list[str]:
    """Returns the tickers that were on the list."""
    removal = sa.delete(Watched).where(Watched.ticker.in_(list(unwanted)))
    with database.writing() as connection:
        return list(connection.scalars(removal.returning(Watched.ticker)))


def add_name(name: str, ticker: str) -> str:
    """The name means that ticker from now on, in stored results too. Returns it as it is spelt."""
    name, symbol = checked_name(name, "company"), Linker().symbol(ticker)
    if symbol is None:
        raise FinSentError(f"“{ticker[:60]}” is not a ticker. Give one such as AAPL or VOW3.DE.")
    if not (key := listings.key(name)):
        raise FinSentError(f"“{name}” holds no letter or digit. Give the name as texts write it.")
    with database.writing() as connection:
        connection.execute(sa.delete(OwnName).where(OwnName.key == key))
        connection.execute(sa.insert(OwnName).values(key=key, name=name, ticker=symbol))
    return symbol


def remove_name(name: str) -> bool:
    with database.writing() as connection:
        removal = sa.delete(OwnName).where(OwnName.key == listings.key(name))
        return bool(connection.execute(removal).rowcount)
