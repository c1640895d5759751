"""Computes the scores that order the queues."""

import pandas as pd

from finsent.labelling import embeddings, label_issues, pool, suggestions
from finsent.progress import Progress
from finsent.store import items, scores
from finsent.store.datasets import Dataset

_ITEMS_A_STEP = 4000


def _label_issues(dataset: Dataset) -> pd.DataFrame:
    # A regression on a text's words cannot tell what the text says of one company in it.
    labelled = pd.concat(
        page.loc[page["label"].notna() & page["company"].isna(), ["id", "text", "label"]]
        for page in items.pages(dataset)
    )
    return pd.DataFrame() if labelled.empty else label_issues.among(labelled, dataset.labels)


def score(dataset: Dataset, progress: Progress) -> None:
    """Stores scores a step at a time, so that queues fill while this runs."""
    total, done = items.progress(dataset)[1], 0
    names = suggestions.models_for(dataset, quick_only=total > label_issues.MOST_FOR_ENCODER)
    for page in items.pages(dataset, _ITEMS_A_STEP) if names else ():
        progress.step("Scoring the items", done / total / 2)
        scores.replace(dataset, page["id"], suggestions.scores(page, names, dataset.labels))
        done += len(page)
    if not items.find(dataset, status="unlabelled", limit=1).empty:  # For `quick` to learn from.
        stored = embeddings.Stored(dataset, embeddings.encoder())
        stored.add(pool.drawn(dataset)["text"].tolist(), progress)
    progress.step("Looking for wrong labels", 0.5)
    scores.replace_label_issues(dataset, _label_issues(dataset))
