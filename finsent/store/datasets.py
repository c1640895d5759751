"""Datasets and their settings."""

from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from finsent.errors import FinSentError
from finsent.settings import MAX_NAME_LENGTH
from finsent.store import database
from finsent.store.schema import DatasetRow, Item
from finsent.tasks.sentiment import GUIDELINES

SAMPLE = "sample"
CORRECTIONS = "corrections"
PERMANENT = (SAMPLE, CORRECTIONS)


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

    @property
    def holds(self) -> sa.ColumnElement[bool]:
        """The condition that every query on items goes through."""
        return (Item.dataset_id == self.id) & (Item.id <= self.last_item)


def within(datasets: Iterable[Dataset]) -> sa.ColumnElement[bool]:
    return sa.or_(sa.false(), *(dataset.holds for dataset in datasets))


def stored() -> dict[str, Dataset]:
    """Archived ones too: their held-out rows stay held out, since they may come back."""
    query = sa.select(DatasetRow.__table__).where(DatasetRow.last_item > 0).order_by(DatasetRow.id)
    return {row.name: Dataset(**row._mapping) for row in database.rows(query)}


def every() -> dict[str, Dataset]:
    """The datasets in use, by name. A new workspace gets the bundled sample here."""
    if SAMPLE not in (found := stored()):
        from finsent.store.importing import add_sample

        add_sample()
        found = stored()
    return {name: dataset for name, dataset in found.items() if not dataset.archived}


def _archived(name: str) -> FinSentError:
    return FinSentError(f"The dataset {name} is archived. Bring it back on the Data page first.")


def get(name: str) -> Dataset:
    if name not in (found := every()):
        if name in stored():
            raise _archived(name)
        raise FinSentError(f"There is no dataset {name}. Choose from: {', '.join(found)}.")
    return found[name]


def checked_name(name: str, what: str) -> str:
    name = name.strip()
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise FinSentError(f"Give the {what} a name of 1 to {MAX_NAME_LENGTH} characters.")
    return name


def reserve(name: str, *, corpus: bool, train_only: bool) -> Dataset:
    """The dataset of that name, which stays unseen until an import into it has finished."""
    find = sa.select(DatasetRow.__table__).where(DatasetRow.name == name)
    with database.writing() as connection:
        if (row := connection.execute(find).first()) is None:
            blank = {"guidelines": GUIDELINES, "overlap_percent": 0, "last_item": 0}
            values = {"name": name, "corpus": corpus, "train_only": train_only, **blank}
            connection.execute(sa.insert(DatasetRow).values(values))
        elif row.archived:
            raise _archived(name)
        elif not row.last_item or corpus:
            change = sa.update(DatasetRow).where(DatasetRow.id == row.id)
            connection.execute(change.values(corpus=corpus, train_only=train_only))
        elif train_only and not row.train_only:
            raise FinSentError(
                f"{name} is evaluated on, so it cannot take train-only rows. Use a new dataset."
            )
        return Dataset(**connection.execute(find).one()._mapping)


def _change(dataset: Dataset, **values: object) -> None:
    with database.writing() as connection:
        connection.execute(sa.update(DatasetRow).where(DatasetRow.id == dataset.id).values(values))


def configure(dataset: Dataset, *, guidelines: str, overlap_percent: int) -> None:
    _change(dataset, guidelines=guidelines, overlap_percent=overlap_percent)


def set_archived(dataset: Dataset, archived: bool) -> None:
    """An archived dataset keeps its items and labels, but no page or run uses it."""
    if dataset.name in PERMANENT:
        raise FinSentError(f"Pages need the dataset {dataset.name}, so it cannot be archived.")
    _change(dataset, archived=archived)
