"""The events that a file's row adds to its item: its history, and its own label.

A row has its item's `id`, and the file's `label`, `original` and `history`.
"""

import uuid
from typing import Any

from finsent.store.datasets import Dataset
from finsent.store.history import derive, tally
from finsent.tasks.events import DECISIONS, MAX_NOTE_LENGTH, Event, ItemEvent
from finsent.tasks.labels import folded

IMPORTER = "import"


def _scoped(name: str, *owners: int) -> str:
    """One history may be imported into several datasets, but only once into each."""
    return uuid.uuid5(uuid.NAMESPACE_OID, "/".join([*map(str, owners), name])).hex


def _history(row: Any) -> list[Event]:
    """Older exports spell a file's label as a vote by `import` with no batch."""
    return [
        event.model_copy(update={"kind": "import"})
        if event.annotator == IMPORTER and event.kind in DECISIONS and not event.batch
        else event
        for event in row.history or []
    ]


def _unseen(dataset: Dataset, row: Any, stored: list[Event]) -> list[ItemEvent]:
    """The row's events that the item lacks. Those that went through another dataset have new
    uuids, and are known by who did what and when."""

    def content(event: Event) -> tuple[object, ...]:
        return folded(event.annotator), event.kind, event.label, event.at

    stored_uuids = {event.uuid for event in stored}
    by_content = {content(event): event.uuid for event in stored}
    history = _history(row)
    here = {
        event.uuid: event.uuid
        if event.uuid in stored_uuids
        else by_content.get(content(event)) or _scoped(event.uuid, dataset.id, row.id)
        for event in history
    }
    return [
        ItemEvent(
            **event.model_dump(exclude={"uuid", "undoes", "batch"}),
            item_id=row.id,
            uuid=here[event.uuid],
            undoes=event.undoes and here.get(event.undoes, event.undoes),
            batch=event.batch and _scoped(event.batch, dataset.id),
        )
        for event in history
        if here[event.uuid] not in stored_uuids
    ]


def _file_label(row: Any, source: str | None) -> ItemEvent:
    note = source and source[:MAX_NOTE_LENGTH]
    return ItemEvent(item_id=row.id, annotator=IMPORTER, kind="import", label=row.label, note=note)


def _follows_from_history(row: Any) -> bool:
    return bool(row.history) and derive(row.original, _history(row)).label == row.label


def of_new_item(dataset: Dataset, row: Any, source: str | None) -> list[ItemEvent]:
    new = _unseen(dataset, row, [])
    if row.label != row.original and not _follows_from_history(row):
        new.append(_file_label(row, source))
    return new


def of_known_item(
    dataset: Dataset, row: Any, stored: list[Event], source: str | None
) -> list[ItemEvent]:
    """The row also has the item's stored `original_label`."""
    new = _unseen(dataset, row, stored)
    total = tally(row.original_label, [*stored, *new])
    # An export's label is people's own, come back; it must not outlive their undoing it.
    is_peoples = row.label != row.original and bool(total.votes)
    if row.label not in (None, total.starting_label) and not (
        is_peoples or _follows_from_history(row)
    ):
        new.append(_file_label(row, source))
    return new
