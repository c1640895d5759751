"""Computes the scores that order the queues."""

import numpy as np
import pandas as pd

from finsent.labelling.label_issues import MOST_FOR_ENCODER, label_issues
from finsent.models import versions
from finsent.models.registry import BEST, EVERYDAY
from finsent.progress import Progress
from finsent.store import items, scores
from finsent.store.datasets import Dataset
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS

_PAGE = 4000


def _doubts(dataset: Dataset) -> pd.DataFrame:
    labelled = pd.concat(
        p.loc[p["label"].notna(), ["id", "text", "label"]] for p in items.pages(dataset)
    )
    if labelled.empty:
        return pd.DataFrame(columns=["doubt", "doubt_label"])
    result = label_issues(labelled["text"].tolist(), labelled["label"].tolist())
    return result.set_index(labelled["id"])


def _views(texts: list[str], names: list[str]) -> pd.DataFrame:
    found = np.stack([versions.load(name).probabilities(texts) for name in names])
    mean, labels = found.mean(axis=0), [most_likely(each, LABELS) for each in found]
    differ = (found.argmax(axis=2) != found[0].argmax(axis=1)).any(axis=0)
    said = [[f"{name} {label}" for label in ls] for name, ls in zip(names, labels, strict=True)]
    return pd.DataFrame(
        {
            "suggestion": most_likely(mean, LABELS),
            "confidence": mean.max(axis=1),
            "disagreement": np.ptp(found, axis=0).max(axis=1) * differ,
            "verdicts": [", ".join(row) for row in zip(*said, strict=True)],
        }
    )


def score(dataset: Dataset, progress: Progress) -> None:
    """Stores scores a page at a time, so that queues fill while this runs."""
    total, done = items.progress(dataset)[1], 0
    names = [name for name in EVERYDAY if name != BEST or total <= MOST_FOR_ENCODER]
    for page in items.pages(dataset, _PAGE):
        progress.step("Scoring the items", done / total / 2)
        views = _views(page["text"].tolist(), names).assign(item_id=page["id"])
        scores.replace(dataset, views)
        done += len(page)
    progress.step("Looking for wrong labels", 0.5)
    scores.set_doubts(_doubts(dataset))
