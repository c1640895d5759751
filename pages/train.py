"""Train: start and watch jobs, and choose among versions."""

from finsent.ui import dataset_models_view, frame, train_views, update_view, version_view, waiting

VIEWS = {
    "Update": update_view.show,
    "For a dataset": dataset_models_view.show,
    "One model": train_views.show,
    "Versions": version_view.show,
}

frame.heading("Train", "Teach the models your labels, see what changed, and roll back if need be.")
version_view.broken()
with frame.plain_errors():
    VIEWS[frame.views(list(VIEWS), "train_view")]()
waiting.for_activation()
