"""The three labels, in the order that every array and chart uses."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

LABELS = ("negative", "neutral", "positive")
NEGATIVE, NEUTRAL, POSITIVE = LABELS

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def to_indices(labels: Iterable[str]) -> Ints:
    return np.array([LABELS.index(label) for label in labels], dtype=np.int64)


def one_hot(labels: Iterable[str]) -> Floats:
    return np.eye(len(LABELS), dtype=np.float32)[to_indices(labels)]


def most_likely(probabilities: Floats) -> NDArray[np.object_]:
    return np.array(LABELS, dtype=object)[probabilities.argmax(axis=1)]


def softmax(logits: Floats) -> Floats:
    # Not SciPy's: importing it would delay the first prediction.
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
