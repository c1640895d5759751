"""The choice among Compare's views, and the one that is chosen."""

from collections.abc import Callable

import streamlit as st

from finsent.ui import frame, picked_text, what_if_view
from finsent.ui.compare_results import Results

_CHOSEN = "compare_view"


def _choose(results: Results) -> tuple[str, Callable[[Results], None]]:
    if len(results.rows) > 1:
        from finsent.ui import compare_views  # Slow to import, and a first visit does without it.

        views = compare_views.offered(results) | {what_if_view.NAME: what_if_view.show}
        chosen = frame.views(list(views), _CHOSEN)
        compare_views.summary(results)
    else:
        views = {"Verdicts": picked_text.alone, what_if_view.NAME: what_if_view.show}
        chosen = frame.views(list(views), _CHOSEN)
        if chosen != what_if_view.NAME and results.rows["disagree"].item():
            st.caption("The models disagree. In **What if**, edit the text and watch them move.")
    return chosen, views[chosen]


def show(results: Results) -> None:
    drawn_source, drawn_view, place = st.session_state.get("drawn", (None, None, 0))
    if drawn_source != results.source.key:  # Each new input opens on its main view.
        st.session_state[_CHOSEN] = None
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen, view = _choose(results)
    # Views take turns in two places. In one, the last view's parts would stay among the new one's
    # until the script ends.
    if chosen != drawn_view:
        place = 1 - place
    st.session_state["drawn"] = results.source.key, chosen, place
    places = [st.container(gap="xsmall") if each == place else st.empty() for each in range(2)]
    with places[place]:
        view(results)
