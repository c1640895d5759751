"""Records label events, and reads the history."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd
import sqlalchemy as sa
from sqlalchemy.orm import aliased

from finsent.store import database
from finsent.store.datasets import Dataset, checked_name
from finsent.store.history import Event, ItemEvent, Kind, derive
from finsent.store.schema import EventRow, Item

_undo = aliased(EventRow)
UNDONE = sa.exists().where(_undo.target == EventRow.uuid)


def record(events: Sequence[ItemEvent]) -> None:
    """Store the events that are not stored yet, so that sending one twice is harmless."""
    with database.writing() as connection:
        append(connection, events)


def append(connection: sa.Connection, events: Sequence[ItemEvent]) -> None:
    unique = {event.uuid: event for event in events}
    for chunk in database.chunks(list(unique)):
        known = set(connection.scalars(sa.select(EventRow.uuid).where(EventRow.uuid.in_(chunk))))
        if new := [unique[name] for name in chunk if name not in known]:
            connection.execute(sa.insert(EventRow), [event.model_dump() for event in new])
            _refresh(connection, list({event.item_id for event in new}))


def _refresh(connection: sa.Connection, item_ids: list[int]) -> None:
    query = sa.select(EventRow.__table__, Item.original_label).join(Item)
    found = defaultdict(list)
    for row in connection.execute(query.where(Item.id.in_(item_ids)).order_by(EventRow.id)):
        found[row.item_id].append(row)
    changes = [
        {"item": item, "last_event": rows[-1].id, **derive(rows[0].original_label, rows)._asdict()}  # type: ignore[arg-type]
        for item, rows in found.items()
    ]
    connection.execute(sa.update(Item).where(Item.id == sa.bindparam("item")), changes)


def label(
    item_ids: Iterable[int],
    value: str,
    annotator: str,
    *,
    kind: Kind = "label",
    suggestion: str | None = None,
) -> str:
    """Give the items one label, as a batch that `revert` takes back in one step."""
    batch = uuid.uuid4().hex
    shared = {"annotator": checked_name(annotator, "annotator"), "batch": batch, "kind": kind}
    shared |= {"label": value} | ({"suggestion": suggestion} if suggestion else {})
    record([ItemEvent.model_validate({"item_id": int(item), **shared}) for item in item_ids])
    return batch


def revert(annotator: str, *, batch: str | None = None, uuids: Sequence[str] = ()) -> int:
    """Undo a batch or single events, by adding events. Returns how many were still standing."""
    name = checked_name(annotator, "annotator")
    chosen = [EventRow.batch == batch] if batch else map(EventRow.uuid.in_, database.chunks(uuids))
    query = sa.select(EventRow.uuid, EventRow.item_id).where(EventRow.kind != "undo", ~UNDONE)
    with database.writing() as connection:
        rows = [row for condition in chosen for row in connection.execute(query.where(condition))]
        undoing = [
            ItemEvent(item_id=row.item_id, annotator=name, kind="undo", target=row.uuid)
            for row in rows
        ]
        append(connection, undoing)
    return len(rows)


def latest() -> int:
    return int(database.rows(sa.select(sa.func.max(EventRow.id)))[0][0] or 0)


def of_items(dataset: Dataset, first: int, last: int) -> dict[int, list[Event]]:
    query = sa.select(EventRow.__table__).join(Item).order_by(EventRow.id)
    found = defaultdict(list)
    for row in database.rows(query.where(dataset.holds, EventRow.item_id.between(first, last))):
        found[row.item_id].append(Event.model_validate(row, from_attributes=True))
    return found


def history(
    dataset: Dataset, *, annotator: str | None = None, item: int | None = None, limit: int = 1000
) -> pd.DataFrame:
    """Newest first."""
    query = sa.select(EventRow.__table__, Item.text, UNDONE.label("undone"))
    query = query.join(Item).where(_touched(dataset))
    if annotator:
        query = query.where(EventRow.annotator == annotator)
    if item:
        query = query.where(EventRow.item_id == item)
    rows = database.frame(query.order_by(EventRow.at.desc(), EventRow.id.desc()).limit(limit))
    return rows.astype({"undone": bool}).assign(at=pd.to_datetime(rows["at"], format="ISO8601"))


def _touched(dataset: Dataset) -> sa.ColumnElement[bool]:
    # The sums keep the planner from walking a large dataset when the events are few.
    return (Item.dataset_id + 0 == dataset.id) & (Item.id + 0 <= dataset.last_item)


def batches(dataset: Dataset, annotator: str | None = None) -> pd.DataFrame:
    """Each batch that still has standing changes, newest first."""
    query = (
        sa.select(
            EventRow.batch,
            EventRow.annotator,
            sa.func.count().label("changes"),
            sa.func.min(EventRow.at).label("started"),
        )
        .join(Item)
        .where(_touched(dataset), EventRow.batch.is_not(None), EventRow.kind != "undo", ~UNDONE)
        .group_by(EventRow.batch, EventRow.annotator)
        .order_by(sa.func.max(EventRow.id).desc())
    )
    query = query.where(EventRow.annotator == annotator) if annotator else query
    return database.frame(query.limit(200))


def votes(dataset: Dataset) -> pd.DataFrame:
    """Each annotator's latest standing label for each item."""
    query = sa.select(EventRow.item_id, EventRow.annotator, EventRow.label).join(Item)
    query = query.where(_touched(dataset), EventRow.kind == "label", ~UNDONE).order_by(EventRow.id)
    return database.frame(query).drop_duplicates(["item_id", "annotator"], keep="last")


def annotators() -> list[str]:
    query = sa.select(EventRow.annotator).distinct().order_by(EventRow.annotator)
    return [row.annotator for row in database.rows(query)]
