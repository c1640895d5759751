"""Labelling the rest: a dataset's export, with a model's labels beside people's."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from finsent.arrays import Bools, Floats
from finsent.evaluation import metrics
from finsent.inference import dataset_models
from finsent.labelling import embeddings, given, pool
from finsent.labelling.pool import Pool
from finsent.models import versions
from finsent.store import items, transfer
from finsent.store.datasets import Dataset
from finsent.tasks.labels import most_likely
from finsent.text import language

# Fitted anew on the labels as they stand, which takes no longer than loading a stored one.
QUICK = "quick"
_TEXTS_A_PASS = 2000

Answer = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True)
class Record:
    """How a model did on each labelled item that it had not learnt from."""

    model: str
    confidence: Floats
    is_right: Bools

    def at_threshold(self, threshold: float) -> str:
        reached = self.confidence >= threshold
        if not reached.any():
            return f"No measured item reaches {threshold:.0%}, so the accuracy there is not known."
        accuracy = metrics.proportion(self.is_right[reached])
        return (
            f"{reached.sum():,} of {len(reached):,} measured items reach {threshold:.0%}, and "
            f"{self.model} is right on {accuracy.value:.0%} of those (95% interval "
            f"{accuracy.low:.0%} to {accuracy.high:.0%})."
        )


def stored_record(model: str, dataset: Dataset) -> Record:
    own = dataset_models.card(model, dataset).specialised
    assert own
    return Record(model, np.array(own.confidence), np.array(own.is_right))


def choices(dataset: Dataset) -> list[str]:
    """First the dataset's best model if it has learnt the labels as they stand, or else `quick`."""
    active, first = dataset_models.active(dataset), QUICK
    if best := dataset_models.best(dataset):
        own = versions.card(active[best]).specialised
        if own and own.digest == given.digest(given.labelled(dataset), dataset):
            first = best
    return list(dict.fromkeys([first, QUICK, *active]))


def _quick(dataset: Dataset) -> Answer:
    known = Pool(dataset, pool.drawn(dataset))
    known.check()
    quick = known.fit(known.learnable)
    return lambda texts: quick.probabilities(
        known.features(embeddings.encode(known.encoder, texts))
    )


def frames(dataset: Dataset, model: str, threshold: float) -> Iterator[pd.DataFrame]:
    """The dataset's export, in which `label` stays as it is, with five more columns.

    `model`, `model_label` and `model_confidence` are given for unlabelled items. `final_label` is
    the item's own, or else the model's if it reaches the threshold; `final_label_by` says whose.
    """
    answer = (
        _quick(dataset) if model == QUICK else dataset_models.load(model, dataset).probabilities
    )
    for frame, page in zip(transfer.export_frames(dataset), items.pages(dataset), strict=True):
        is_open = frame["label"].isna() & page["company"].isna()
        places = np.flatnonzero(is_open & language.readable(page["text"].tolist()))
        probabilities = np.full((len(page), len(dataset.labels)), np.nan)
        for start in range(0, len(places), _TEXTS_A_PASS):
            part = places[start : start + _TEXTS_A_PASS]
            probabilities[part] = answer(page["text"].iloc[part].tolist())
        guess = pd.Series(most_likely(probabilities, dataset.labels), dtype=str)
        is_sure, has_label = probabilities.max(axis=1) >= threshold, frame["label"].notna()
        whose = np.select(
            [has_label & (page["votes"] > 0), has_label, is_sure], ["person", "file", "model"], ""
        )
        added = {
            "model": guess.mask(guess.notna(), model),
            "model_label": guess,
            "model_confidence": probabilities.max(axis=1).round(4),
            "final_label": frame["label"].fillna(guess.where(is_sure)),
            "final_label_by": whose,
        }
        yield frame.rename(columns={name: f"input_{name}" for name in added}).assign(**added)
