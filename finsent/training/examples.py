"""What a model learns from: texts with label probabilities and weights."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from finsent.arrays import Floats, Ints
from finsent.tasks.labels import one_hot
from finsent.tasks.sentiment import LABELS


@dataclass(frozen=True)
class Examples:
    texts: list[str]
    targets: Floats
    weights: Floats

    @classmethod
    def soft(cls, texts: Sequence[str], targets: Floats, weight: float = 1) -> Self:
        weights = np.full(len(texts), weight, dtype=np.float32)
        return cls(list(texts), targets.astype(np.float32), weights)

    @classmethod
    def labelled(cls, texts: Iterable[str], labels: Iterable[str], weight: float = 1) -> Self:
        return cls.soft(list(texts), one_hot(labels, LABELS), weight)

    def __len__(self) -> int:
        return len(self.texts)

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(
            self.texts + other.texts,
            np.concatenate([self.targets, other.targets]),
            np.concatenate([self.weights, other.weights]),
        )

    def __mul__(self, times: int) -> "Examples":
        return self.take(np.tile(np.arange(len(self)), times))

    def take(self, rows: Ints) -> "Examples":
        return Examples([self.texts[row] for row in rows], self.targets[rows], self.weights[rows])

    def sample(self, count: int, rng: np.random.Generator) -> "Examples":
        return self.take(rng.permutation(len(self))[:count])
