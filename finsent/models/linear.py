"""Serves logistic regression, whose every prediction can be taken apart exactly."""

import gzip
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from finsent.arrays import Floats
from finsent.models import weights
from finsent.models.base import Model, ModelOutput
from finsent.models.card import Card
from finsent.models.doubt import Entries
from finsent.text.features import Spans, features
from finsent.text.tokens import tokens, words

_LEXICON_FILE = "lexicon.json.gz"


class Lexicon(BaseModel):
    """Feature names, and each known word's stem, commonest word first."""

    features: list[str]
    stems: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> "Lexicon":
        return cls.model_validate_json(gzip.decompress((folder / _LEXICON_FILE).read_bytes()))

    def write(self, folder: Path) -> None:
        packed = gzip.compress(self.model_dump_json().encode(), compresslevel=4, mtime=0)
        (folder / _LEXICON_FILE).write_bytes(packed)


class Term(NamedTuple):
    """One feature of one text, and what it adds to each label's logit."""

    feature: str
    tokens: list[str]
    words: list[int]
    value: float
    contribution: Floats


def entries(feature_rows: Sequence[list[str]], index: dict[str, int]) -> Entries:
    """Features that `index` lacks get column -1."""
    sizes = np.fromiter(map(len, feature_rows), dtype=np.int64, count=len(feature_rows))
    columns = np.fromiter(
        map(index.get, chain.from_iterable(feature_rows), repeat(-1)), dtype=np.int32
    )
    return Entries.of(sizes, columns)


class LinearModel(Model):
    def __init__(self, folder: Path, card: Card) -> None:
        super().__init__(folder, card)
        self.lexicon = Lexicon.read(folder)
        self.index = {name: column for column, name in enumerate(self.lexicon.features)}
        self.arrays = weights.read(folder)
        # The extra row, which column -1 reaches, gives unknown features no weight.
        self.weights = np.pad(self.arrays["weights"], ((0, 1), (0, 0))).astype(np.float64)
        self.bias = self.arrays["bias"]
        self.is_word = np.array([*map(str.isalpha, self.lexicon.features), False])

    def tokens(self, text: str, origins: list[int] | None = None) -> list[str]:
        return tokens(text, origins)

    def features(self, tokens: list[str], spans: Spans | None = None) -> list[str]:
        return features(tokens, self.lexicon.stems, spans)

    def entries(self, feature_rows: Sequence[list[str]]) -> Entries:
        return entries(feature_rows, self.index)

    def bag(self, texts: Sequence[str]) -> Entries:
        return self.entries([self.features(self.tokens(text)) for text in texts])

    def forward(self, texts: Sequence[str]) -> ModelOutput:
        rows, columns, values = bag = self.bag(texts)
        terms = self.weights[columns] * values[:, None]
        sums: np.ndarray = np.stack(
            [np.bincount(rows, column, len(texts)) for column in terms.T], axis=1
        )
        readable = np.bincount(rows, self.is_word[columns], len(texts)) > 0
        logits = sums + self.bias
        doubts = self.doubt.of_texts(bag, logits) if self.doubt else None
        return ModelOutput(logits, readable, doubts=doubts)

    def terms(self, text: str) -> list[Term]:
        """With the bias, the contributions sum to the logits before calibration."""
        origins: list[int] = []
        spans: Spans = []
        sequence = self.tokens(text, origins)
        names = self.features(sequence, spans)
        _, columns, values = self.entries([names])
        return [
            Term(
                name,
                [sequence[at] for at in span],
                sorted({origins[at] for at in span}),
                float(value),
                self.weights[column] * value,
            )
            for name, span, column, value in zip(names, spans, columns, values, strict=True)
        ]

    def attributions(self, text: str) -> Floats:
        """Exact: each feature's contribution is shared among the words that made it."""
        by_word = np.zeros((len(words(text)), len(self.bias)))
        for term in self.terms(text):
            by_word[term.words] += term.contribution / len(term.words)
        return by_word / self.card.temperature

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each stem's commonest word."""
        return {stem: word for word, stem in reversed(self.lexicon.stems.items())}
