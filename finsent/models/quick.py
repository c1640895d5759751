"""`quick`: a regression on a text's embedding, its words and the general model's answer.

It exists for one dataset, takes any label set, and fits in a fraction of a second.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.preprocessing import StandardScaler, normalize

from finsent.arrays import Floats, Ints, softmax
from finsent.models import versions, weights
from finsent.models.base import Model, ModelOutput
from finsent.models.card import Card
from finsent.models.regression import regress

# In a stored version, a copy of the general version that it reads, which may be deleted.
ENCODER_FOLDER = "encoder"
# Chosen on non-test rows of fomc, stocktwits and pyfin, with 50, 200 and 1,000 labels.
_COMPONENTS, _C, _ANSWER_LENGTH = 192, 3.0, 0.3
_MOST_FOR_PCA = 3000
_WORDS = HashingVectorizer(ngram_range=(1, 2), alternate_sign=False, norm=None, dtype=np.float32)


class Encoded(NamedTuple):
    """Texts, with what the general model made of each."""

    texts: Sequence[str]
    embeddings: Floats
    logits: Floats

    @classmethod
    def of(cls, texts: Sequence[str], model: Model, output: ModelOutput) -> Self:
        assert output.embeddings is not None
        logits = output.logits / model.card.temperature
        return cls(texts, output.embeddings.astype(np.float16), logits.astype(np.float32))

    @property
    def answers(self) -> Floats:
        return np.asarray(self.logits - self.logits.mean(axis=1, keepdims=True), np.float32)


@dataclass(frozen=True)
class Features:
    """The embedding and the words each come out with a length of about one."""

    centre: Floats
    projection: Floats
    answer_scale: Floats
    columns: Ints  # Of the hashed words and pairs.
    rarity: Floats

    @classmethod
    def fitted(cls, known: Encoded) -> Self:
        """On a dataset's training texts, without their labels."""
        embeddings = known.embeddings[:_MOST_FOR_PCA].astype(np.float32)
        scaler = StandardScaler().fit(embeddings)
        axes = PCA(min(_COMPONENTS, *embeddings.shape), random_state=0)
        axes.fit(scaler.transform(embeddings))
        projection = (axes.components_ / scaler.scale_).T / embeddings.shape[1] ** 0.5
        answer_length = max(np.linalg.norm(known.answers, axis=1).mean(), 1e-6)
        counts = _WORDS.transform(known.texts)
        columns = np.flatnonzero(counts.getnnz(axis=0) >= min(2, len(known.texts)))
        columns = columns if len(columns) else np.zeros(1, dtype=int)
        return cls(
            centre=scaler.mean_.astype(np.float32),
            projection=projection.astype(np.float32),
            answer_scale=np.array([_ANSWER_LENGTH / answer_length], np.float32),
            columns=columns,
            rarity=TfidfTransformer().fit(counts[:, columns]).idf_,
        )

    def __call__(self, encoded: Encoded) -> sparse.csr_array:
        words = _WORDS.transform(encoded.texts)[:, self.columns]
        words.data = (1 + np.log(words.data)) * self.rarity[words.indices]
        parts = (
            (encoded.embeddings - self.centre) @ self.projection,
            encoded.answers * self.answer_scale,
            normalize(words),
        )
        return sparse.hstack(list(map(sparse.csr_array, parts)), format="csr", dtype=np.float32)

    def directions(self, x: sparse.csr_array) -> Floats:
        """The embeddings among those features, at unit length."""
        return np.asarray(normalize(x[:, : self.projection.shape[1]].toarray()))


class Quick(NamedTuple):
    kernel: Floats
    bias: Floats

    @classmethod
    def fitted(cls, x: sparse.csr_array, targets: Floats, row_weights: Floats) -> Self:
        return cls(*regress(x, targets, row_weights, _C))

    def logits(self, x: sparse.csr_array) -> Floats:
        return np.asarray(x @ self.kernel + self.bias)

    def probabilities(self, x: sparse.csr_array) -> Floats:
        return softmax(self.logits(x))


class QuickModel(Model):
    def __init__(self, folder: Path, card: Card) -> None:
        super().__init__(folder, card)
        place, arrays = folder / ENCODER_FOLDER, weights.read(folder)
        self._encoder = versions.open_folder(place, Card.read(place))
        self._features = Features(**{each.name: arrays[each.name] for each in fields(Features)})
        self._quick = Quick(arrays["kernel"], arrays["bias"])

    def forward(self, texts: Sequence[str]) -> ModelOutput:
        output = self._encoder.forward(texts)
        x = self._features(Encoded.of(texts, self._encoder, output))
        return ModelOutput(self._quick.logits(x), output.readable)
