"""Finds likely wrong labels, with models that have seen neither the row nor its label.

The bundled models are no use here: they were trained on the public corpora's labels.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from finsent.labels import LABELS, Floats, most_likely, softmax, to_indices
from finsent.text import split
from finsent.training import linear
from finsent.training.drills import drills
from finsent.training.examples import Examples

_MOST_FITTED = 40_000
_DRILLS = 3000


def out_of_fold(texts: Sequence[str], labels: Sequence[str], others: Examples) -> Floats:
    """Each text's probabilities from a regression on `others` and on the other training buckets.

    Repeats of a text share a bucket, and held-out rows are never fitted.
    """
    rows = Examples.labelled(texts, labels) + others + Examples.labelled(*drills(_DRILLS, 0), 0.3)
    buckets = np.array([split.bucket(text) for text in rows.texts])
    training = split.BUCKETS[split.TRAIN]
    fitted = np.isin(buckets, training)
    fitted &= np.random.default_rng(0).random(len(rows)) < _MOST_FITTED / fitted.sum()
    lexicon, x = linear.vectorise([text for text, f in zip(rows.texts, fitted, strict=True) if f])
    asked, found = linear.encode(texts, lexicon), np.zeros((len(texts), len(LABELS)))
    own = buckets[: len(texts)]
    for bucket in training:
        keep = np.flatnonzero(buckets[fitted] != bucket)
        kernel, bias = linear.regress(
            x[keep], rows.targets[fitted][keep], rows.weights[fitted][keep]
        )
        share = np.where(np.isin(own, training), own == bucket, 1 / len(training))
        found += softmax(asked @ kernel + bias) * share[:, None]
    return found


def doubts(texts: Sequence[str], labels: Sequence[str], others: Examples) -> pd.DataFrame:
    """`doubt` runs from 0 to 1, and passes a half where `doubt_label` is not the row's label."""
    from cleanlab.rank import get_label_quality_scores

    probabilities = out_of_fold(texts, labels, others)
    quality = get_label_quality_scores(
        to_indices(labels), probabilities, method="normalized_margin"
    )
    return pd.DataFrame({"doubt": 1 - quality, "doubt_label": most_likely(probabilities)})
