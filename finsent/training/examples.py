"""What a model learns from: texts with label probabilities, weights and annotations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from finsent.arrays import Floats, Ints
from finsent.tasks.labels import Labels, one_hot
from finsent.text.tokens import Span


class Mention(NamedTuple):
    span: Span
    target: Floats


class Annotation(NamedTuple):
    """What is known of a text besides its label. None stands for unknown."""

    judged: tuple[Mention, ...] = ()
    companies: tuple[Span, ...] | None = None  # Every one that the text names.
    aspect: Floats | None = None

    @property
    def conflicts(self) -> bool:
        return len({int(mention.target.argmax()) for mention in self.judged}) > 1


@dataclass(frozen=True)
class Examples:
    """A target of zeros says that the text's own label is unknown."""

    texts: list[str]
    targets: Floats
    weights: Floats
    annotations: list[Annotation]

    @classmethod
    def soft(cls, texts: Sequence[str], targets: Floats, weight: float = 1) -> Self:
        weights = np.full(len(texts), weight, dtype=np.float32)
        return cls(list(texts), targets.astype(np.float32), weights, [Annotation()] * len(texts))

    @classmethod
    def labelled(
        cls, texts: Iterable[str], values: Iterable[str], labels: Labels, weight: float = 1
    ) -> Self:
        return cls.soft(list(texts), one_hot(values, labels), weight)

    def annotated(self, annotations: Mapping[str, Annotation]) -> "Examples":
        """With those annotations, and an unlabelled example for each text that only they hold."""
        present = set(self.texts)
        others = [text for text in annotations if text not in present]
        both = self + Examples.soft(others, np.zeros((len(others), self.targets.shape[1])))
        return replace(both, annotations=[annotations.get(t, Annotation()) for t in both.texts])

    def weighted(self, weight: float) -> "Examples":
        return replace(self, weights=self.weights * weight)

    def __len__(self) -> int:
        return len(self.texts)

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(
            self.texts + other.texts,
            np.concatenate([self.targets, other.targets]),
            np.concatenate([self.weights, other.weights]),
            self.annotations + other.annotations,
        )

    def __mul__(self, times: int) -> "Examples":
        return self.take(np.tile(np.arange(len(self)), times))

    def take(self, rows: Ints) -> "Examples":
        texts, annotations = [self.texts[r] for r in rows], [self.annotations[r] for r in rows]
        return Examples(texts, self.targets[rows], self.weights[rows], annotations)

    def sample(self, count: int, rng: np.random.Generator) -> "Examples":
        return self.take(rng.permutation(len(self))[:count])

    def share(self, index: int, shares: int) -> "Examples":
        return self.take(np.arange(index, len(self), shares))
