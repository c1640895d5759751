"""`quick`: a regression on a text's embedding, its words and the general model's answer.

It exists for one dataset, takes any label set, and fits in a fraction of a second.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from finsent.arrays import Floats, softmax
from finsent.models.regression import regress

# Chosen on non-test rows of fomc, stocktwits and pyfin, with 50, 200 and 1,000 labels.
_COMPONENTS, _C, _ANSWER_LENGTH = 192, 3.0, 0.3
_MOST_FOR_PCA = 3000
_WORDS = HashingVectorizer(ngram_range=(1, 2), alternate_sign=False, norm=None, dtype=np.float32)


class Encoded(NamedTuple):
    """Texts, with what the general model made of each."""

    texts: Sequence[str]
    embeddings: Floats
    logits: Floats


class Features:
    """Fitted on a dataset's training texts, without their labels."""

    def __init__(self, known: Encoded) -> None:
        embeddings = known.embeddings[:_MOST_FOR_PCA].astype(np.float32)
        components = min(_COMPONENTS, *embeddings.shape)
        self._reduce = make_pipeline(StandardScaler(), PCA(components, random_state=0))
        self._reduce.fit(embeddings)
        self._answer_scale = _ANSWER_LENGTH / max(
            np.linalg.norm(self._centred(known), axis=1).mean(), 1e-6
        )
        counts = _WORDS.transform(known.texts)
        self._columns = np.flatnonzero(counts.getnnz(axis=0) >= min(2, len(known.texts)))
        self._columns = self._columns if len(self._columns) else np.zeros(1, dtype=int)
        self._weigh = TfidfTransformer(sublinear_tf=True).fit(counts[:, self._columns])

    @staticmethod
    def _centred(encoded: Encoded) -> Floats:
        return np.asarray(encoded.logits - encoded.logits.mean(axis=1, keepdims=True), np.float32)

    def __call__(self, encoded: Encoded) -> sparse.csr_array:
        """The embedding and the words each have a length of about one."""
        embeddings = encoded.embeddings.astype(np.float32)
        parts = (
            self._reduce.transform(embeddings) / embeddings.shape[1] ** 0.5,
            self._centred(encoded) * self._answer_scale,
            self._weigh.transform(_WORDS.transform(encoded.texts)[:, self._columns]),
        )
        return sparse.hstack(list(map(sparse.csr_array, parts)), format="csr", dtype=np.float32)


class Quick:
    def __init__(self, x: sparse.csr_array, targets: Floats, row_weights: Floats) -> None:
        self._kernel, self._bias = regress(x, targets, row_weights, _C)

    def probabilities(self, x: sparse.csr_array) -> Floats:
        return softmax(x @ self._kernel + self._bias)
