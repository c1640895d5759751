"""Adds rows to a dataset: all or nothing, in transactions too short to hold up an annotator.

New items stay unseen until the last transaction moves the dataset's `last_item` past them.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd
import sqlalchemy as sa

from finsent.errors import FinSentError
from finsent.store import database, datasets, events, file_events, keys, removal
from finsent.store.datasets import CORRECTIONS, Dataset
from finsent.store.history import derive
from finsent.store.schema import Import, Item
from finsent.tasks.events import ItemEvent
from finsent.tasks.labels import Labels
from finsent.text import split

_ROWS_A_TRANSACTION = 10_000
_OPTIONAL = ("label", "date", "ticker", "company", "extras", "history")


@dataclass
class Added:
    is_new: bool = False
    added: int = 0
    repeated: int = 0
    # Repeated rows that brought a new label or history.
    relabelled: int = 0
    # Rows whose label in the file gives way to the one that people gave.
    overruled: int = 0


def _fingerprints(rows: pd.DataFrame, seen: Counter[int]) -> list[int]:
    """An item is its text, date, ticker and company, and which repeat of those in its file."""
    parts = [rows[name].fillna("").tolist() for name in ("text", "date", "ticker", "company")]
    fingerprints = []
    for text, date, ticker, company in zip(*parts, strict=True):
        identity = f"{text}\0{date}\0{ticker}"
        base = keys.number(f"{identity}\0{company}".encode() if company else identity.encode())
        fingerprints.append(base ^ seen.get(base, 0))
        seen[base] += 1
    return fingerprints


def _records(rows: pd.DataFrame) -> Iterator[Any]:
    """Rows as named tuples, with None for what is missing."""
    return rows.astype(object).where(rows.notna(), None).itertuples()


class _Run:
    """One import, from its first row to its publication."""

    def __init__(self, dataset: Dataset, source: str | None) -> None:
        self.dataset, self.source = dataset, source
        self.report = Added(is_new=not dataset.last_item)
        self._seen = Counter[int]()
        self._events_of_known_items: list[ItemEvent] = []
        columns = Item.fingerprint, Item.id, Item.original_label, Item.last_event
        known = database.frame(sa.select(*columns).where(dataset.holds))
        self._known = known.set_index("fingerprint")
        values = {"dataset_id": dataset.id, "source": source or "", "after_item": dataset.last_item}
        with database.writing() as connection:
            opening = sa.insert(Import).values(values).returning(Import.id)
            self.id: int = connection.execute(opening).scalar_one()

    def _outside_the_set(self, label: str | None) -> FinSentError:
        return FinSentError(
            f"{self.dataset.name} has no label {label}, only {', '.join(self.dataset.labels)}. "
            "Add it on the Data page, or map it to one of those."
        )

    def _completed(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.assign(**{name: None for name in _OPTIONAL if name not in rows})
        if "original" not in rows:
            rows = rows.assign(original=rows["label"])
        spellings = self.dataset.spellings
        for column in ("label", "original"):
            if unknown := set(rows[column].dropna().unique()) - spellings.keys():
                raise self._outside_the_set(min(unknown))
            rows[column] = rows[column].map(spellings).astype(str)
        return rows.assign(fingerprint=_fingerprints(rows, self._seen))

    def _append(self, connection: sa.Connection, new: list[ItemEvent]) -> None:
        if refused := events.append(connection, new, import_id=self.id):
            raise self._outside_the_set(refused[0].label)

    def _insert(self, rows: pd.DataFrame) -> None:
        letters = [split.key(text) for text in rows["text"].tolist()]
        columns = rows[["fingerprint", "date", "ticker", "company", "text", "extras"]].assign(
            dataset_id=self.dataset.id,
            key=list(map(keys.number, letters)),
            bucket=list(map(split.bucket_of_key, letters)),
            original_label=rows["original"],
            label=rows["original"],
        )
        relabelled = rows["label"].fillna("") != rows["original"].fillna("")
        eventful = rows["history"].notna() | relabelled
        newest = sa.select(Item.id).where(Item.dataset_id == self.dataset.id)
        with database.writing() as connection:
            database.insert_many(connection, Item, columns)
            if not eventful.any():
                return
            ids = connection.scalars(newest.order_by(Item.id.desc()).limit(len(rows))).all()[::-1]
        new = [
            event
            for row in _records(rows.assign(id=ids)[eventful])
            for event in file_events.of_new_item(self.dataset, row, self.source)
        ]
        for chunk in database.chunks(new):
            with database.writing() as connection:
                self._append(connection, chunk)

    def _compare(self, rows: pd.DataFrame) -> None:
        """Note what the file has to say about items that the dataset holds already."""
        rows = rows.join(self._known, on="fingerprint")
        may_differ = (rows["label"] != rows["original_label"]) | rows["last_event"].notna()
        rows = rows[(rows["label"].notna() & may_differ) | rows["history"].notna()]
        for chunk in database.chunks(list(_records(rows))):
            with database.reading() as connection:
                timelines = events.timelines(connection, Item.id.in_([row.id for row in chunk]))
            for row in chunk:
                stored = timelines[row.id].events if row.id in timelines else []
                new = file_events.of_known_item(self.dataset, row, stored, self.source)
                self._events_of_known_items += new
                self.report.relabelled += bool(new)
                state = derive(row.original_label, [*stored, *new])
                self.report.overruled += bool(state.votes) and row.label not in (None, state.label)

    def take(self, rows: pd.DataFrame) -> None:
        rows = self._completed(rows)
        is_known = self._known.index.get_indexer(pd.Index(rows["fingerprint"])) >= 0
        self._compare(rows[is_known])
        self._insert(rows[~is_known])
        self.report.repeated += int(is_known.sum())
        self.report.added += int((~is_known).sum())

    def publish(self) -> None:
        dataset, report, own = self.dataset, self.report, Import.id == self.id
        changed = bool(report.added or report.relabelled)
        newest = sa.select(sa.func.max(Item.id)).where(Item.dataset_id == dataset.id)
        with database.writing() as connection:
            self._append(connection, self._events_of_known_items)
            last_item = connection.scalar(newest) or 0
            revision = dataset.revision + changed
            datasets.update(connection, dataset, last_item=last_item, revision=revision)
            if changed and self.source:
                counts = {"added": report.added, "relabelled": report.relabelled}
                connection.execute(
                    sa.update(Import).where(own).values(last_item=last_item, **counts)
                )
            else:
                connection.execute(sa.delete(Import).where(own))


def add(
    name: str,
    frames: Iterable[pd.DataFrame],
    *,
    labels: Labels | None = None,
    source: str | None = "a program",
    corpus: bool = False,
    train_only: bool = False,
    on_rows: Callable[[int], None] = lambda count: None,
) -> Added:
    """Store frames of `text` and, if present, `label`, `original`, `date`, `ticker`, `company`,
    `extras` (JSON) and `history` (events). A known row adds no item, but its label is kept.

    `source` names the import in the list of those that can be undone; None keeps it off that list.
    """
    name = datasets.checked_name(name, "dataset")
    train_only = train_only or name == CORRECTIONS
    with datasets.exclusively(name, wait=True):
        dataset = datasets.reserve(name, labels, corpus=corpus, train_only=train_only)
        removal.discard_unpublished(dataset)
        run = _Run(dataset, source and source.replace("\0", ""))
        try:
            for frame in frames:
                for start in range(0, len(frame), _ROWS_A_TRANSACTION):
                    run.take(frame.iloc[start : start + _ROWS_A_TRANSACTION])
                    on_rows(run.report.added + run.report.repeated)
            run.publish()
        except (FinSentError, KeyboardInterrupt):
            removal.discard_unpublished(dataset)
            raise
        return run.report
