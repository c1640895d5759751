"""Data: corpora, imports, exports and what a dataset holds."""

from finsent.ui import data_views, frame, import_view, label_set_view, manage_views

VIEWS = {
    "Datasets": data_views.overview,
    "Import a file": import_view.show,
    "Labels": label_set_view.show,
    "Manage": manage_views.manage,
    "Public corpora": data_views.corpora,
    "Archived": manage_views.archived,
}

frame.heading("Data", "Bring texts in, see what they hold, and take them out again.")
VIEWS[frame.views(list(VIEWS), "data_view")]()
