"""Evaluate: how good each model is, and where it goes wrong."""

import streamlit as st

from finsent.ui import (
    company_figures,
    difference_view,
    evaluate_data,
    evaluate_views,
    frame,
    html_charts,
    matrix_view,
    model_views,
    waiting,
)


def _outlook() -> None:
    from finsent.ui import outlook_view  # With scikit-learn, which the first view does without.

    outlook_view.show()


def _map() -> None:
    from finsent.ui import map_view  # Likewise.

    map_view.show(evaluate=lambda: st.session_state.update(evaluate_view=MATRICES))


MATRICES, DIFFERENCE = "Confusion matrices", "Is the difference real?"
OF_A_DATASET = {
    MATRICES: matrix_view.show,
    "Per label": evaluate_views.per_class,
    "Calibration": evaluate_views.calibration,
    DIFFERENCE: difference_view.show,
}
OTHERS = {
    "Map": _map,
    "Is more labelling worth it?": _outlook,
    "Companies": company_figures.show,
    "Phrasing checks": model_views.phrasing_checks,
    "Training curves": model_views.curves,
    "Score and aspect": model_views.score_and_aspect,
}

frame.heading("Evaluate", "Measured on test rows, which no model was trained on.")
html_charts.style()
if difference_view.is_linked():
    st.session_state.setdefault("evaluate_view", DIFFERENCE)
view = frame.views([*OF_A_DATASET, *OTHERS], "evaluate_view")
if view != DIFFERENCE:
    difference_view.unlink()
if view in OTHERS:
    OTHERS[view]()
elif (measured := evaluate_data.choose()).matrices:
    OF_A_DATASET[view](measured)
waiting.for_activation()
