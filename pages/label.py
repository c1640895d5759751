"""Label: the keyboard loop, bulk labelling, review and history."""

import streamlit as st

from finsent.store import datasets
from finsent.ui import frame, identity, label_views, pickers

VIEWS = {
    "Keyboard": label_views.loop,
    "Browse": label_views.browse,
    "Review": label_views.review,
    "History": label_views.history,
}

frame.heading("Label", "One key a label. Every change is kept, and can be undone.")
views, which, who = st.columns([2, 1, 1], vertical_alignment="bottom")
with which:
    dataset = pickers.dataset(datasets.every())
with who:
    identity.name_box()
with views:
    view = frame.views(list(VIEWS), "label_view")
VIEWS[view](dataset)
