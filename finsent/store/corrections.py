"""People's labels by text, whichever dataset holds them; and labels for texts that none holds."""

from collections.abc import Sequence

import pandas as pd
import sqlalchemy as sa

from finsent.store import annotators, database, datasets, events, importing, keys
from finsent.store.datasets import CORRECTIONS, checked_name
from finsent.store.events import Batch
from finsent.store.schema import EventRow, Item
from finsent.tasks.events import DECISIONS

# A literal, so that the planner sees the condition of the index `items_reviewed`.
_IS_REVIEWED = Item.votes > sa.literal_column("0")


def _item_ids(text: str, company: str | None) -> list[int]:
    dataset = datasets.stored().get(CORRECTIONS)
    if dataset is None:
        return []
    same = (Item.text == text) & Item.company.is_not_distinct_from(company)
    return [row.id for row in database.rows(sa.select(Item.id).where(dataset.holds, same))]


def correct(
    text: str,
    label: str,
    annotator: str,
    *,
    company: str | None = None,
    suggestion: str | None = None,
) -> Batch:
    """Teach the label of a text, or of one company in it."""
    annotator = checked_name(annotator, "annotator")
    importing.add(CORRECTIONS, [pd.DataFrame({"text": [text], "company": [company]})], source=None)
    ids = _item_ids(text, company)
    return events.label(ids, label, annotator, kind="settle", suggestion=suggestion)


def withdraw(text: str, annotator: str, *, company: str | None = None) -> Batch:
    """Take back every correction that this person made to the text."""
    own = sa.select(EventRow.uuid).where(
        EventRow.item_id.in_(_item_ids(text, company)),
        EventRow.annotator == annotators.spelling(annotator),
        EventRow.kind.in_(DECISIONS),
    )
    return events.revert(annotator, uuids=[row.uuid for row in database.rows(own)])


def of_texts(texts: Sequence[str]) -> pd.DataFrame:
    """The sentiment labels that people gave to these texts, or to companies in them.

    The columns are `text`, `company`, `label`, `annotator` and `dataset`. The latest label counts.
    """
    sentiment = {d.id: d for d in datasets.every().values() if d.is_sentiment}
    columns = Item.text, Item.company, Item.label, EventRow.annotator, Item.dataset_id
    query = sa.select(EventRow.id, *columns).join(Item, Item.id == EventRow.item_id)
    query = query.where(_IS_REVIEWED, EventRow.kind.in_(DECISIONS), ~EventRow.undone)
    # After a merge, no event may spell the item's label; then any of its voters stands for it.
    query = query.add_columns((EventRow.label == Item.label).label("agrees"))
    query = query.where(Item.label.is_not(None))
    wanted = set(texts)
    reviewed = {row.key for row in database.rows(sa.select(Item.key).where(_IS_REVIEWED))}
    shared = [key for key in map(keys.of_text, wanted) if key in reviewed] if reviewed else []
    rows = [
        row
        for chunk in database.chunks(shared)
        for row in database.rows(query.where(Item.key.in_(chunk)))
        if row.text in wanted and row.dataset_id in sentiment
    ]
    rows.sort(key=lambda row: (row.agrees, row.id))
    labelled = pd.DataFrame(
        [(r.text, r.company, r.label, r.annotator, sentiment[r.dataset_id].name) for r in rows],
        columns=["text", "company", "label", "annotator", "dataset"],
        dtype=str,
    )
    return labelled.drop_duplicates(["text", "company"], keep="last")
