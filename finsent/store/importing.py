"""Adds rows to a dataset: all or nothing, in transactions too short to hold up an annotator.

New items stay unseen until the last transaction moves the dataset's `last_item` past them.
"""

import hashlib
import uuid
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import pandas as pd
import sqlalchemy as sa
from filelock import FileLock

from finsent.errors import FinSentError
from finsent.settings import BUNDLED, settings
from finsent.store import database, datasets, events
from finsent.store.datasets import CORRECTIONS, SAMPLE, Dataset
from finsent.store.history import Event, ItemEvent, derive
from finsent.store.schema import DatasetRow, EventRow, Item
from finsent.text import split

IMPORTER = "import"
_CHUNK = 10_000
_OPTIONAL = ("label", "date", "ticker", "extras", "history")


@dataclass
class Added:
    added: int = 0
    repeated: int = 0
    relabelled: int = 0


def _number(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest()) >> 1


def key_number(text: str) -> int:
    return _number(split.key(text))


def _fingerprints(rows: pd.DataFrame, seen: Counter[int]) -> list[int]:
    """An item is its text, date and ticker, and which repeat of those it is in its file."""
    parts = [rows[name].fillna("").tolist() for name in ("text", "date", "ticker")]
    found = []
    for identity in map("\0".join, zip(*parts, strict=True)):
        base = _number(identity.encode())
        found.append(base ^ seen.get(base, 0))
        seen[base] += 1
    return found


def _events(dataset: Dataset, item: int, row: pd.Series, *, is_new: bool) -> list[ItemEvent]:
    """The row's history, and a last event if that does not lead to the row's label."""

    def renamed(name: str | None) -> str | None:
        # The same history may be imported into several datasets, but only once into each.
        return name and uuid.uuid5(uuid.NAMESPACE_OID, f"{dataset.id}/{item}/{name}").hex

    history: list[Event] = row["history"] if isinstance(row["history"], list) else []
    label, original = (row[name] if pd.notna(row[name]) else None for name in ("label", "original"))
    if derive(original, history).label != label:
        kind = "settle" if is_new else "label"
        if is_new or label:
            fields = {"uuid": f"file:{label}", "annotator": IMPORTER, "kind": kind, "label": label}
            history = [*history, Event.model_validate(fields)]
    here = {e.uuid for e in events.of_items(dataset, item, item)[item]} if not is_new else set()
    return [
        ItemEvent(
            **event.model_dump(exclude={"uuid", "target", "batch"}),
            item_id=item,
            uuid=renamed(event.uuid) or "",
            target=event.target if event.target in here else renamed(event.target),
            batch=event.batch and uuid.uuid5(uuid.NAMESPACE_OID, f"{dataset.id}/{event.batch}").hex,
        )
        for event in history
        if event.uuid not in here and renamed(event.uuid) not in here
    ]


def _insert(dataset: Dataset, rows: pd.DataFrame) -> None:
    keys = [split.key(text) for text in rows["text"].tolist()]
    columns = rows[["fingerprint", "date", "ticker", "text", "extras"]].assign(
        dataset_id=dataset.id,
        key=list(map(_number, keys)),
        bucket=list(map(split.bucket_of_key, keys)),
        original_label=rows["original"],
        label=rows["original"],
    )
    changed = rows["history"].notna() | (rows["label"].fillna("") != rows["original"].fillna(""))
    newest = sa.select(Item.id).where(Item.dataset_id == dataset.id).order_by(Item.id.desc())
    with database.writing() as connection:
        database.insert_many(connection, Item, columns)
        ids = connection.scalars(newest.limit(len(rows))).all()[::-1] if changed.any() else None
    if ids:
        found = rows.assign(id=ids)[changed].iterrows()
        new = [e for _, row in found for e in _events(dataset, row["id"], row, is_new=True)]
        for chunk in database.chunks(new):
            events.record(chunk)


def _discard_unfinished(dataset: Dataset) -> None:
    left = sa.select(Item.id).where(Item.dataset_id == dataset.id, Item.id > dataset.last_item)
    for ids in database.chunks([row.id for row in database.rows(left)]):
        with database.writing() as connection:
            connection.execute(sa.delete(EventRow).where(EventRow.item_id.in_(ids)))
            connection.execute(sa.delete(Item).where(Item.id.in_(ids)))


def add(
    name: str,
    frames: Iterable[pd.DataFrame],
    *,
    corpus: bool = False,
    train_only: bool = False,
    on_rows: Callable[[int], None] = lambda count: None,
) -> Added:
    """Store frames of `text` and, if present, `label`, `original`, `date`, `ticker`, `extras`
    (JSON) and `history` (events). A known row adds nothing, but a new label on it is kept."""
    name = datasets.checked_name(name, "dataset")
    with FileLock(settings().folder("locks") / f"import-{_number(name.encode())}"):
        dataset = datasets.reserve(
            name, corpus=corpus, train_only=train_only or name == CORRECTIONS
        )
        _discard_unfinished(dataset)
        try:
            return _add(dataset, frames, on_rows)
        except (FinSentError, KeyboardInterrupt):
            _discard_unfinished(dataset)
            raise


def _add(dataset: Dataset, frames: Iterable[pd.DataFrame], on_rows: Callable[[int], None]) -> Added:
    columns = Item.fingerprint, Item.id, Item.label.label("now"), Item.original_label.label("first")
    known = database.frame(sa.select(*columns).where(dataset.holds)).set_index("fingerprint")
    report, seen, late = Added(), Counter[int](), []
    for whole in frames:
        for start in range(0, len(whole), _CHUNK):
            rows = whole.iloc[start : start + _CHUNK]
            rows = rows.assign(**{name: None for name in _OPTIONAL if name not in rows})
            rows = rows.assign(fingerprint=_fingerprints(rows, seen))
            rows = rows if "original" in rows else rows.assign(original=rows["label"])
            is_known = known.index.get_indexer(pd.Index(rows["fingerprint"])) >= 0
            old = rows[is_known].join(known, on="fingerprint")
            differs = old["label"].notna() & (old["label"] != old["now"])
            differs &= old["label"] != old["first"]
            for _, row in old[differs | old["history"].notna()].iterrows():
                row["original"] = row["first"]
                found = _events(dataset, row["id"], row, is_new=False)
                late += found
                report.relabelled += bool(found)
            _insert(dataset, rows[~is_known])
            report.added += len(rows) - len(old)
            report.repeated += len(old)
            on_rows(report.added + report.repeated)
    last = sa.select(sa.func.coalesce(sa.func.max(Item.id), 0)).where(Item.dataset_id == dataset.id)
    with database.writing() as connection:
        events.append(connection, late)
        publish = sa.update(DatasetRow).where(DatasetRow.id == dataset.id)
        connection.execute(publish.values(last_item=last.scalar_subquery()))
    return report


def add_sample() -> None:
    rows = pd.read_csv(BUNDLED / "sample.csv", dtype=str, keep_default_na=False, na_values=[""])
    add(SAMPLE, [rows])


def correct(text: str, label: str, annotator: str, *, suggestion: str | None = None) -> str:
    """Teach the label of a text that is in no dataset. Returns the batch that undoes it."""
    annotator = datasets.checked_name(annotator, "annotator")
    add(CORRECTIONS, [pd.DataFrame({"text": [text]})], train_only=True)
    find = sa.select(Item.id).where(datasets.get(CORRECTIONS).holds, Item.text == text)
    ids = [row.id for row in database.rows(find)]
    return events.label(ids, label, annotator, kind="settle", suggestion=suggestion)
