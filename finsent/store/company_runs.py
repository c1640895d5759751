"""Stores what a model version made of a dataset's companies. Versions' results never mix."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd
import sqlalchemy as sa

from finsent.store import database, datasets
from finsent.store.company_schema import CompanyRun, Mention
from finsent.store.datasets import Dataset
from finsent.store.schema import Item

_TEXTS = Item.id.label("item_id"), Item.text, Item.date, Item.ticker
_ERASED_AT_ONCE = 20_000  # Items' mentions in one transaction, which annotators wait for.


class Run(NamedTuple):
    id: int
    dataset_id: int
    version: str
    last_item: int
    links: str


def of(dataset: Dataset) -> list[Run]:
    """Oldest first."""
    query = sa.select(CompanyRun.__table__).where(CompanyRun.dataset_id == dataset.id)
    return [Run(**row._mapping) for row in database.rows(query.order_by(CompanyRun.id))]


def begin(dataset: Dataset, version: str, links: str) -> Run:
    """The version's run, as far as it has come."""
    if run := next((run for run in of(dataset) if run.version == version), None):
        return run
    values = {"dataset_id": dataset.id, "version": version, "last_item": 0, "links": links}
    with database.writing() as connection:
        datasets.current(connection, dataset)
        adding = sa.insert(CompanyRun).values(values).returning(CompanyRun.__table__)
        return Run(**connection.execute(adding).one()._mapping)


def count_items(dataset: Dataset, *, after: int = 0) -> int:
    query = sa.select(sa.func.count()).where(dataset.holds, Item.id > after)
    return int(database.rows(query)[0][0])


def _texts(query: sa.Select) -> pd.DataFrame:
    rows = database.frame(query).astype({"item_id": int, "text": str, "ticker": str})
    return rows.assign(date=pd.to_datetime(rows["date"], format="ISO8601")).set_index("item_id")


def texts(dataset: Dataset, limit: int, *, after: int = 0) -> pd.DataFrame:
    """`text`, `date` and `ticker`, by item, in the order of their import."""
    query = sa.select(*_TEXTS).where(dataset.holds, Item.id > after)
    return _texts(query.order_by(Item.id).limit(limit))


def texts_of(item_ids: Iterable[int]) -> pd.Series:
    query = sa.select(Item.id, Item.text)
    chunks = database.chunks(sorted(set(map(int, item_ids))))
    rows = [row for chunk in chunks for row in database.rows(query.where(Item.id.in_(chunk)))]
    return pd.Series({row.id: row.text for row in rows}, dtype=str)


def reviewed_texts(dataset: Dataset, run: Run) -> pd.DataFrame:
    """Like `texts`, for the scored items whose text people may have labelled, in any dataset."""
    # A literal, so that the planner sees the condition of the index `items_reviewed`.
    reviewed = sa.select(Item.key).where(Item.votes > sa.literal_column("0")).correlate(None)
    shared = Item.key.in_(reviewed) if database.rows(reviewed.limit(1)) else sa.false()
    return _texts(sa.select(*_TEXTS).where(dataset.holds, Item.id <= run.last_item, shared))


def append(run: Run, last_item: int, mentions: pd.DataFrame) -> None:
    """Stores the mentions of the items up to `last_item`, and that those are scored, as one."""
    step = Item.id.between(run.last_item + 1, last_item), Item.dataset_id == run.dataset_id
    unmoved = CompanyRun.id == run.id, CompanyRun.last_item == run.last_item
    rows = mentions.assign(run_id=run.id, place=mentions.groupby("item_id").cumcount())
    with database.writing() as connection:
        advance = sa.update(CompanyRun).where(*unmoved).values(last_item=last_item)
        if connection.execute(advance).rowcount:
            # An import may have been undone meanwhile.
            remaining = connection.scalars(sa.select(Item.id).where(*step)).all()
            database.insert_many(connection, Mention, rows[rows["item_id"].isin(remaining)])


def latest(run: Run, limit: int) -> pd.DataFrame:
    """The first mention of each of the items that were scored last, with its `text`."""
    columns = Item.text, Mention.day, Mention.company, Mention.label, Mention.story
    is_scored = (Item.dataset_id == run.dataset_id) & (Item.id <= run.last_item)
    last = sa.select(Item.id).where(is_scored).order_by(Item.id.desc()).limit(limit)
    first = Mention.item_id.in_(last.correlate(None)), Mention.run_id + 0 == run.id
    query = sa.select(*columns).join(Item).where(*first, Mention.place == 0)
    return database.frame(query.order_by(Mention.item_id))


def links(run: Run) -> pd.DataFrame:
    """Each distinct `company`, `name` and `tags`."""
    query = sa.select(Mention.company, Mention.name, Mention.tags).distinct()
    return database.frame(query.where(Mention.run_id == run.id))


def relink(run: Run, changes: pd.DataFrame, digest: str) -> None:
    """`changes` are rows of `links`, each with the company that it is to be `moved_to`."""
    with database.writing() as connection:
        for company, name, tags, moved_to in changes.to_numpy(dtype=object, na_value=None):
            same = Mention.company == company, Mention.name == name, Mention.tags == tags
            move = sa.update(Mention).where(Mention.run_id == run.id, *same)
            connection.execute(move.values(company=moved_to))
        connection.execute(sa.update(CompanyRun).where(CompanyRun.id == run.id), {"links": digest})


def erase(run: Run) -> None:
    """From its end, so that what an interruption leaves is a run that can be carried on."""
    own = CompanyRun.id == run.id
    scored = sa.select(Item.id).where(Item.dataset_id == run.dataset_id, Item.id <= run.last_item)
    ids = [row.id for row in database.rows(scored.order_by(Item.id))]
    for chunk in database.chunks(ids[::-1], _ERASED_AT_ONCE):
        among = Mention.item_id.between(chunk[-1], chunk[0]), Mention.run_id + 0 == run.id
        with database.writing() as connection:
            connection.execute(sa.delete(Mention).where(*among))
            connection.execute(sa.update(CompanyRun).where(own).values(last_item=chunk[-1] - 1))
    with database.writing() as connection:
        connection.execute(sa.delete(CompanyRun).where(own))


def spellings(run: Run) -> pd.DataFrame:
    """For each `company` and `name`: its `mentions`, how many are `dated`, and its `last_day`."""
    counts = sa.func.count().label("mentions"), sa.func.count(Mention.day).label("dated")
    query = sa.select(
        Mention.company, Mention.name, *counts, sa.func.max(Mention.day).label("last_day")
    )
    query = query.where(Mention.run_id == run.id).group_by(Mention.company, Mention.name)
    return database.frame(query)


def _within(run: Run, days: tuple[int, int] | None, *, tagged: bool) -> sa.ColumnElement[bool]:
    return sa.and_(
        Mention.run_id == run.id,
        Mention.day.between(*days) if days else sa.true(),
        sa.true() if tagged else Mention.name.is_not(None),
    )


def counts(run: Run, days: tuple[int, int], *, tagged: bool) -> dict[str, int]:
    """Each company's mentions from the first of the days to the last."""
    query = sa.select(Mention.company, sa.func.count()).where(_within(run, days, tagged=tagged))
    return dict(tuple(row) for row in database.rows(query.group_by(Mention.company)))


def mentions(
    run: Run, companies: Sequence[str], days: tuple[int, int] | None, *, tagged: bool
) -> pd.DataFrame:
    unread = "run_id", "place", "tags"
    query = sa.select(*(column for column in Mention.__table__.c if column.name not in unread))
    chosen = Mention.company.in_(companies), _within(run, days, tagged=tagged)
    return database.frame(query.where(*chosen))
