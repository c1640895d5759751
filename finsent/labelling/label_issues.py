"""Finds likely wrong labels, with models that have seen neither the row nor its label.

The bundled models are no use here: they were trained on the public corpora's labels.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from cleanlab.rank import get_label_quality_scores
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from finsent.arrays import Bools, Floats, softmax
from finsent.models import untuned
from finsent.tasks.labels import most_likely, to_indices
from finsent.tasks.sentiment import LABELS
from finsent.tasks.sentiment.templates import from_templates
from finsent.text import split
from finsent.training.examples import Examples
from finsent.training.recipes import linear

# Past this many items an encoder would take minutes, so the fast models work alone.
MOST_FOR_ENCODER = 15_000
_MOST_FITTED = 40_000
_DRILLS = 1500
_COMPONENTS = 96
_STRENGTH = 1.5


def _meanings(texts: Sequence[str], fitted: Bools) -> sparse.csr_array:
    embeddings = untuned.load().forward(texts).embeddings
    assert embeddings is not None
    top = np.split(embeddings, 4, axis=1)[-1]
    reduce = make_pipeline(StandardScaler(), PCA(_COMPONENTS, random_state=0)).fit(top[fitted])
    return sparse.csr_array(reduce.transform(top) / top.shape[1] ** 0.5)


def out_of_fold(texts: Sequence[str], labels: Sequence[str]) -> Floats:
    """Each text's probabilities, from a regression on the other training buckets.

    Repeats of a text share a bucket, and held-out rows are never fitted.
    """
    rows = Examples.labelled(texts, labels) + Examples.labelled(*from_templates(_DRILLS, 0), 0.3)
    buckets = np.array([split.bucket(text) for text in rows.texts])
    training = split.BUCKETS[split.TRAIN]
    fitted = np.isin(buckets, training)
    fitted &= np.random.default_rng(0).random(len(rows)) < _MOST_FITTED / fitted.sum()
    lexicon, _ = linear.vectorise(rows.take(np.flatnonzero(fitted)).texts)
    x = linear.encode(rows.texts, lexicon)
    if len(texts) <= MOST_FOR_ENCODER:
        x = sparse.hstack([x, _meanings(rows.texts, fitted)], format="csr")
    found = np.zeros((len(rows), len(LABELS)))
    for bucket in training:
        keep = np.flatnonzero(fitted & (buckets != bucket))
        kernel, bias = linear.regress(x[keep], rows.targets[keep], rows.weights[keep], _STRENGTH)
        share = np.where(np.isin(buckets, training), buckets == bucket, 1 / len(training))
        found += softmax(x @ kernel + bias) * share[:, None]
    return found[: len(texts)]


def label_issues(texts: Sequence[str], labels: Sequence[str]) -> pd.DataFrame:
    """`doubt` is the chance that the label is wrong, and `doubt_label` the likeliest one."""
    probabilities = out_of_fold(texts, labels)
    quality = get_label_quality_scores(
        to_indices(labels, LABELS), probabilities, method="self_confidence"
    )
    return pd.DataFrame({"doubt": 1 - quality, "doubt_label": most_likely(probabilities, LABELS)})
