"""One spelling for each annotator: "alice" is "Alice", if she was that first."""

from collections.abc import Iterable

import sqlalchemy as sa

from finsent.store import database
from finsent.store.schema import Annotator, EventRow
from finsent.tasks.labels import folded


def _stored(name: str) -> sa.Select:
    return sa.select(Annotator.name).where(Annotator.folded == folded(name))


def spelling(name: str) -> str:
    rows = database.rows(_stored(name))
    return str(rows[0].name) if rows else name


def register(connection: sa.Connection, names: Iterable[str]) -> dict[str, str]:
    """Each name's stored spelling. A name that is new is stored as it is written."""
    spellings = {}
    for name in dict.fromkeys(names):
        known = connection.scalar(_stored(name))
        if known is None:
            connection.execute(sa.insert(Annotator).values(folded=folded(name), name=name))
        spellings[name] = known or name
    return spellings


def every() -> list[str]:
    query = sa.select(EventRow.annotator).distinct().order_by(EventRow.annotator)
    return [row.annotator for row in database.rows(query)]
