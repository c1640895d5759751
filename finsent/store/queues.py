"""Which items an annotator gets next, and why. Tabs claim items so that no two get the same."""

import math
from datetime import timedelta
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa
from pydantic import BaseModel, Field

from finsent.store import annotators, database, items
from finsent.store.datasets import Dataset
from finsent.store.schema import Claim, EventRow, Holder, Item, LabelIssue, Score, now
from finsent.text.split import BUCKETS, TRAIN

Kind = Literal[
    "unreviewed", "wrong", "disagree", "unsure", "flagged", "skipped", "search", "chosen"
]
PREFETCH = 300
_LEASE = timedelta(seconds=120)
_LEAST_SHARE = 5
MOST_CHOSEN = 5000


class Queue(BaseModel):
    dataset_id: int = Field(ge=1, lt=2**31)
    kind: Kind = "unreviewed"
    search: str = Field(default="", max_length=2000)
    # A `chosen` queue lists its items, such as those of a matrix cell, and says what they share.
    ids: list[int] = Field(default=[], max_length=MOST_CHOSEN)
    reason: str = ""


class Offer(NamedTuple):
    kept: list[int]
    new: list[dict[str, Any]]
    held_by_others: int


def _did(annotator: str, *kinds: str) -> sa.Exists:
    done = (EventRow.item_id == Item.id) & (EventRow.annotator + "" == annotator)
    return sa.exists().where(done, EventRow.kind.in_(kinds), ~EventRow.undone)


def _is_shared(dataset: Dataset) -> sa.ColumnElement[bool]:
    """Whether everyone is to label the item. A settlement ends that."""
    # Repeats of a text differ in their lowest bits, so the overlap is drawn from higher ones.
    if not dataset.overlap_percent:
        return sa.false()
    return (Item.fingerprint // 1024 % 100 < dataset.overlap_percent) & ~Item.settled


def _candidates(queue: Queue, dataset: Dataset, annotator: str) -> sa.Select:
    query = sa.select(Item.id, _is_shared(dataset).label("shared"))
    is_open = (Item.votes == 0) | _is_shared(dataset)
    if queue.kind == "flagged":
        return query.where(dataset.holds, items.STATUSES["flagged"]).order_by(Item.id)
    if queue.kind == "skipped":
        mine = _did(annotator, "skip") & ~_did(annotator, "label", "settle")
        return query.where(dataset.holds, Item.last_event > 0, is_open, mine).order_by(Item.id)
    query = query.where(is_open, ~_did(annotator, "label", "settle", "skip", "flag"))
    scored = query.join(Score).where(Score.dataset_id == dataset.id)
    match queue.kind:
        case "wrong":
            issues = query.join(LabelIssue).where(LabelIssue.dataset_id == dataset.id)
            issues = issues.where(Item.votes == 0, Item.label != LabelIssue.suggestion)
            return issues.order_by(LabelIssue.error_probability.desc())
        case "disagree":
            return scored.where(Score.disagreement > 0).order_by(Score.disagreement.desc())
        case "unsure":
            return scored.order_by(Score.confidence)
        case "chosen":
            return query.where(Item.id.in_(queue.ids), Item.dataset_id + 0 == dataset.id)
        case _:
            return query.where(dataset.holds, items.matches(queue.search)).order_by(Item.id)


def _reason(queue: Queue, row: Any) -> str:
    match queue.kind:
        case "wrong":
            return f"Labelled {row.label}, but a model that never saw it says {row.suggestion}."
        case "disagree":
            return f"The models disagree: {row.verdicts}."
        case "unsure":
            return f"The models are only {row.confidence:.0%} sure."
        case "flagged":
            return f"Flagged: {row.flag}" if row.flag else "Flagged, without a note."
        case "skipped":
            return "You skipped it."
        case "search":
            return f"It matches the search: {queue.search}"
        case "chosen":
            return queue.reason
        case _:
            return "Set aside for several annotators." if row.shared else "Nobody has reviewed it."


def _describe(queue: Queue, dataset: Dataset, ids: list[int]) -> list[dict[str, Any]]:
    own = Item.id, Item.text, Item.company, Item.label, Item.original_label, Item.votes, Item.flag
    # Accepting the suggestion must never confirm the very label that is in doubt.
    advice = LabelIssue if queue.kind == "wrong" else Score
    query: sa.Select = sa.select(
        *own,
        Item.bucket,
        _is_shared(dataset).label("shared"),
        Score.verdicts,
        Item.date,
        Item.ticker,
    )
    query = query.add_columns(advice.suggestion, advice.confidence).select_from(Item)
    query = query.outerjoin(Score, Score.item_id == Item.id)
    query = query.outerjoin(LabelIssue, LabelIssue.item_id == Item.id)
    rows = {row.id: row for row in database.rows(query.where(Item.id.in_(ids)))}
    return [
        {
            "id": row.id,
            "text": row.text,
            "company": row.company,
            "date": row.date,
            "ticker": row.ticker,
            # Showing a colleague's label would spoil the measure of agreement.
            "label": row.original_label if row.shared and row.votes else row.label,
            "suggestion": row.suggestion,
            "confidence": row.confidence,
            "reason": _reason(queue, row),
            "held_out": not dataset.train_only and row.bucket not in BUCKETS[TRAIN],
        }
        for row in (rows[item] for item in ids if item in rows)
    ]


def release(tab: str) -> None:
    with database.writing() as connection:
        _release(connection, tab)


def _release(connection: sa.Connection, tab: str) -> None:
    for table in (Claim, Holder):
        connection.execute(sa.delete(table).where((table.tab == tab) | (table.expires < now())))


def offer(
    queue: Queue,
    dataset: Dataset,
    annotator: str,
    tab: str,
    *,
    holding: list[int],
    passed: list[int],
    refill: bool = True,
) -> Offer:
    """Renew the tab's claim on what it is `holding` and fill it up, to a fair share of the queue.

    `passed` are items that the tab has dealt with; their events may still be on the way.
    """
    present = (Holder.dataset_id == dataset.id) & (Holder.tab != tab) & (Holder.expires > now())
    tabs = 1 + database.rows(sa.select(sa.func.count()).select_from(Holder).where(present))[0][0]
    annotator = annotators.spelling(annotator)
    share, candidates = PREFETCH, {}
    if refill or tabs > 1:
        query = _candidates(queue, dataset, annotator).limit(
            MOST_CHOSEN if queue.ids else PREFETCH * tabs
        )
        candidates = {
            row.id: row.shared for row in database.rows(query.where(Item.id.not_in(passed)))
        }
        if queue.kind == "chosen":
            candidates = {item: candidates[item] for item in queue.ids if item in candidates}
        share = min(PREFETCH, max(math.ceil(len(candidates) / tabs), _LEAST_SHARE))
    with database.writing() as connection:
        before = set(connection.scalars(sa.select(Claim.item_id).where(Claim.tab == tab)))
        _release(connection, tab)
        taken = set(connection.scalars(sa.select(Claim.item_id)))
        # Asked again under the lock: another tab may have labelled and let go since the search.
        still = sa.select(Item.id, _is_shared(dataset), Item.votes)
        still = still.where(Item.id.in_([*holding, *candidates]), Item.dataset_id + 0 == dataset.id)
        free = {
            item
            for item, shared, votes in connection.execute(still)
            if shared or (item not in taken and (not votes or queue.kind == "flagged"))
        }
        # The item on screen is never taken away, or a key could land on one that was not read.
        kept = [*holding[:1], *(item for item in holding[1:] if item in free)][:share]
        new = [item for item in candidates if item in free and item not in kept][
            : share - len(kept)
        ]
        expires = now() + _LEASE
        connection.execute(
            sa.insert(Holder).values(tab=tab, dataset_id=dataset.id, expires=expires)
        )
        mine = set(new) | (set(kept) & (free | before)) | (set(passed) & before)
        if mine:
            claims = [{"item_id": item, "tab": tab, "expires": expires} for item in mine]
            connection.execute(sa.insert(Claim), claims)
    return Offer(kept, _describe(queue, dataset, new), len(candidates.keys() - free))
