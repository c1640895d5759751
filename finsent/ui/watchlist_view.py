"""The watchlist, and users' own names for tickers."""

from functools import partial

import streamlit as st

from finsent.analysis import mentions
from finsent.analysis.coverage import Coverage
from finsent.store import watchlist
from finsent.ui import actions, frame, tables
from finsent.ui.actions import Action, Outcome, Slot

_MOST_UNLINKED = 200


def _watch(typed: str) -> Outcome:
    wanted = watchlist.resolved(typed)
    watchlist.watch(wanted)
    return Outcome(watchlist.account(wanted))


def _unwatch(ticker: str) -> Outcome:
    undo = partial(_watch, f"${ticker}") if watchlist.unwatch([ticker]) else None
    return Outcome(f"{ticker} is off the watchlist.", undo)


def _link(name: str, ticker: str) -> Outcome:
    return Outcome(f"{name.strip()} now means {watchlist.add_name(name, ticker)}.")


def _unlink(name: str, ticker: str) -> Outcome:
    undo = partial(_link, name, f"${ticker}") if watchlist.remove_name(name) else None
    return Outcome(f"{name} no longer means {ticker}.", undo)


def _removable(slot: Slot, label: str, subject: str, remove: Action) -> None:
    st.button(
        frame.plain(label),
        key=f"{slot.key}/remove/{subject}",
        icon=":material/close:",
        on_click=slot.run,
        args=(subject, remove),
    )


def _watched(coverage: Coverage) -> None:
    slot = actions.slot("watchlist")

    def add() -> None:
        typed = st.session_state["to_watch"]
        slot.run(typed, partial(_watch, typed))

    st.markdown("**Watchlist**")
    st.caption("The overview and the brief show these, for everyone in this workspace.")
    with st.form("watch", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Tickers or names", key="to_watch", placeholder="AAPL, Boeing, VOW3.DE")
        st.form_submit_button("Watch", type="primary", on_click=add)
    with st.container(horizontal=True, gap="xsmall"):
        for ticker, name in coverage.names(watchlist.tickers()).items():
            label = f"{ticker} · {name}" if name else str(ticker)
            _removable(slot, label, str(ticker), partial(_unwatch, str(ticker)))
    slot.show()


def _names(coverage: Coverage) -> None:
    slot = actions.slot("own_names")

    def add() -> None:
        given = st.session_state["own_name"], st.session_state["own_ticker"]
        slot.run(given, partial(_link, *given))

    st.markdown("**Your names**")
    st.caption("Link a name that is not known, or put a link right. Stored results follow at once.")
    with st.form("link", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Name", key="own_name", placeholder="Volkswagen")
        st.text_input("Its ticker", key="own_ticker", placeholder="VOW3.DE")
        st.form_submit_button("Link", on_click=add)
    with st.container(horizontal=True, gap="xsmall"):
        for name, ticker in watchlist.own_names().items():
            _removable(slot, f"{name}: {ticker}", name, partial(_unlink, name, ticker))
    slot.show()
    known = coverage.catalogue.companies
    unlinked = known[~known.index.map(mentions.is_linked).to_numpy(bool)].head(_MOST_UNLINKED)
    if len(unlinked):
        written = unlinked.index.map(mentions.as_written)
        rows = unlinked.assign(**{"name without a ticker": written})
        tables.show(rows[["name without a ticker", "mentions"]], height=250)


def show(coverage: Coverage, _day: int | None) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _watched(coverage)
    with right:
        _names(coverage)
