"""The server's half of the keyboard loop."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from finsent.labelling import learner, suggestions
from finsent.labelling.learner import Advice
from finsent.store import activity, datasets, events, items, queues
from finsent.store.datasets import Dataset
from finsent.store.queues import Queue
from finsent.tasks.events import ItemEvent
from finsent.text import mentions

_LATEST_LABELS = 50
# A quick annotator has moved on by this many items before a new order arrives.
_KEPT_THROUGH_A_REFIT = 3


def save(sent: Sequence[ItemEvent]) -> set[str]:
    """Commit the events. Returns the uuids of those whose item or label does not exist."""
    of_people = [event for event in sent if event.kind != "import"]
    refused = [event for event in sent if event.kind == "import"] + events.record(of_people)
    return {event.uuid for event in refused}


def _suggest(dataset: Dataset, offered: list[dict[str, Any]]) -> None:
    """Items that the background job has not reached get the quickest model's suggestion."""
    unscored = {item["id"]: item for item in offered if item["suggestion"] is None}
    if unscored and (quickest := suggestions.models_for(dataset)[:1]):
        scored = suggestions.scores(pd.DataFrame(unscored.values()), quickest, dataset.labels)
        for row in scored.to_dict("records"):
            unscored[row["item_id"]].update(
                suggestion=row["suggestion"], confidence=row["confidence"]
            )


def _queues_to_try(queue: Queue, dataset: Dataset, advice: Advice) -> list[Queue]:
    """Least confident follows `quick`. Without it, that is the general models' order, if any."""
    if queue.kind != "unsure":
        return [queue]
    reason = "Chosen for what it can teach, or at random to measure."
    ranked = Queue(dataset_id=dataset.id, kind="chosen", ids=advice.most_useful, reason=reason)
    fallback = queue if suggestions.models_for(dataset) else Queue(dataset_id=dataset.id)
    return [ranked, fallback] if advice.most_useful else [fallback]


def _learning_note(dataset: Dataset, advice: Advice) -> str:
    right, given = activity.latest_suggestions(dataset, _LATEST_LABELS)
    record = f"The suggestion was right on {right} of the latest {given} labels." if given else ""
    return f"{record} {advice.note}".strip()


def next_items(
    queue: Queue,
    annotator: str,
    tab: str,
    holding: list[int],
    passed: list[int],
    *,
    refill: bool,
    learnt: int = 0,
) -> dict[str, Any]:
    """`learnt` is the stamp of the advice that the tab's items carry."""
    dataset = datasets.by_id(queue.dataset_id)
    advice = learner.follow(dataset)
    is_outdated = advice.stamp != learnt and queue.kind != "wrong"
    if is_outdated and queue.kind == "unsure":
        holding, refill = holding[:_KEPT_THROUGH_A_REFIT], True
    for tried in _queues_to_try(queue, dataset, advice):
        offer = queues.offer(
            tried, dataset, annotator, tab, holding=holding, passed=passed, refill=refill
        )
        if offer.new or offer.kept:
            break
    for item in offer.new:
        if item["id"] in advice.suggestions and queue.kind != "wrong":
            item["suggestion"], item["confidence"] = advice.suggestions[item["id"]]
        item["span"] = item["company"] and mentions.first_mention(item["text"], item["company"])
    _suggest(dataset, offer.new)
    revised = [item for item in offer.kept if is_outdated and item in advice.suggestions]
    reviewed, total = items.progress(dataset)
    return offer._asdict() | {
        "reviewed": reviewed,
        "total": total,
        "learnt": advice.stamp,
        "learning": _learning_note(dataset, advice),
        "revised": {str(item): advice.suggestions[item] for item in revised},
    }
