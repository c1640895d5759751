"""How alike words and texts are in meaning, by the encoder that has seen no sentiment label."""

from collections.abc import Sequence
from functools import cache
from typing import cast

import numpy as np
import pandas as pd
from scipy import sparse

from finsent.arrays import Floats
from finsent.corpora import sample
from finsent.models import untuned, versions, weights
from finsent.models.linear import LinearModel
from finsent.models.registry import BEST
from finsent.text.pieces import Pieces
from finsent.text.tokens import tokens

_WORDS = 16_000
_COMMON = 2000  # A word that ranks above this says less about a text's topic.
_TEXTS_FOR_CENTRE = 60


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))


@cache
def _centre() -> Floats:
    texts = pd.read_csv(sample.FILE, nrows=_TEXTS_FOR_CENTRE)["text"].tolist()
    return np.asarray(untuned.top_embeddings(texts).mean(axis=0))


def meanings(texts: Sequence[str]) -> Floats:
    """Unit vectors, less what all financial news has in common. A text takes about 4 ms."""
    return unit(untuned.top_embeddings(texts) - _centre())


class Vocabulary:
    """The words of financial news, commonest first, with the encoder's input vectors."""

    def __init__(self) -> None:
        lr = cast(LinearModel, versions.load(versions.bundled_version("lr")))
        self.words = list(lr.lexicon.stems)[:_WORDS]
        self.ranks = {word: rank for rank, word in enumerate(self.words)}
        folder = versions.bundled_folder(BEST)
        stored, ids = weights.read(folder), Pieces.load(folder).ids(self.words)
        by_piece = stored["pieces.embeddings"] * stored["pieces.embeddings.scale"]
        vectors = _sums(ids, np.ones(len(by_piece))) @ by_piece
        vectors /= np.array([max(len(pieces), 1) for pieces in ids])[:, None]
        self.vectors = unit(vectors - vectors.mean(axis=0)).astype(np.float32)
        # The mean of several pieces is close to words that are spelt alike, whatever they mean.
        self.is_one_piece = np.array([len(pieces) == 1 for pieces in ids])
        self.rarity = np.minimum(np.arange(1, len(ids) + 1) / _COMMON, 1)
        columns = [lr.index.get(lr.lexicon.stems[word], -1) for word in self.words]
        # How far the word alone moves `lr` from negative to positive.
        self.leanings = lr.weights[columns, -1] - lr.weights[columns, 0]

    def topics(self, texts: Sequence[str]) -> Floats:
        """Unit vectors from the texts' words alone: rougher than `meanings`, and far quicker."""
        ranks = [[self.ranks[w] for w in tokens(text) if w in self.ranks] for text in texts]
        return unit(_sums(ranks, self.rarity**0.5) @ self.vectors)


def _sums(rows: Sequence[list[int]], column_weights: Floats) -> sparse.csr_array:
    columns = np.array([column for row in rows for column in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    values = column_weights[columns].astype(np.float32)
    return sparse.csr_array((values, columns, starts), (len(rows), len(column_weights)))


vocabulary = cache(Vocabulary)
