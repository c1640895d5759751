"""Label: the keyboard loop, bulk labelling, review and history."""

import streamlit as st

from finsent.ui import frame, history_view, identity, label_views, loop_view, pickers

VIEWS = {
    "Keyboard": loop_view.show,
    "Browse": label_views.browse,
    "Review": label_views.review,
    "History": history_view.show,
}

frame.heading("Label", "One key a label. Every change is kept, and can be undone.")
choices = st.container(key="label_choices")
views, which, who = choices.columns([2, 1, 1], vertical_alignment="bottom")
with which:
    dataset = pickers.dataset(pickers.in_use())
with who:
    identity.name_box()
with views:
    view = frame.views(list(VIEWS), "label_view")
VIEWS[view](dataset)
