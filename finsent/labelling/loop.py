"""The server's half of the keyboard loop."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from finsent.labelling import suggestions
from finsent.store import datasets, events, items, queues
from finsent.store.datasets import Dataset
from finsent.store.queues import Queue
from finsent.tasks.events import ItemEvent
from finsent.text import mentions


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


def next_items(
    queue: Queue, annotator: str, tab: str, holding: list[int], passed: list[int], *, refill: bool
) -> dict[str, Any]:
    dataset = datasets.by_id(queue.dataset_id)
    offer = queues.offer(
        queue, dataset, annotator, tab, holding=holding, passed=passed, refill=refill
    )
    _suggest(dataset, offer.new)
    for item in offer.new:
        item["span"] = item["company"] and mentions.first_mention(item["text"], item["company"])
    reviewed, total = items.progress(dataset)
    return offer._asdict() | {"reviewed": reviewed, "total": total}
