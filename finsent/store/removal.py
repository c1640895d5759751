"""The only code that erases: undoing an import, and deleting a dataset."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from finsent.errors import FinSentError
from finsent.store import activity, database, datasets, events, items
from finsent.store.datasets import SAMPLE, Dataset
from finsent.store.schema import (
    Claim,
    DatasetRow,
    EventRow,
    Holder,
    Import,
    Item,
    LabelIssue,
    Score,
)
from finsent.tasks.events import DECISIONS


@dataclass(frozen=True)
class PastImport:
    id: int
    dataset_id: int
    source: str
    at: datetime
    after_item: int
    last_item: int
    added: int
    relabelled: int


class Loss(NamedTuple):
    """What deleting a dataset would erase, for the user to agree to."""

    dataset: Dataset
    items: int
    peoples_labels: int

    def __str__(self) -> str:
        labels = "label" if self.peoples_labels == 1 else "labels"
        models = "its own models, " if any(self.dataset.models_folder.glob("[!.]*")) else ""
        return (
            f"Deleting {self.dataset.name} erases {models}its {self.items:,} items and "
            f"{self.peoples_labels:,} {labels} that people gave, for good."
        )


class Undone(NamedTuple):
    source: str
    removed: int
    kept: int
    restored: int
    dataset_is_gone: bool

    def __str__(self) -> str:
        parts = [f"Undid the import of {self.source}. Items removed: {self.removed:,}."]
        if self.restored:
            parts.append(f"Items that have their earlier labels back: {self.restored:,}.")
        if self.kept:
            parts.append(f"Items kept, since people have worked on them: {self.kept:,}.")
        if self.dataset_is_gone:
            parts.append("The dataset held nothing else, so its name is free again.")
        return " ".join(parts)


def _erase_items(connection: sa.Connection, ids: list[int]) -> None:
    for table in (EventRow, Claim, Score, LabelIssue):
        connection.execute(sa.delete(table).where(table.item_id.in_(ids)))
    connection.execute(sa.delete(Item).where(Item.id.in_(ids)))


def _item_ids(dataset: Dataset, *conditions: sa.ColumnElement[bool]) -> list[int]:
    query = sa.select(Item.id).where(Item.dataset_id == dataset.id, *conditions)
    return [row.id for row in database.rows(query)]


def discard_unpublished(dataset: Dataset) -> None:
    """Erase whatever lies past the dataset's `last_item`, a little at a time."""
    for ids in database.chunks(_item_ids(dataset, Item.id > dataset.last_item)):
        with database.writing() as connection:
            _erase_items(connection, ids)
    unpublished = Import.last_item.is_(None) if dataset.last_item else sa.true()
    with database.writing() as connection:
        connection.execute(sa.delete(Import).where(Import.dataset_id == dataset.id, unpublished))


def _erase_hidden(dataset: Dataset) -> None:
    with database.reading() as connection:
        dataset = datasets.current(connection, dataset)
    with datasets.models_lock():
        dataset.erase_files()
    discard_unpublished(dataset)
    with database.writing() as connection:
        connection.execute(sa.delete(Holder).where(Holder.dataset_id == dataset.id))
        connection.execute(sa.delete(DatasetRow).where(DatasetRow.id == dataset.id))


def loss_from_deleting(dataset: Dataset) -> Loss:
    if dataset.name == SAMPLE:
        raise FinSentError(f"Pages need the dataset {SAMPLE}, so it cannot be deleted.")
    return Loss(dataset, items.progress(dataset)[1], activity.count_peoples_labels(dataset))


def delete(agreed: Loss) -> None:
    """Erases no more than was agreed to."""
    dataset = agreed.dataset
    with datasets.exclusively(dataset.name):
        with database.writing() as connection:
            dataset = datasets.current(connection, dataset)
            loss = loss_from_deleting(dataset)
            if loss.peoples_labels > agreed.peoples_labels or loss.items > agreed.items:
                raise FinSentError(
                    f"{dataset.name} has gained labels or items meanwhile, so it was not "
                    "deleted. Ask again to see how many would go."
                )
            datasets.update(connection, dataset, last_item=0)
        _erase_hidden(dataset)


def imports(dataset: Dataset) -> list[PastImport]:
    """The dataset's imports that changed anything, newest first."""
    query = sa.select(Import.__table__).order_by(Import.id.desc())
    query = query.where(Import.dataset_id == dataset.id, Import.last_item.is_not(None))
    return [PastImport(**row._mapping) for row in database.rows(query)]


def _erase_unless_worked_on(ids: list[int], past: PastImport) -> int:
    """Returns how many were kept. They lose the file's label, but nothing of people's."""
    worked_on = sa.select(EventRow.item_id).where(
        EventRow.item_id.in_(ids),
        EventRow.import_id.is_distinct_from(past.id),
        EventRow.kind.in_((*DECISIONS, "flag")),
        ~EventRow.undone,
    )
    with database.writing() as connection:
        kept = set(connection.scalars(worked_on))
        _erase_items(connection, [item for item in ids if item not in kept])
        blank = {"original_label": None, "unmerged_label": None}
        connection.execute(sa.update(Item).where(Item.id.in_(kept)).values(blank))
        events.refresh(connection, kept)
    return len(kept)


def undo_import(dataset: Dataset, past: PastImport) -> Undone:
    """Take back the latest import. If this is interrupted, asking again finishes it."""
    with datasets.exclusively(dataset.name):
        if imports(dataset)[:1] != [past]:
            raise FinSentError(
                f"{past.source} is no longer the latest import of {dataset.name}, "
                "so nothing was undone."
            )
        added = _item_ids(dataset, Item.id > past.after_item, Item.id <= past.last_item)
        kept = sum(_erase_unless_worked_on(ids, past) for ids in database.chunks(added))
        brought = EventRow.import_id == past.id
        with database.writing() as connection:
            dataset = datasets.current(connection, dataset)
            relabelled = connection.scalars(sa.select(EventRow.item_id).where(brought)).all()
            connection.execute(sa.delete(EventRow).where(brought))
            events.refresh(connection, relabelled)
            connection.execute(sa.delete(Import).where(Import.id == past.id))
            last_item = connection.scalar(sa.select(sa.func.max(Item.id)).where(dataset.holds)) or 0
            datasets.update(connection, dataset, last_item=last_item, revision=dataset.revision + 1)
        if not last_item:
            _erase_hidden(dataset)
    return Undone(past.source, len(added) - kept, kept, past.relabelled, not last_item)
