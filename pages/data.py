"""Data: corpora, imports, exports and what a dataset holds."""

from finsent.ui import data_views, frame

VIEWS = {
    "Datasets": data_views.overview,
    "Import a file": data_views.import_file,
    "Public corpora": data_views.corpora,
    "Archived": data_views.archived,
}

frame.heading("Data", "Bring texts in, see what they hold, and take them out again.")
VIEWS[frame.views(list(VIEWS), "data_view")]()
