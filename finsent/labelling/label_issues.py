"""Finds likely wrong labels, with models that have seen neither the row nor its label.

The bundled models are no use here: they were trained on the public corpora's labels.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from finsent.models.regression import out_of_fold
from finsent.tasks import sentiment
from finsent.tasks.labels import Labels, most_likely, one_hot, same, to_indices
from finsent.tasks.sentiment.templates import from_templates

# Past this many items an encoder would take minutes, so words alone are read.
MOST_FOR_ENCODER = 15_000
# A small sentiment dataset leans on templates; their low weight lets a large one outweigh them.
_TEMPLATES, _TEMPLATE_WEIGHT = 1500, 0.3
_LEAST_ERROR_PROBABILITY = 2 / 3


def scores(texts: Sequence[str], given: Sequence[str], labels: Labels) -> pd.DataFrame:
    """Each row's `error_probability`, its likeliest label as `suggestion`, and its `confidence`."""
    count = len(texts)
    if same(labels, sentiment.LABELS):
        template_texts, template_labels = from_templates(_TEMPLATES, 0)
        texts, given = [*texts, *template_texts], [*given, *template_labels]
    weights = np.where(np.arange(len(texts)) < count, 1, _TEMPLATE_WEIGHT)
    targets = one_hot(given, labels)
    probabilities = out_of_fold(texts, targets, weights, encoder=count <= MOST_FOR_ENCODER)[:count]
    of_given = probabilities[np.arange(count), to_indices(given[:count], labels)]
    return pd.DataFrame(
        {
            "error_probability": 1 - of_given,
            "suggestion": most_likely(probabilities, labels),
            "confidence": probabilities.max(axis=1),
        }
    )


def among(items: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """The `scores` of those labelled items whose label is probably wrong, with their `item_id`."""
    scored = scores(items["text"].tolist(), items["label"].tolist(), labels)
    scored["item_id"] = items["id"].to_numpy()
    differs = scored["suggestion"].to_numpy() != items["label"].to_numpy()
    return scored[differs & (scored["error_probability"] > _LEAST_ERROR_PROBABILITY)]
