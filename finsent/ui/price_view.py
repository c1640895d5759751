"""Adding a company's prices, and removing them."""

from functools import partial

import streamlit as st

from finsent.errors import FinSentError
from finsent.files import prices as price_files
from finsent.store import prices, watchlist
from finsent.ui import actions, frame
from finsent.ui.actions import Outcome

_MOST_NAMED = 10
_ABOUT = "Prices are drawn for context. Tone describes the news, and is no forecast of a price."


def _add(name: str, data: bytes, company: str) -> Outcome:
    closes, linker = price_files.read(name, data, company), watchlist.linker()
    tickers = {written: linker.entry(written) for written in closes["ticker"].unique()}
    closes = closes.assign(ticker=closes["ticker"].map(tickers)).dropna(subset="ticker")
    if closes.empty:
        raise FinSentError(f"{name} gives no ticker. Fill its ticker column, or take it out.")
    closes = closes.drop_duplicates(["ticker", "date"], keep="last")
    prices.add(closes)
    stored = sorted(set(closes["ticker"]))
    whose = ", ".join(stored) if len(stored) <= _MOST_NAMED else f"{len(stored):,} tickers"
    span = f"{closes['date'].min():%Y-%m-%d} to {closes['date'].max():%Y-%m-%d}"
    other = "" if company in stored else f" None is for {company}."
    return Outcome(f"Stored {len(closes):,} closes of {whose}, from {span}.{other}")


def _remove(company: str) -> Outcome:
    closes = prices.of(company).rename_axis("date").reset_index().assign(ticker=company)
    prices.remove(company)

    def undo() -> Outcome:
        prices.add(closes)
        return Outcome(f"The prices of {company} are back.")

    return Outcome(f"Removed the prices of {company}.", undo if len(closes) else None)


def button(company: str) -> None:
    slot, widget = actions.slot(f"prices/{company}"), f"price_file/{company}"

    def add() -> None:
        if file := st.session_state[widget]:
            slot.run(file.file_id, partial(_add, file.name, file.getvalue(), company))

    with st.popover("Prices", icon=":material/show_chart:"):
        label = "Yahoo's CSV, or a table of date, ticker and close"
        st.file_uploader(label, key=widget, on_change=add)
        slot.show()
        if len(prices.of(company)):
            removal = ("remove", company), partial(_remove, company)
            label = frame.plain(f"Remove the prices of {company}")
            st.button(label, key=f"{widget}/remove", on_click=slot.run, args=removal)
        st.caption(_ABOUT)
