"""People's labels by text, whichever dataset holds them; and labels for texts that none holds."""

from collections.abc import Hashable, Iterable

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


def stamp() -> Hashable:
    """Changes whenever `of_texts` may."""
    if not database.exists():
        return None
    return events.latest(), tuple((d.id, d.name, d.revision) for d in datasets.every().values())


def _decisions(texts: set[str]) -> list[tuple[str, str | None, str, str, str]]:
    """People's standing labels for the texts, with the one that should count last."""
    if not database.exists():
        return []
    reviewed = {row.key for row in database.rows(sa.select(Item.key).where(_IS_REVIEWED))}
    shared = [key for key in map(keys.of_text, texts) if key in reviewed] if reviewed else []
    names = {d.id: d.name for d in datasets.every().values() if d.is_sentiment}
    columns = Item.text, Item.company, Item.label, EventRow.annotator, Item.dataset_id
    # An outvoted person is not the label's author, but stands in if a merge has left none.
    agrees = sa.func.coalesce(EventRow.label == Item.label, False).label("agrees")
    query = sa.select(*columns, agrees, EventRow.id).join(EventRow, Item.id == EventRow.item_id)
    query = query.where(_IS_REVIEWED, Item.label.is_not(None))
    query = query.where(EventRow.kind.in_(DECISIONS), ~EventRow.undone)
    rows = [
        row
        for chunk in database.chunks(shared)
        for row in database.rows(query.where(Item.key.in_(chunk)))
        if row.text in texts and row.dataset_id in names
    ]
    rows.sort(key=lambda row: (row.agrees, row.id))
    return [(r.text, r.company, r.label, r.annotator, names[r.dataset_id]) for r in rows]


def of_texts(texts: Iterable[str]) -> pd.DataFrame:
    """The latest sentiment label that people gave to each text, and to each company in it."""
    columns = ["text", "company", "label", "annotator", "dataset"]
    labelled = pd.DataFrame(_decisions(set(texts)), columns=columns, dtype=str)
    return labelled.drop_duplicates(["text", "company"], keep="last")
