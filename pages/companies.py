"""Companies: what changed for each company in a stored dataset, and why."""

import streamlit as st

from finsent.ui import company_data, company_overview, company_view, frame, pickers, watchlist_view

VIEWS = {
    "Overview": company_overview.show,
    company_data.ONE_COMPANY: company_view.show,
    "Watchlist": watchlist_view.show,
}

frame.heading("Companies", "What changed for your stocks, and the headlines behind it.")
company_data.follow_the_address()
views, switch, when, which = st.columns([3, 3, 1.5, 2.5], vertical_alignment="bottom")
with which:
    dataset = pickers.dataset(pickers.in_use())
with views:
    view = frame.views(list(VIEWS), company_data.VIEW)
if view != company_data.ONE_COMPANY:
    st.query_params.pop("company", None)
with switch:
    tagged = company_data.tagged_switch("tagged")
with st.container():  # Whatever this holds, the view below keeps its place.
    coverage = company_data.coverage(dataset, tagged=tagged)
if coverage:
    with when:
        day = company_data.day_box(coverage)
    VIEWS[view](coverage, day)
