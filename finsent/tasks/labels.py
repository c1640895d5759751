"""A label set is an ordered tuple of names. Every array and chart follows its order."""

import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from finsent.arrays import Floats, Ints
from finsent.errors import FinSentError

Labels = tuple[str, ...]

LEAST_LABELS, MOST_LABELS = 2, 20
MAX_LABEL_LENGTH = 60


def folded(name: str) -> str:
    """What two spellings of one name share: they may differ in case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def checked(names: Iterable[str]) -> Labels:
    labels = tuple(" ".join(name.split()) for name in names)
    if not LEAST_LABELS <= len(labels) <= MOST_LABELS:
        raise FinSentError(
            f"A dataset has {LEAST_LABELS} to {MOST_LABELS} labels, not {len(labels)}."
        )
    seen: set[str] = set()
    for label in labels:
        if not 0 < len(label) <= MAX_LABEL_LENGTH or not label.isprintable():
            raise FinSentError(f"Give each label a name of 1 to {MAX_LABEL_LENGTH} characters.")
        if folded(label) in seen:
            raise FinSentError(f"The label {label} is there twice. Give each its own name.")
        seen.add(folded(label))
    return labels


def same(first: Labels, second: Labels) -> bool:
    """Whether both have the same names, in any order."""
    return set(first) == set(second)


def to_indices(values: Iterable[str], labels: Labels) -> Ints:
    listed = values.tolist() if hasattr(values, "tolist") else values  # A column iterates slowly.
    return np.fromiter(map(labels.index, listed), dtype=np.int64)


def one_hot(values: Iterable[str], labels: Labels) -> Floats:
    return np.eye(len(labels), dtype=np.float32)[to_indices(values, labels)]


def most_likely(probabilities: Floats, labels: Labels) -> NDArray[np.object_]:
    """None for a row of NaN, which is no verdict."""
    likeliest = np.array(labels, dtype=object)[probabilities.argmax(axis=1)]
    likeliest[np.isnan(probabilities[:, 0])] = None
    return likeliest
