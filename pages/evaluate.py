"""Evaluate: how good each model is, and where it goes wrong."""

from finsent.ui import company_figures, evaluate_data, evaluate_views, frame, model_views, waiting


def _outlook() -> None:
    from finsent.ui import outlook_view  # With scikit-learn, which no other view here needs.

    outlook_view.show()


OTHERS = {
    "Is more labelling worth it?": _outlook,
    "Companies": company_figures.show,
    "Phrasing checks": model_views.phrasing_checks,
    "Training curves": model_views.curves,
    "Score and aspect": model_views.score_and_aspect,
}
OF_A_DATASET = {
    "Confusion matrices": evaluate_views.confusions,
    "Per label": evaluate_views.per_class,
    "Calibration": evaluate_views.calibration,
    "Is the difference real?": evaluate_views.difference,
}

frame.heading("Evaluate", "Measured on test rows, which no model was trained on.")
view = frame.views([*OF_A_DATASET, *OTHERS], "evaluate_view")
if view in OTHERS:
    OTHERS[view]()
elif (measured := evaluate_data.choose()).matrices:
    OF_A_DATASET[view](measured)
waiting.for_activation()
