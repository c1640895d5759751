"""Records label events, and keeps each item's derived label in step with them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from finsent.errors import FinSentError
from finsent.store import annotators, database, datasets
from finsent.store.datasets import Dataset, checked_name
from finsent.store.history import derive, tally
from finsent.store.schema import DatasetRow, EventRow, Item
from finsent.tasks.events import Event, ItemEvent, Kind, new_id, undone


class Batch(NamedTuple):
    """The events of one action, which `revert` takes back in one step."""

    id: str
    size: int


class Timeline(NamedTuple):
    """An item's events in the order in which they count, with today's label names."""

    original_label: str | None
    events: list[Event]
    last_event: int | None
    marked_undone: set[str]


def _datasets_of(connection: sa.Connection, item_ids: Iterable[int]) -> dict[int, Dataset]:
    """By item. Items that do not exist are left out."""
    owners: dict[int, int] = {}
    for chunk in database.chunks(list(set(item_ids))):
        query = sa.select(Item.id, Item.dataset_id).where(Item.id.in_(chunk))
        owners |= {row.id: row.dataset_id for row in connection.execute(query)}
    rows = sa.select(DatasetRow.__table__).where(DatasetRow.id.in_(set(owners.values())))
    by_id = {row.id: datasets.from_row(row) for row in connection.execute(rows)}
    return {item: by_id[owner] for item, owner in owners.items()}


def _in_counting_order(rows: list[sa.Row]) -> list[sa.Row]:
    """As stored, except that a file's old events go before what has happened since.

    Times alone would not do: browsers' clocks differ.
    """
    ordered: list[sa.Row] = []
    for row in rows:
        place = len(ordered)
        while place and row.import_id:
            before = ordered[place - 1]
            if before.import_id == row.import_id or before.at <= row.at:
                break
            place -= 1
        ordered.insert(place, row)
    return ordered


def timelines(connection: sa.Connection, chosen: sa.ColumnElement[bool]) -> dict[int, Timeline]:
    """For the chosen items that have any event."""
    query = sa.select(EventRow.__table__, Item.original_label, Item.dataset_id).join(Item)
    by_item = defaultdict(list)
    for row in connection.execute(query.where(chosen).order_by(EventRow.id)):
        by_item[row.item_id].append(row)
    owners = {rows[0].dataset_id for rows in by_item.values()}
    owner_rows = sa.select(DatasetRow.__table__).where(DatasetRow.id.in_(owners))
    spellings = {r.id: datasets.from_row(r).spellings for r in connection.execute(owner_rows)}

    def as_event(row: sa.Row) -> Event:
        event = Event.model_validate(row, from_attributes=True)
        event.label = event.label and spellings[row.dataset_id][event.label]
        return event

    return {
        item: Timeline(
            rows[0].original_label,
            [as_event(row) for row in _in_counting_order(rows)],
            rows[-1].id,
            {row.uuid for row in rows if row.undone},
        )
        for item, rows in by_item.items()
    }


def _timelines_of(connection: sa.Connection, item_ids: list[int]) -> dict[int, Timeline]:
    """For each of the items that exists, in the order given."""
    chosen = Item.id.in_(item_ids)
    query = sa.select(Item.id, Item.original_label).where(chosen)
    originals = {row.id: row.original_label for row in connection.execute(query)}
    bare = {i: Timeline(originals[i], [], None, set()) for i in item_ids if i in originals}
    return bare | timelines(connection, chosen)


def refresh(connection: sa.Connection, item_ids: Iterable[int]) -> None:
    """Derive the items' labels, and which of their events are undone, again."""
    for chunk in database.chunks(list(set(item_ids))):
        states, marks = [], []
        for item, timeline in _timelines_of(connection, chunk).items():
            state = derive(timeline.original_label, timeline.events)
            states.append({"item": item, "last_event": timeline.last_event, **state._asdict()})
            taken_back = undone(timeline.events)
            for event in timeline.events:
                if (event.uuid in taken_back) != (event.uuid in timeline.marked_undone):
                    marks.append({"event": event.uuid, "undone": event.uuid in taken_back})
        if states:
            connection.execute(sa.update(Item).where(Item.id == sa.bindparam("item")), states)
        if marks:
            mark = sa.update(EventRow).where(EventRow.uuid == sa.bindparam("event"))
            connection.execute(mark, marks)


def append(
    connection: sa.Connection, events: Sequence[ItemEvent], *, import_id: int | None = None
) -> list[ItemEvent]:
    """Store the events that are not stored yet, so that sending one twice is harmless.

    Returns those that cannot be stored, because their item or their label does not exist.
    """
    owners = _datasets_of(connection, (event.item_id for event in events))
    stored_names = {dataset.id: dataset.stored_names for dataset in set(owners.values())}
    spellings = annotators.register(connection, (event.annotator for event in events))
    rows: dict[str, dict[str, Any]] = {}
    refused = []
    for event in events:
        names = stored_names[owners[event.item_id].id] if event.item_id in owners else {}
        if not names or (event.label and event.label not in names):
            refused.append(event)
            continue
        rows[event.uuid] = event.model_dump() | {
            "annotator": spellings[event.annotator],
            "label": event.label and names[event.label],
            "import_id": import_id,
        }
    for chunk in database.chunks(list(rows)):
        known = set(connection.scalars(sa.select(EventRow.uuid).where(EventRow.uuid.in_(chunk))))
        if new := [rows[uuid] for uuid in chunk if uuid not in known]:
            connection.execute(sa.insert(EventRow), new)
            refresh(connection, (row["item_id"] for row in new))
    return refused


def record(events: Sequence[ItemEvent]) -> list[ItemEvent]:
    """`append`, in a transaction of its own."""
    with database.writing() as connection:
        return append(connection, events)


def _changes_anything(timeline: Timeline, event: Event) -> bool:
    before = tally(timeline.original_label, timeline.events)
    return tally(timeline.original_label, [*timeline.events, event]) != before


def label(
    item_ids: Iterable[int],
    value: str,
    annotator: str,
    *,
    kind: Kind = "label",
    suggestion: str | None = None,
) -> Batch:
    """Give the items one label. Saying the same again adds nothing, so one undo is enough."""
    batch, wanted = new_id(), list(dict.fromkeys(map(int, item_ids)))
    name = checked_name(annotator, "annotator")
    with database.writing() as connection:
        name = annotators.register(connection, [name])[name]
        template = Event(annotator=name, kind=kind, label=value, batch=batch, suggestion=suggestion)
        fields = template.model_dump(exclude={"uuid"})
        new = []
        for chunk in database.chunks(wanted):
            present = _timelines_of(connection, chunk)
            if len(present) < len(chunk):
                raise FinSentError("Some of these items have been deleted. Choose again.")
            changed = [item for item in chunk if _changes_anything(present[item], template)]
            new += [ItemEvent(item_id=item, **fields) for item in changed]
        if append(connection, new):
            raise FinSentError(f"The dataset has no label {value}. Choose one of its labels.")
    return Batch(batch, len(new))


def revert(annotator: str, *, batch: str | None = None, uuids: Sequence[str] = ()) -> Batch:
    """Undo a batch or single events, by adding events, as a batch that can be reverted too."""
    name, reverting = checked_name(annotator, "annotator"), new_id()
    chosen = [EventRow.batch == batch] if batch else map(EventRow.uuid.in_, database.chunks(uuids))
    query = sa.select(EventRow.uuid, EventRow.item_id, EventRow.undoes, EventRow.undone)
    with database.writing() as connection:
        rows = [row for condition in chosen for row in connection.execute(query.where(condition))]
        among = {row.uuid for row in rows}
        # A label and its own undo cancel out: reverting the undo would bring the label back.
        undos = [
            ItemEvent(
                item_id=row.item_id, annotator=name, kind="undo", undoes=row.uuid, batch=reverting
            )
            for row in rows
            if not row.undone and row.undoes not in among
        ]
        append(connection, undos)
    return Batch(reverting, len(undos))


def latest() -> int:
    return int(database.rows(sa.select(sa.func.max(EventRow.id)))[0][0] or 0)


def of_items(dataset: Dataset, first: int, last: int) -> dict[int, list[Event]]:
    """The histories of the dataset's items from `first` to `last`."""
    with database.reading() as connection:
        chosen = timelines(connection, dataset.holds & EventRow.item_id.between(first, last))
    return {item: timeline.events for item, timeline in chosen.items()}
