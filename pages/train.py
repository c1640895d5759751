"""Train: start and watch jobs, and choose among versions."""

import streamlit as st

from finsent.models import registry
from finsent.ui import frame, train_views, version_view, waiting

frame.heading(
    "Train", "Teach a model your corrections, see what changed, and roll back if need be."
)
version_view.broken()
left, right = st.columns([2, 3], gap="large")
with left:
    model = st.selectbox("Model", registry.trainable())
    st.caption(registry.recipe(model).summary)
    with frame.plain_errors():
        train_views.start(model)
with right:
    train_views.watch()
st.subheader(f"Versions of {model}")
version_view.show(model)
waiting.for_activation()
