"""Datasets and their settings."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock, Timeout
from pydantic import BaseModel, TypeAdapter

from finsent.errors import FinSentError
from finsent.settings import DATASET_MODELS, MAX_NAME_LENGTH, settings
from finsent.store import database
from finsent.store.schema import DatasetRow, Item
from finsent.tasks import labels as label_sets
from finsent.tasks import sentiment
from finsent.tasks.labels import Labels

SAMPLE = "sample"
CORRECTIONS = "corrections"
PERMANENT = (SAMPLE, CORRECTIONS)
_GENERAL_GUIDELINES = "Judge from the text alone."
_PATIENCE_SECONDS = 5  # Long enough for a small import to end, and short enough for a page.


class Label(BaseModel, frozen=True):
    name: str
    description: str = ""
    # A merged label stays in the set, unseen, so that the merge can be undone.
    merged_into: str | None = None
    former_names: tuple[str, ...] = ()
    # Set when it is first renamed. Unlike a former name, it never passes to another label.
    first_name: str | None = None


LABEL_SET = TypeAdapter(tuple[Label, ...])


@dataclass(frozen=True)
class Dataset:
    id: int
    name: str
    corpus: bool
    train_only: bool
    guidelines: str
    overlap_percent: int
    last_item: int
    archived: bool
    label_set: tuple[Label, ...]
    revision: int

    @property
    def holds(self) -> sa.ColumnElement[bool]:
        """The condition that every query on items goes through."""
        return (Item.dataset_id == self.id) & (Item.id <= self.last_item)

    @property
    def holds_few(self) -> sa.ColumnElement[bool]:
        """`holds`, with sums that keep the planner from walking a large dataset for a few rows."""
        return (Item.dataset_id + 0 == self.id) & (Item.id + 0 <= self.last_item)

    @property
    def cache(self) -> Path:
        """A folder for what can be computed again from its texts. It goes when they do."""
        return settings().workspace / "cache" / "datasets" / str(self.id)

    @property
    def models_folder(self) -> Path:
        """Its own models, which hold its words, and so go when its texts do."""
        return settings().workspace / DATASET_MODELS / str(self.id)

    def erase_files(self) -> None:
        for folder in (self.models_folder, self.cache):
            shutil.rmtree(folder, ignore_errors=True)

    @property
    def label_origins(self) -> tuple[str, ...]:
        """For each of `labels`, the first names of all that it stands for. Renaming keeps this."""
        spellings = self.spellings
        return tuple(
            "\n".join(
                each.first_name or each.name
                for each in self.label_set
                if spellings[each.name] == name
            )
            for name in self.labels
        )

    @property
    def labels(self) -> Labels:
        return tuple(label.name for label in self.label_set if not label.merged_into)

    @property
    def is_sentiment(self) -> bool:
        return label_sets.same(self.labels, sentiment.LABELS)

    @property
    def is_built_in(self) -> bool:
        """Recipes and pages rely on such a dataset's name and labels."""
        return self.corpus or self.name in PERMANENT

    @property
    def stored_names(self) -> dict[str, str]:
        """The name under which events keep each label, by every name that it has had."""
        return {
            name: label.name
            for label in self.label_set
            for name in (*label.former_names, label.name)
        }

    @property
    def spellings(self) -> dict[str, str]:
        """The label that each present, former or merged name now stands for."""
        targets = {label.name: label.merged_into for label in self.label_set}

        def followed(name: str) -> str:
            return followed(target) if (target := targets[name]) else name

        return {name: followed(stored) for name, stored in self.stored_names.items()}


def from_row(row: Any) -> Dataset:
    return Dataset(**{**row._mapping, "label_set": LABEL_SET.validate_json(row.label_set)})


def within(datasets: Iterable[Dataset]) -> sa.ColumnElement[bool]:
    return sa.or_(sa.false(), *(dataset.holds for dataset in datasets))


def stored() -> dict[str, Dataset]:
    """Archived ones too: their held-out rows stay held out, since they may come back."""
    query = sa.select(DatasetRow.__table__).where(DatasetRow.last_item > 0).order_by(DatasetRow.id)
    return {row.name: from_row(row) for row in database.rows(query)}


def every() -> dict[str, Dataset]:
    """The datasets in use, by name."""
    return {name: dataset for name, dataset in stored().items() if not dataset.archived}


def _archived(name: str) -> FinSentError:
    return FinSentError(f"The dataset {name} is archived. Bring it back on the Data page first.")


def _gone() -> FinSentError:
    return FinSentError("This dataset has been deleted. Choose another.")


def get(name: str, *, archived_too: bool = False) -> Dataset:
    dataset = stored().get(name)
    if dataset is None:
        raise FinSentError(f"There is no dataset {name}. Choose from: {', '.join(every())}.")
    if dataset.archived and not archived_too:
        raise _archived(name)
    return dataset


def by_id(dataset_id: int) -> Dataset:
    """For work that must stay with one dataset though it is renamed."""
    dataset = next((d for d in stored().values() if d.id == dataset_id), None)
    if dataset is None:
        raise _gone()
    if dataset.archived:
        raise _archived(dataset.name)
    return dataset


def current(connection: sa.Connection, dataset: Dataset) -> Dataset:
    """The dataset as this transaction sees it."""
    query = sa.select(DatasetRow.__table__).where(DatasetRow.id == dataset.id)
    if (row := connection.execute(query).first()) is None:
        raise _gone()
    return from_row(row)


def update(connection: sa.Connection, dataset: Dataset, **values: object) -> None:
    connection.execute(sa.update(DatasetRow).where(DatasetRow.id == dataset.id).values(values))


def checked_name(name: str, what: str) -> str:
    name = name.strip()
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise FinSentError(f"Give the {what} a name of 1 to {MAX_NAME_LENGTH} characters.")
    return name


@contextmanager
def exclusively(name: str, *, wait: bool = False) -> Iterator[None]:
    """Held by imports and by whatever changes the ground under one, across processes."""
    lock = FileLock(settings().folder("locks") / f"dataset-{sha256(name.encode()).hexdigest()}")
    try:
        lock.acquire(timeout=-1 if wait else _PATIENCE_SECONDS)
    except Timeout:
        raise FinSentError(f"An import into {name} is running. Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()


def models_lock() -> FileLock:
    """Held to add to, erase or copy the datasets' own models, across processes."""
    return FileLock(settings().folder("locks") / DATASET_MODELS)


def _check_addition(
    dataset: Dataset, labels: Labels | None, *, corpus: bool, train_only: bool
) -> None:
    name = dataset.name
    if dataset.archived:
        raise _archived(name)
    if corpus and not dataset.corpus:
        raise FinSentError(f"A dataset of yours is named {name}. Rename it, then add the corpus.")
    if train_only and not dataset.train_only:
        raise FinSentError(
            f"{name} is evaluated on, so it cannot take train-only rows. Use a new dataset."
        )
    if labels and not label_sets.same(labels, dataset.labels):
        raise FinSentError(
            f"{name} has the labels {', '.join(dataset.labels)}, not {', '.join(labels)}. "
            "Change them on the Data page, or use a new dataset."
        )


def reserve(name: str, labels: Labels | None, *, corpus: bool, train_only: bool) -> Dataset:
    """The dataset of that name, which stays unseen until an import into it has finished."""
    find = sa.select(DatasetRow.__table__).where(DatasetRow.name == name)
    with database.writing() as connection:
        row = connection.execute(find).first()
        if row and row.last_item:
            _check_addition(from_row(row), labels, corpus=corpus, train_only=train_only)
            return from_row(row)
        labels = label_sets.checked(labels or sentiment.LABELS)
        is_sentiment = label_sets.same(labels, sentiment.LABELS)
        if name in PERMANENT and not is_sentiment:
            raise FinSentError(f"The name {name} is kept for sentiment labels. Choose another.")
        values = {
            "name": name,
            "corpus": corpus,
            "train_only": train_only,
            "archived": False,
            "guidelines": sentiment.GUIDELINES if is_sentiment else _GENERAL_GUIDELINES,
            "overlap_percent": 0,
            "last_item": 0,
            "label_set": LABEL_SET.dump_json(tuple(Label(name=name) for name in labels)).decode(),
        }
        if row:  # Left by an import or a deletion that was interrupted.
            update(connection, from_row(row), **values)
        else:
            connection.execute(sa.insert(DatasetRow).values(values))
        dataset = from_row(connection.execute(find).one())
        dataset.erase_files()  # Such as those of its id's holder in an earlier database.
        return dataset


def configure(dataset: Dataset, *, guidelines: str, overlap_percent: int) -> None:
    """Saves what differs from `dataset`, which is what the editor saw, and nothing else."""
    guidelines = guidelines.replace("\0", "")
    with database.writing() as connection:
        if guidelines != dataset.guidelines:
            if current(connection, dataset).guidelines not in (dataset.guidelines, guidelines):
                raise FinSentError(
                    "Someone else changed the guidelines meanwhile. Read theirs, "
                    "then save again to replace them."
                )
            update(connection, dataset, guidelines=guidelines)
        if overlap_percent != dataset.overlap_percent:
            update(connection, dataset, overlap_percent=overlap_percent)


def set_archived(dataset: Dataset, archived: bool) -> None:
    """An archived dataset keeps its items and labels, but no page or run uses it."""
    if dataset.name in PERMANENT:
        raise FinSentError(f"Pages need the dataset {dataset.name}, so it cannot be archived.")
    with database.writing() as connection:
        update(connection, dataset, archived=archived)


def rename(dataset: Dataset, name: str) -> None:
    name = checked_name(name, "dataset")
    if dataset.is_built_in:
        raise FinSentError(f"FinSent finds {dataset.name} by its name, so it cannot be renamed.")
    if name == dataset.name:
        return
    namesake = sa.select(DatasetRow.__table__).where(DatasetRow.name == name)
    with exclusively(dataset.name), exclusively(name), database.writing() as connection:
        other = connection.execute(namesake.where(DatasetRow.id != dataset.id)).first()
        if name in PERMANENT or (other and other.last_item):
            raise FinSentError(f"The name {name} is taken. Choose another.")
        if other:  # Left by an interrupted import; no name that a user can give has a line break.
            update(connection, from_row(other), name=f"{name}\n{other.id}")
        update(connection, current(connection, dataset), name=name)
