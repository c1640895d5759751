"""Compare: every model's verdict on pasted or uploaded texts."""

import pandas as pd
import streamlit as st

from finsent.inference import prediction
from finsent.inference.background import Scoring
from finsent.models import versions
from finsent.ui import compare_input, compare_views, frame, uploads, waiting

frame.heading("Compare", "Every model's verdict side by side, and the words behind it.")
with st.container():  # Whatever this holds, the results below keep their place.
    if (source := compare_input.source()) is None:
        st.stop()
    uploads.show_notices(source.notices)
texts = source.read["text"]

active = versions.active()
scoring = uploads.remembered(
    "scoring",
    (source.key, active),
    lambda: Scoring(texts.tolist(), list(active), score=True),
)
if (earlier := st.session_state.get("running", scoring)) is not scoring:
    earlier.cancelled = True
st.session_state["running"] = scoring
scoring.wait(0.6 if scoring.fraction == 0 and not scoring.ready else 0)
with st.container():
    waiting.for_scoring(scoring, can_cancel=True)

if models := scoring.ready:
    results = scoring.results()
    overall = uploads.remembered(
        "overall", (source.key, active, models), lambda: prediction.overall(results, models)
    )
    rows = pd.concat([results, overall, source.read.drop(columns="text")], axis=1)
    if len(rows) == 1:
        compare_views.one(rows, models)
    else:
        compare_views.many(rows, models, is_article=source.is_article)
    with st.container(horizontal=True):
        whole = pd.concat([results, overall[["verdict", "certainty"]]], axis=1)
        text_column = source.reader.choices.text or ""
        own = source.own
        compare_views.downloads(lambda: prediction.beside(own, whole, text_column))
        with st.popover("Save as a dataset", icon=":material/database:"), frame.plain_errors():
            uploads.save_as_dataset(source.to_save(), source.file_key)
waiting.for_activation()
