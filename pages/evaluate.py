"""Evaluate: how good each model is, and where it goes wrong."""

import streamlit as st

from finsent.ui import evaluate_data, evaluate_views, frame, model_views, waiting

OF_MODELS = {
    "Phrasing checks": model_views.phrasing_checks,
    "Training curves": model_views.curves,
    "Score and aspect": model_views.score_and_aspect,
}
OF_ROWS = {
    "Calibration": evaluate_views.calibration,
    "Is the difference real?": evaluate_views.difference,
}

frame.heading("Evaluate", "Measured on test rows, which no model was trained on.")
view = frame.views(["Confusion matrices", "Per label", *OF_ROWS, *OF_MODELS], "evaluate_view")
if view in OF_MODELS:
    OF_MODELS[view]()
else:
    name, matrices, live = evaluate_data.choose()
    if matrices and view == "Confusion matrices":
        evaluate_views.leaderboard(matrices, name)
        evaluate_views.confusions(matrices, live)
    elif matrices and view == "Per label":
        evaluate_views.per_class(matrices)
    elif matrices and live:
        OF_ROWS[view](live)
    elif matrices:
        st.info("This view needs the rows themselves. Add the corpus, or choose another dataset.")
waiting.for_activation()
