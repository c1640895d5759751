"""Compare's By ticker, which counts as the Companies page does."""

import pandas as pd
import streamlit as st

from finsent.analysis import aggregates, documents, mentions, tone
from finsent.analysis.corrected import CORRECTED
from finsent.models import versions
from finsent.store import corrections, watchlist
from finsent.ui import charts, company_data, memory, text_list
from finsent.ui.compare_results import Results

_MOST_RANKED, _CHART_HEIGHT = 24, 405  # What a laptop's screen holds.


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
    return told


def _for_the_company(rows: pd.DataFrame, told: pd.DataFrame) -> pd.DataFrame:
    """The stories' rows, worst first, with the company's verdict in place of the whole text's."""
    own = told.sort_values("tone").set_index("item_id")
    certainty = own["corrected_by"].notna().map({True: CORRECTED, False: ""})
    return rows.loc[own.index].assign(
        verdict=own["label"],
        tone=own["tone"],
        confidence=float("nan"),
        certainty=certainty,
        corrected_by=own["corrected_by"],
    )


def show(results: Results) -> None:
    left, middle, right = st.columns([6, 7, 7])
    with left:
        tagged = not _names_any(results) or company_data.tagged_switch("compare_tagged")
        if not _names_any(results):
            st.caption("No text names a company, so each counts for its tags.")
    told, box = _stories(results, tagged=tagged), f"ticker/{results.source.key}"
    if told.empty:
        middle.info("No company has a story here.")
        return
    sums = tone.summed(told, ["company"])
    # An unlinked name with a story or two is often a word that the model took for a company.
    is_sure = (sums["stories"] >= tone.ENOUGH_STORIES) | sums.index.map(mentions.is_linked)
    ranking = (sums[is_sure] if is_sure.any() else sums).nlargest(_MOST_RANKED, "stories")
    ranking = ranking.sort_values("tone", ascending=False)
    ranked = list(ranking.index)
    with left.container(gap=None):
        st.caption(f"Mean tone of the {len(ranked)} with most stories. Click a bar for its texts.")
        notes = ["1 story" if count == 1 else f"{count:,} stories" for count in ranking["stories"]]
        figure = charts.signed_bars(ranked, ranking["tone"].to_numpy(), notes=notes)

        def choose(row: int, _tone: float) -> None:
            st.session_state[box] = ranked[row]

        figure.update_traces(constraintext="none", textfont_size=11)
        charts.clickable(figure, f"{box}/bars", min(60 + 24 * len(ranked), _CHART_HEIGHT), choose)
    every = [*ranked, *sums.index.difference(ranked)]
    chosen = middle.selectbox("Ticker", every, key=box, label_visibility="collapsed")
    listed = _for_the_company(results.rows, told[told["company"] == chosen])
    places = middle.container(key="under_filters"), right
    columns = ["date", "text", "verdict"]
    text_list.with_explanation("its stories", results, listed, columns, places, (chosen, tagged))
