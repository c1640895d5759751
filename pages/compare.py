"""Compare: every model's verdict on pasted or uploaded texts."""

import streamlit as st

from finsent.ui import compare_input, compare_results, compare_views, frame, picked_text, waiting

frame.heading("Compare", "Every model's verdict side by side, and the words behind it.")
with st.container():  # Whatever this holds, the results below keep their place.
    if (source := compare_input.source()) is None:
        st.stop()
scoring = compare_results.scoring_of(source)
with st.container():
    waiting.for_scoring(scoring, can_cancel=True)
if scoring.ready:
    results = compare_results.of(source, scoring)
    with st.container():
        if len(results.rows) == 1:
            picked_text.show(results, results.rows)
        else:
            compare_views.many(results)
    with st.container(horizontal=True):
        compare_results.download_buttons(results, scoring)
        compare_input.save_as_dataset(source, results.companies)
waiting.for_activation()
