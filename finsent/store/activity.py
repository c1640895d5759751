"""Reads who has done what in a dataset: its changes, their batches, and the votes."""

from collections.abc import Sequence

import pandas as pd
import sqlalchemy as sa

from finsent.store import database, events, history
from finsent.store.datasets import Dataset
from finsent.store.schema import EventRow, Item
from finsent.tasks.events import DECISIONS

MOST_CHANGES = 1000
_MOST_BATCHES = 200


def _by(annotator: str | None) -> sa.ColumnElement[bool]:
    return EventRow.annotator == annotator if annotator else sa.true()


def _labels_around(rows: pd.DataFrame) -> pd.DataFrame:
    with database.reading() as connection:
        timelines = events.timelines(connection, Item.id.in_(rows["item_id"].unique().tolist()))
    around: dict[str, tuple[str | None, ...]] = {}
    for timeline in timelines.values():
        around |= history.labels_around(timeline.original_label, timeline.events)
    # An event is missing if a colleague has just undone its import.
    labels = [around.get(uuid, (None, None)) for uuid in rows["uuid"]]
    return pd.DataFrame(labels, columns=["before", "after"], dtype="str")


def changes(
    dataset: Dataset,
    *,
    annotator: str | None = None,
    item: int | None = None,
    ids: Sequence[int] | None = None,
) -> pd.DataFrame:
    """The latest events, newest first, each with its item's `text`, `company`, and label `before`.

    An undo has the `label` that it brought back.
    """
    query = sa.select(EventRow.__table__, Item.text, Item.company).join(Item)
    query = query.where(dataset.holds_few, _by(annotator))
    if item:
        query = query.where(EventRow.item_id == item)
    if ids is not None:
        query = query.where(EventRow.id.in_(ids))
    newest = query.order_by(EventRow.at.desc(), EventRow.id.desc()).limit(MOST_CHANGES)
    rows = database.frame(newest).astype({"undone": bool})
    around = _labels_around(rows)
    return rows.assign(
        at=pd.to_datetime(rows["at"], format="ISO8601"),
        before=around["before"],
        label=rows["label"].map(dataset.spellings).where(rows["kind"] != "undo", around["after"]),
    )


def batches(
    dataset: Dataset, annotator: str | None = None, also: str | None = None
) -> pd.DataFrame:
    """The latest batches that still have standing changes, newest first, and the batch `also`."""
    query = (
        sa.select(
            EventRow.batch,
            sa.func.min(EventRow.annotator).label("annotator"),
            sa.func.min(EventRow.at).label("started"),
        )
        .join(Item)
        .where(dataset.holds_few, _by(annotator), EventRow.batch.is_not(None))
        .group_by(EventRow.batch)
        .having(sa.func.count().filter(~EventRow.undone) > 0)
        .order_by((EventRow.batch == (also or "")).desc(), sa.func.max(EventRow.id).desc())
    )
    return database.frame(query.limit(_MOST_BATCHES))


def size_of_batch(batch: str) -> int:
    """How many of its changes still stand."""
    query = sa.select(sa.func.count()).where(EventRow.batch == batch, ~EventRow.undone)
    return int(database.rows(query)[0][0])


def votes(dataset: Dataset) -> pd.DataFrame:
    """Each annotator's latest standing label for each item."""
    query = sa.select(EventRow.item_id, EventRow.annotator, EventRow.label).join(Item)
    query = query.where(dataset.holds_few, EventRow.kind == "label", ~EventRow.undone)
    # As in the rule for an item's label, an old vote from a file does not replace a newer one.
    rows = database.frame(query.order_by(EventRow.at, EventRow.id))
    latest = rows.drop_duplicates(["item_id", "annotator"], keep="last")
    return latest.assign(label=latest["label"].map(dataset.spellings))


def latest_suggestions(dataset: Dataset, most: int) -> tuple[int, int]:
    """Of the latest labels that were given with a suggestion on screen: how many took it, and of
    how many. Each suggestion was made before its label could be learnt."""
    query = sa.select(EventRow.label == EventRow.suggestion).join(Item)
    query = query.where(dataset.holds_few, EventRow.kind == "label", ~EventRow.undone)
    query = query.where(EventRow.suggestion.is_not(None)).order_by(EventRow.id.desc())
    agreed = [row[0] for row in database.rows(query.limit(most))]
    return sum(agreed), len(agreed)


def count_peoples_labels(dataset: Dataset) -> int:
    """One for each item and person whose label for it has not been undone."""
    pairs = sa.select(EventRow.item_id, EventRow.annotator).join(Item).distinct()
    pairs = pairs.where(dataset.holds_few, EventRow.kind.in_(DECISIONS), ~EventRow.undone)
    return int(database.rows(sa.select(sa.func.count()).select_from(pairs.subquery()))[0][0])
