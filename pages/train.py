"""Train: start and watch jobs, and choose among versions."""

import streamlit as st

from finsent.models.registry import RECIPES
from finsent.ui import frame, train_views, waiting

frame.heading(
    "Train", "Teach a model your corrections, see what changed, and roll back if need be."
)
left, right = st.columns([2, 3], gap="large")
with left:
    model = st.selectbox("Model", list(RECIPES))
    st.caption(RECIPES[model].summary)
    train_views.start(model)
with right:
    train_views.watch()
st.subheader(f"Versions of {model}")
train_views.choose_version(model)
waiting.for_activation()
