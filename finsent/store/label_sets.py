"""Changes a dataset's label set. Each change is one transaction, and is safe to repeat."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa

from finsent.errors import FinSentError
from finsent.store import database, datasets, events
from finsent.store.datasets import LABEL_SET, Dataset, Label
from finsent.store.schema import EventRow, Item, LabelIssue, Score
from finsent.tasks.labels import checked, folded

MAX_DESCRIPTION_LENGTH = 500


@contextmanager
def _changing(dataset: Dataset) -> Iterator[tuple[sa.Connection, Dataset]]:
    if dataset.is_built_in:
        raise FinSentError(
            f"The models rely on the labels of {dataset.name}. To change them, export it and "
            "import the file as a new dataset."
        )
    with datasets.exclusively(dataset.name), database.writing() as connection:
        dataset = datasets.current(connection, dataset)
        yield connection, dataset
        datasets.update(connection, dataset, revision=dataset.revision + 1)
        for table in (Score, LabelIssue):
            connection.execute(sa.delete(table).where(table.dataset_id == dataset.id))


def _save(connection: sa.Connection, dataset: Dataset, label_set: Sequence[Label]) -> None:
    checked(label.name for label in label_set if not label.merged_into)
    datasets.update(connection, dataset, label_set=LABEL_SET.dump_json(tuple(label_set)).decode())


def _edited(label_set: Sequence[Label], which: str, **values: object) -> list[Label]:
    return [each.model_copy(update=values) if each.name == which else each for each in label_set]


def _require(dataset: Dataset, name: str) -> None:
    if name not in dataset.labels:
        raise FinSentError(
            f"{dataset.name} has no label {name}. Choose from: {', '.join(dataset.labels)}."
        )


def _freeing(dataset: Dataset, name: str) -> list[Label]:
    """The set, in which no label answers to `name` as a former name any more."""
    label_set = []
    for label in dataset.label_set:
        if label.merged_into and folded(label.name) == folded(name):
            raise FinSentError(
                f"{label.name} was merged into {label.merged_into}. Undo that to get it back."
            )
        former = tuple(old for old in label.former_names if folded(old) != folded(name))
        label_set.append(label.model_copy(update={"former_names": former}))
    return label_set


def _items_of(dataset: Dataset) -> sa.ColumnElement[bool]:
    return Item.dataset_id == dataset.id


def _events_of(dataset: Dataset) -> sa.ColumnElement[bool]:
    return sa.exists().where(Item.id == EventRow.item_id, _items_of(dataset))


def add(dataset: Dataset, name: str) -> None:
    name = " ".join(name.split())
    with _changing(dataset) as (connection, dataset):
        if name not in dataset.labels:
            _save(connection, dataset, [*_freeing(dataset, name), Label(name=name)])


def describe(dataset: Dataset, name: str, description: str) -> None:
    description = description.replace("\0", "").strip()
    if len(description) > MAX_DESCRIPTION_LENGTH:
        raise FinSentError(f"A description has at most {MAX_DESCRIPTION_LENGTH} characters.")
    with database.writing() as connection:
        dataset = datasets.current(connection, dataset)
        _require(dataset, name)
        _save(connection, dataset, _edited(dataset.label_set, name, description=description))


def rename(dataset: Dataset, old: str, new: str) -> None:
    """The old name stays known, for older files and for labels that still wait in a browser."""
    new = " ".join(new.split())
    with _changing(dataset) as (connection, dataset):
        if dataset.stored_names.get(old) == new:
            return
        _require(dataset, old)
        label_set = []
        for label in _freeing(dataset, new):
            if label.name == old:
                renamed = {
                    "name": new,
                    "former_names": (*label.former_names, old),
                    "first_name": label.first_name or old,
                }
                label = label.model_copy(update=renamed)
            elif label.merged_into == old:
                label = label.model_copy(update={"merged_into": new})
            label_set.append(label)
        _save(connection, dataset, label_set)
        for column in (Item.label, Item.original_label, Item.unmerged_label):
            respell = sa.update(Item).where(_items_of(dataset), column == old)
            connection.execute(respell.values({column: new}))
        for column in (EventRow.label, EventRow.suggestion):
            respell = sa.update(EventRow).where(column == old, _events_of(dataset))
            connection.execute(respell.values({column: new}))


def _apply_merges(connection: sa.Connection, dataset: Dataset, label_set: list[Label]) -> None:
    """Save the set, and derive every label again from the one that was really given."""
    _save(connection, dataset, label_set)
    spellings = datasets.current(connection, dataset).spellings
    given = sa.func.coalesce(Item.unmerged_label, Item.original_label)
    merged = sa.case(spellings, value=given)
    moved = sa.update(Item).where(_items_of(dataset), Item.original_label != merged)
    connection.execute(moved.values(unmerged_label=given, original_label=merged, label=merged))
    touched = sa.select(Item.id).where(_items_of(dataset), Item.last_event > 0)
    events.refresh(connection, connection.scalars(touched).all())


def merge(dataset: Dataset, name: str, into: str) -> None:
    """Whatever was labelled `name` counts as `into`, until `unmerge`."""
    with _changing(dataset) as (connection, dataset):
        if name == into:
            raise FinSentError(f"{name} cannot be merged into itself. Choose another label.")
        if dataset.spellings.get(name) != into:
            _require(dataset, name)
            _require(dataset, into)
            _apply_merges(connection, dataset, _edited(dataset.label_set, name, merged_into=into))


def unmerge(dataset: Dataset, name: str) -> None:
    with _changing(dataset) as (connection, dataset):
        _apply_merges(connection, dataset, _edited(dataset.label_set, name, merged_into=None))


def _is_in_use(connection: sa.Connection, dataset: Dataset, name: str) -> bool:
    on_items = sa.exists().where(_items_of(dataset), Item.original_label == name)
    in_events = sa.exists().where(EventRow.label == name, _events_of(dataset))
    has_merged = any(label.merged_into == name for label in dataset.label_set)
    return has_merged or bool(connection.scalar(sa.select(on_items | in_events)))


def remove(dataset: Dataset, name: str) -> None:
    with _changing(dataset) as (connection, dataset):
        if name not in dataset.labels:
            return
        if _is_in_use(connection, dataset, name):
            raise FinSentError(f"{name} is in use, so it cannot be removed. Merge it into another.")
        _save(connection, dataset, [label for label in dataset.label_set if label.name != name])
