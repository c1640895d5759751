"""Labelling tools' exports, as one row a text with a `history` of who labelled what."""

from finsent.files.choices import Choices
from finsent.files.table import Table
from finsent.files.tools import doccano, label_studio, prodigy

__all__ = ["doccano", "label_studio", "read"]


def read(name: str, tables: dict[str, Table], choices: Choices) -> Table | None:
    """None unless a tool wrote them. `tables` are an archive's files, or the file itself."""
    first = next(iter(tables.values()))
    if doccano.wrote(first, is_zipped=name not in tables):
        return doccano.read(name, tables)
    if len(tables) > 1:
        return None
    if label_studio.wrote(first):
        return label_studio.read(first, choices)
    return prodigy.read(first) if prodigy.wrote(first) else None
