"""Compare: every model's verdict on pasted or uploaded texts."""

import streamlit as st

from finsent.ui import (
    compare_input,
    compare_results,
    compare_tabs,
    corrections,
    frame,
    lineups,
    waiting,
)

with st.container(key="compare", gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center"):
        frame.heading("Compare", "Every model's verdict, and the words behind it.")
        compare_input.offer_examples()
        lineup = lineups.chosen()
    with st.container(gap="xsmall"):  # Whatever this holds, the results below keep their place.
        if (source := compare_input.source()) is None:
            st.stop()
    scoring = compare_results.scoring_of(source, lineup)
    results = compare_results.of(source, scoring, lineup) if scoring.ready else None
    body = st.container(gap="xsmall")
    # Progress and messages share the last line, and so move nothing as they come and go.
    footer = st.container(key="footer", horizontal=True, vertical_alignment="center", gap="xsmall")
    if results:
        with body:
            compare_tabs.show(results)
    with footer.container(horizontal=True, width="content", gap="xsmall"):
        if results:
            compare_results.download_buttons(results, scoring)
            compare_input.save_as_dataset(source, results.companies)
    with footer.container(gap=None):
        corrections.text_slot().show()
        waiting.for_scoring(scoring, can_cancel=True)
waiting.for_activation()
