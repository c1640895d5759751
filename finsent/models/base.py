"""The one interface that pages, the CLI and the API see."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from finsent.arrays import Bools, Floats, softmax
from finsent.models.card import Card
from finsent.models.doubt import Doubt
from finsent.tasks.labels import Labels
from finsent.text import language
from finsent.text.tokens import word_spans

# Leaving each word out takes a pass a word, and beyond this a page would keep its reader waiting.
MAX_EXPLAINED_WORDS = 80


class ModelOutput(NamedTuple):
    logits: Floats
    readable: Bools
    embeddings: Floats | None = None
    aspects: Floats | None = None
    # Each text's word pieces, by the logits of the company tags and then of the labels.
    by_piece: list[Floats] | None = None
    doubts: Floats | None = None  # What each text multiplies the card's temperature by.


class Model(ABC):
    def __init__(self, folder: Path, card: Card) -> None:
        self.folder = folder
        self.card = card
        self.doubt = Doubt.read(folder)

    @property
    def labels(self) -> Labels:
        """The order of the columns of logits, probabilities and attributions."""
        return self.card.labels

    @abstractmethod
    def forward(self, texts: Sequence[str]) -> ModelOutput:
        """Raw outputs for at least one text, and which texts held anything that the model knows."""

    def temperatures(self, output: ModelOutput) -> Floats:
        doubts = np.ones(len(output.logits)) if output.doubts is None else output.doubts
        return self.card.temperature * doubts

    def calibrated(self, output: ModelOutput) -> Floats:
        return softmax(output.logits / self.temperatures(output)[:, None])

    def best_guess(self, texts: Sequence[str]) -> Floats:
        """Probabilities for every text, readable or not. For training, and never for users."""
        if not len(texts):
            return np.empty((0, len(self.labels)))
        return self.calibrated(self.forward(texts))

    def probabilities(self, texts: Sequence[str]) -> Floats:
        """A row is NaN where the text is unreadable, or holds no word that the model knows."""
        if not len(texts):
            return np.empty((0, len(self.labels)))
        return self.verdicts(self.forward(texts), language.readable(texts))

    def verdicts(self, output: ModelOutput, readable: Bools) -> Floats:
        """`probabilities`, for a caller that has run the model and checked the texts already."""
        return np.where((readable & output.readable)[:, None], self.calibrated(output), np.nan)

    def remark(self, text: str) -> str:
        """Anything that the model has to say about a text beyond its probabilities."""
        return ""

    def attributions(self, text: str) -> Floats:
        """How far each of `words(text)` moves each label's logit, by leaving that word out."""
        logits = self.forward(without_each_word(text)).logits / self.card.temperature
        change = logits[0] - logits[1:]
        return change - change.mean(axis=1, keepdims=True)


def without_each_word(text: str) -> list[str]:
    """The text, and then its copies that lack one word."""
    return [text, *(text[:start] + text[end:] for start, end in word_spans(text))]


def has_verdict(probabilities: Floats) -> Bools:
    return ~np.isnan(probabilities[:, 0])
