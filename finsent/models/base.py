"""The one interface that pages, the CLI and the API see."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from finsent.arrays import Bools, Floats, softmax
from finsent.models.card import Card
from finsent.tasks.sentiment import LABELS
from finsent.text.tokens import words

MAX_EXPLAINED_WORDS = 80
# All but even, so that the label is neutral and nobody could take it for a confident one.
_NO_OPINION = np.array([0.333, 0.334, 0.333])


class ModelOutput(NamedTuple):
    logits: Floats
    readable: Bools
    embeddings: Floats | None = None


class Model(ABC):
    def __init__(self, folder: Path, card: Card) -> None:
        self.folder = folder
        self.card = card

    @abstractmethod
    def forward(self, texts: Sequence[str]) -> ModelOutput:
        """Raw outputs for at least one text, and which texts held anything that the model knows."""

    def calibrated(self, reading: ModelOutput) -> Floats:
        probabilities = softmax(reading.logits.astype(np.float64) / self.card.temperature)
        probabilities[~reading.readable] = _NO_OPINION
        return probabilities

    def probabilities(self, texts: Sequence[str]) -> Floats:
        return self.calibrated(self.forward(texts)) if len(texts) else np.empty((0, len(LABELS)))

    def remark(self, text: str) -> str:
        """Anything that the model has to say about a text beyond its probabilities."""
        return ""

    def attributions(self, text: str) -> Floats:
        """How far each of `words(text)` moves each label's logit, by leaving that word out."""
        parts = words(text)
        variants = [" ".join(parts[:at] + parts[at + 1 :]) for at in range(len(parts))]
        logits = self.forward([text, *variants]).logits / self.card.temperature
        change = logits[0] - logits[1:]
        return change - change.mean(axis=1, keepdims=True)


def has_opinion(probabilities: Floats) -> Bools:
    return ~np.isclose(probabilities, _NO_OPINION, rtol=0, atol=1e-9).all(axis=1)
