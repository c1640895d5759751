"""Reads items: searches, counts and splits."""

from collections.abc import Iterable, Iterator, Sequence

import orjson
import pandas as pd
import sqlalchemy as sa

from finsent.store import database, keys
from finsent.store.datasets import Dataset, within
from finsent.store.schema import Item
from finsent.text.split import BUCKETS, SPLIT_OF_BUCKET, TRAIN

STATUSES: dict[str, sa.ColumnElement[bool]] = {
    "unreviewed": Item.votes == 0,
    "reviewed": Item.votes > 0,
    "changed": (Item.votes > 0) & Item.label.is_distinct_from(Item.original_label),
    "labelled": Item.label.is_not(None),
    "unlabelled": Item.label.is_(None),
    "flagged": Item.flag.is_not(None) & (Item.last_event > 0),
    "settled": Item.settled & (Item.last_event > 0),
    "in conflict": Item.disputed & (Item.last_event > 0),
}
_SHOWN = (
    Item.id, Item.text, Item.company, Item.label, Item.original_label,
    Item.votes, Item.settled, Item.flag, Item.bucket, Item.date, Item.ticker,
)  # fmt: skip
# By a person, or by a later file.
_IS_CORRECTED = (Item.votes > 0) | Item.label.is_distinct_from(Item.original_label)
_LABEL_STATE = (
    Item.id, Item.company, Item.label, Item.last_event,
    _IS_CORRECTED.label("corrected"), (Item.votes > 0).label("by_person"),
)  # fmt: skip
_MOST_SEARCH_LENGTH = 500
_MOST_SEARCH_WORDS = 20


def contains(part: str) -> sa.ColumnElement[bool]:
    """Case-blind, with % and _ as plain characters."""
    part = part.replace("\0", "")[:_MOST_SEARCH_LENGTH]
    if database.engine().dialect.name != "sqlite":
        return Item.text.icontains(part, autoescape=True)
    # SQLite's LIKE is quick and ignores case, but only within ASCII.
    text = Item.text if part.isascii() else sa.func.unicode_lower(Item.text, type_=sa.Text)
    escaped = part.lower().replace("/", "//").replace("%", "/%").replace("_", "/_")
    return text.like(f"%{escaped}%", escape="/")


def matches(search: str) -> sa.ColumnElement[bool]:
    return sa.and_(sa.true(), *map(contains, search.split()[:_MOST_SEARCH_WORDS]))


def _shown(query: sa.Select) -> pd.DataFrame:
    rows = database.frame(query).astype({"settled": bool})
    rows["date"] = pd.to_datetime(rows["date"], format="ISO8601")
    return rows.assign(split=rows.pop("bucket").map(SPLIT_OF_BUCKET))


def find(
    dataset: Dataset,
    search: str = "",
    *,
    label: str | None = None,
    status: str | None = None,
    limit: int = 200,
    offset: int = 0,
) -> pd.DataFrame:
    """Items that hold every word of `search`, in the order of their import."""
    query = sa.select(*_SHOWN).where(dataset.holds, matches(search))
    if label:
        query = query.where(Item.label == label)
    if status:
        query = query.where(STATUSES[status])
    return _shown(query.order_by(Item.id).limit(limit).offset(offset))


def touched(dataset: Dataset, limit: int) -> pd.DataFrame:
    """The items that have any event, latest first."""
    query = sa.select(*_SHOWN).where(Item.last_event > 0, dataset.holds_few)
    return _shown(query.order_by(Item.last_event.desc()).limit(limit))


def by_ids(ids: Sequence[int]) -> pd.DataFrame:
    """In the order given."""
    rows = _shown(sa.select(*_SHOWN).where(Item.id.in_([int(item) for item in ids])))
    place = {item: at for at, item in enumerate(ids)}
    return rows.sort_values("id", key=lambda column: column.map(place), ignore_index=True)


def holding_any(datasets: Iterable[Dataset], weights: dict[str, float], limit: int) -> pd.DataFrame:
    """The items in which the given words weigh most."""
    weight = sum(sa.case((contains(word), value), else_=0) for word, value in weights.items())
    ranked = sa.select(Item.id, sa.cast(weight, sa.Float).label("weight")).where(within(datasets))
    best = database.rows(ranked.order_by(sa.desc("weight"), Item.id).limit(limit))
    return by_ids([row.id for row in best if row.weight])


def counts(dataset: Dataset) -> pd.DataFrame:
    """`items` by `label`, `split` and `reviewed`."""
    groups = Item.label, Item.bucket, Item.votes
    query = sa.select(*groups, sa.func.count().label("items")).where(dataset.holds)
    rows = database.frame(query.group_by(*groups))
    splits = TRAIN if dataset.train_only else rows["bucket"].map(SPLIT_OF_BUCKET)
    return rows.assign(split=splits, reviewed=rows["votes"] > 0)


def progress(dataset: Dataset) -> tuple[int, int]:
    """How many items are reviewed, and how many there are."""
    reviewed = sa.func.count().filter(Item.votes > 0)
    row = database.rows(sa.select(reviewed, sa.func.count()).where(dataset.holds))[0]
    return row[0], row[1]


def spread(dataset: Dataset, limit: int, *conditions: sa.ColumnElement[bool]) -> pd.DataFrame:
    """At most `limit` items, the same pseudo-random choice each time."""
    chosen = sa.select(Item.id).where(dataset.holds, *conditions).order_by(Item.fingerprint)
    query = sa.select(*_SHOWN).where(Item.id.in_(chosen.limit(limit))).order_by(Item.id)
    return _shown(query)


def in_split(dataset: Dataset, split: str, limit: int) -> pd.DataFrame:
    """With a label or without."""
    return spread(dataset, limit, Item.bucket.in_(BUCKETS[split]))


def of_split(dataset: Dataset, split: str, limit: int) -> pd.DataFrame:
    """Items of the split that have, or once had, a label."""
    labelled = Item.label.is_not(None) | Item.original_label.is_not(None)
    return spread(dataset, limit, Item.bucket.in_(BUCKETS[split]), labelled)


def _trainable(dataset: Dataset, others: Iterable[Dataset]) -> sa.ColumnElement[bool]:
    in_training = Item.bucket.in_(BUCKETS[TRAIN])
    if dataset.train_only:
        return in_training | Item.key.not_in(_held_out_keys(others))
    return in_training


def _as_trained_on(rows: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    kinds = {"corrected": bool, "by_person": bool, "last_event": float}
    return rows.assign(dataset=dataset.name).astype(kinds)


def for_training(dataset: Dataset, others: Iterable[Dataset], unlabelled: int) -> pd.DataFrame:
    """The rows that training may see: no test row, no tie, and only so many without a label."""
    query = sa.select(*_LABEL_STATE, Item.text, Item.original_label, Item.bucket)
    query = query.where(dataset.holds)
    allowed = _trainable(dataset, others)
    if not dataset.train_only:
        allowed = Item.bucket.not_in(BUCKETS["test"])
    rows = database.frame(query.where(allowed, Item.label.is_not(None)).order_by(Item.id))
    if unlabelled:
        bare = query.where(Item.bucket.in_(BUCKETS[TRAIN]), Item.label.is_(None), Item.votes == 0)
        bare = bare.order_by(Item.fingerprint).limit(unlabelled)
        rows = pd.concat([rows, database.frame(bare)], ignore_index=True)
    splits = TRAIN if dataset.train_only else rows["bucket"].map(SPLIT_OF_BUCKET)
    return _as_trained_on(rows.assign(split=splits), dataset)


def training_labels(dataset: Dataset, others: Iterable[Dataset]) -> pd.DataFrame:
    """The labelled training rows among `for_training`'s, without their texts."""
    query = sa.select(*_LABEL_STATE).where(dataset.holds, Item.label.is_not(None))
    return _as_trained_on(database.frame(query.where(_trainable(dataset, others))), dataset)


def held_out_corrections(datasets: Iterable[Dataset]) -> int:
    evaluated = within(dataset for dataset in datasets if not dataset.train_only)
    query = sa.select(sa.func.count()).where(Item.last_event > 0, Item.votes > 0, evaluated)
    return int(database.rows(query.where(Item.bucket.not_in(BUCKETS[TRAIN])))[0][0])


def _held_out_keys(datasets: Iterable[Dataset]) -> sa.Select:
    evaluated = within(dataset for dataset in datasets if not dataset.train_only)
    held_out = sa.select(Item.key).where(evaluated, Item.bucket.not_in(BUCKETS[TRAIN]))
    return held_out.correlate(None)


def is_held_out(text: str, datasets: Iterable[Dataset]) -> bool:
    same = _held_out_keys(datasets).where(Item.key == keys.of_text(text))
    return bool(database.rows(same.limit(1)))


def pages(dataset: Dataset, size: int = 50_000) -> Iterator[pd.DataFrame]:
    """Every item, a part at a time."""
    columns = Item.id, Item.text, Item.label, Item.original_label, Item.date, Item.ticker
    query = sa.select(*columns, Item.company, Item.votes, Item.extras).where(dataset.holds)
    query = query.order_by(Item.id).limit(size)
    last = 0
    while len(rows := database.frame(query.where(Item.id > last))):
        yield rows
        last = int(rows["id"].iloc[-1])


def columns(dataset: Dataset) -> tuple[list[str], list[str]]:
    """The user's own columns, and which of `date`, `ticker` and `company` any item has."""
    names: dict[str, str] = {}
    with database.reading() as connection:
        query = sa.select(Item.extras).where(dataset.holds, Item.extras.is_not(None))
        for cell in connection.scalars(query.order_by(Item.id).execution_options(yield_per=10_000)):
            names |= orjson.loads(cell or "")
    optional = Item.date, Item.ticker, Item.company
    [filled] = database.rows(sa.select(*map(sa.func.count, optional)).where(dataset.holds))
    present = zip((column.name for column in optional), filled, strict=True)
    return list(names), [name for name, count in present if count]


def extras(rows: pd.DataFrame) -> pd.DataFrame:
    """The user's own columns of a page."""
    cells = [orjson.loads(cell) for cell in rows["extras"].fillna("{}").tolist()]
    return pd.DataFrame(cells, index=rows.index)


def with_extras(dataset: Dataset) -> pd.DataFrame:
    rows = pd.concat(pages(dataset), ignore_index=True)
    return pd.concat([rows[["text", "label"]], extras(rows)], axis=1)


def has_labels(dataset: Dataset, split: str) -> bool:
    in_split = Item.bucket.in_(BUCKETS[split])
    query = sa.select(Item.id).where(dataset.holds, in_split, Item.label.is_not(None))
    return bool(database.rows(query.limit(1)))
