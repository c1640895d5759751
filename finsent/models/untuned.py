"""The encoder as it was before fine-tuning, which has seen no sentiment label.

It is stored as its difference from the bundled transformer, which takes a fifth of the space.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from finsent.arrays import Floats
from finsent.models import graphs, versions, weights
from finsent.models.card import Card
from finsent.models.neural import NeuralModel
from finsent.models.registry import BEST
from finsent.models.weights import Arrays
from finsent.settings import BUNDLED
from finsent.text.pieces import Pieces

_FILE = BUNDLED / "untuned.npz"


def save(pretrained: Arrays) -> None:
    tuned = weights.read(versions.bundled_folder(BEST))
    differences = {
        name: array - tuned[name] if array.dtype == np.int8 else array
        for name, array in weights.compact(pretrained).items()
    }
    np.savez_compressed(_FILE, allow_pickle=False, **differences)


@cache
def load() -> NeuralModel:
    """Only its embeddings mean anything: the head on top is blank."""
    folder = versions.bundled_folder(BEST)
    arrays = weights.read(folder)
    arrays |= {name: np.zeros_like(arrays[name]) for name in ("head.kernel", "head.bias")}
    with np.load(_FILE) as differences:
        for name, array in differences.items():
            arrays[name] = array + arrays[name] if array.dtype == np.int8 else array
    return NeuralModel(folder, Card.read(folder), arrays)


def top_embeddings(texts: Sequence[str]) -> Floats:
    """The mean token after the last block."""
    embeddings = load().forward(texts).embeddings
    assert embeddings is not None
    return np.split(embeddings, graphs.POOLED_DEPTHS, axis=1)[-1]


def piece_vectors(width: int) -> tuple[Pieces, Floats]:
    """The word pieces' pretrained vectors, which fine-tuning leaves alone, reduced by PCA."""
    folder = versions.bundled_folder(BEST)
    stored = weights.read(folder)
    vectors = stored["pieces.embeddings"] * stored["pieces.embeddings.scale"]
    vectors -= vectors.mean(axis=0)
    reduced = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -width:]
    return Pieces.load(folder), reduced * (0.3 / reduced.std())
