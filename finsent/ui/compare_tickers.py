"""Compare's By ticker, which counts as the Companies page does."""

import pandas as pd
import streamlit as st

from finsent.analysis import aggregates, documents, mentions, tone
from finsent.models import versions
from finsent.store import corrections, watchlist
from finsent.ui import charts, company_data, memory, tables
from finsent.ui.compare_results import Results

_MOST_RANKED = 30


def _names_any(results: Results) -> bool:
    return results.companies is not None and bool(results.companies["company"].notna().any())


def can_show(results: Results) -> bool:
    if results.companies is None:
        return False
    return _names_any(results) or aggregates.has_tickers(documents.judged(results.rows))


def _stories(results: Results, *, tagged: bool) -> pd.DataFrame:
    companies, source = results.companies, results.source
    assert companies is not None
    rows = documents.spoken(results.rows)
    made_with = versions.active(), corrections.stamp(), watchlist.own_names(), tagged
    with st.spinner("Finding the stories"):
        told = memory.remembered(
            "compare_stories",
            (source.key, made_with),
            lambda: aggregates.company_stories(rows, companies, results.labelled, tagged=tagged),
        )
    return told.assign(text=told["item_id"].map(rows["text"]), verdict=told["label"])


def show(results: Results) -> None:
    if _names_any(results):
        tagged = company_data.tagged_switch("compare_tagged")
    else:
        tagged = True
        st.caption(
            "No text names a company, so each counts for the tickers that it is tagged with."
        )
    told, box = _stories(results, tagged=tagged), f"ticker/{results.source.key}"
    if told.empty:
        st.info("No company has a story here.")
        return
    sums = tone.summed(told, ["company"])
    # An unlinked name with a story or two is often a word that the model took for a company.
    is_sure = (sums["stories"] >= tone.ENOUGH_STORIES) | sums.index.map(mentions.is_linked)
    ranking = (sums[is_sure] if is_sure.any() else sums).nlargest(_MOST_RANKED, "stories")
    ranking = ranking.sort_values("tone", ascending=False)
    ranked = list(ranking.index)
    left, right = st.columns([1, 2])
    with left:
        st.caption(f"Mean tone of the {len(ranked)} with most stories. Click a bar for its texts.")
        notes = ["1 story" if count == 1 else f"{count:,} stories" for count in ranking["stories"]]
        figure = charts.signed_bars(ranked, ranking["tone"].to_numpy(), notes=notes)

        def choose(row: int, _tone: float) -> None:
            st.session_state[box] = ranked[row]

        charts.clickable(figure, f"{box}/bars", 60 + 24 * len(ranked), choose)
    with right:
        chosen = st.selectbox("Ticker", [*ranked, *sums.index.difference(ranked)], key=box)
        own = told[told["company"] == chosen].sort_values("tone")
        columns = ["text", "verdict", "corrected_by", "tone", "date"]
        tables.show(own[columns].dropna(axis="columns", how="all"))
