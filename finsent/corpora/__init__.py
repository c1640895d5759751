"""The public labelled corpora."""
