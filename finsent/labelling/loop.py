"""The server's half of the keyboard loop."""

from collections.abc import Sequence
from typing import Any

from finsent.models import versions
from finsent.store import datasets, events, items, queues
from finsent.store.history import ItemEvent
from finsent.store.queues import Queue
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS

_QUICK_MODEL = "lr"


def save(sent: Sequence[ItemEvent]) -> set[str]:
    """Commit the events. Returns the uuids of those whose item does not exist."""
    known = set(items.by_ids([event.item_id for event in sent])["id"])
    events.record([event for event in sent if event.item_id in known])
    return {event.uuid for event in sent if event.item_id not in known}


def next_items(
    queue: Queue, annotator: str, tab: str, holding: list[int], passed: list[int], *, refill: bool
) -> dict[str, Any]:
    dataset = datasets.get(queue.dataset)
    offer = queues.offer(
        queue, dataset, annotator, tab, holding=holding, passed=passed, refill=refill
    )
    # Items that the background job has not reached get their suggestion from the quickest model.
    if unscored := [item for item in offer.new if item["suggestion"] is None]:
        found = versions.load(_QUICK_MODEL).probabilities([item["text"] for item in unscored])
        for item, label, best in zip(
            unscored, most_likely(found, LABELS), found.max(axis=1), strict=True
        ):
            item.update(suggestion=label, confidence=float(best))
    reviewed, total = items.progress(dataset)
    return offer._asdict() | {"reviewed": reviewed, "total": total}
