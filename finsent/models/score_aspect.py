"""A score from -1 to 1 and an aspect for any text, from the transformer's pass.

Both come from ridge regressions fitted on FiQA. The network's own aspect head, which learnt from
ten times as many model-labelled texts, has a say in the aspect too.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from finsent.arrays import Floats, softmax
from finsent.models import versions, weights
from finsent.models.base import Model, ModelOutput
from finsent.models.card import Source
from finsent.models.registry import BEST
from finsent.settings import BUNDLED
from finsent.tasks.sentiment import keywords
from finsent.tasks.sentiment.aspects import ASPECTS, NO_ASPECT
from finsent.text.tokens import tokens

NAME = "insight"
_CARD_FILE = "insight.json"
UNSURE = "unsure"
_SURE = 0.5  # Likelier than all the other aspects together.
_BEGINNING = 5  # Letters.


class ScoreAspectCard(BaseModel):
    aspects: list[str]
    keywords: keywords.Rules
    words: list[str]
    regression_weight: float = 1
    head_weight: float = 0
    sources: list[Source] = []
    # Five-fold figures. `score_counts` has true scores down and predicted ones across.
    errors: dict[str, tuple[float, float, float]] = {}
    score_counts: list[list[int]] = []
    aspect_matrices: dict[str, list[list[int]]] = {}
    # On the model-labelled test rows that have an aspect, with "unsure" counted wrong.
    news_accuracy: tuple[float, float, float] | None = None

    def aspect_logits(self, regressed: Floats, head: Floats) -> Floats:
        """For each of `aspects`, and then for none. What only one side knows is 0 on the other."""
        places = np.array(ASPECTS)[:, None] == np.array([*self.aspects, NO_ASPECT])
        of_head = (head - head.mean(axis=1, keepdims=True)) @ places
        of_regression = np.pad(regressed[:, 1:], ((0, 0), (0, 1)))
        return np.asarray(self.regression_weight * of_regression + self.head_weight * of_head)

    def named(self, shares: Floats) -> tuple[np.ndarray, Floats]:
        """Each text's aspect, and the confidence in its likeliest."""
        confidence = shares[:, :-1].max(axis=1)
        likeliest = np.array(self.aspects, dtype=object)[shares[:, :-1].argmax(axis=1)]
        return np.where(confidence >= _SURE, likeliest, UNSURE), confidence

    def write(self, folder: Path) -> None:
        (folder / _CARD_FILE).write_text(self.model_dump_json(), encoding="utf-8")


@cache
def _cue_patterns() -> list[re.Pattern[str]]:
    cues = tomllib.loads((BUNDLED / "aspect_cues.toml").read_text(encoding="utf-8"))
    return [re.compile("|".join(words.replace("*", ".*").split())) for words in cues.values()]


@lru_cache(maxsize=100_000)
def _cues_of(word: str) -> list[int]:
    return [at for at, pattern in enumerate(_cue_patterns()) if pattern.fullmatch(word)]


def hints(texts: Sequence[str], tokenised: Sequence[list[str]], card: ScoreAspectCard) -> Floats:
    """How many cues of each aspect a text holds, and which keyword rule it meets."""
    cues = np.zeros((len(texts), len(_cue_patterns())), dtype=np.float32)
    for row, words in zip(cues, tokenised, strict=True):
        np.add.at(row, [at for word in words for at in _cues_of(word)], 1)
    ruled = np.array(keywords.apply(card.keywords, texts))[:, None] == np.array(card.aspects)
    return np.hstack([np.sqrt(np.minimum(cues, 2)), ruled])


def readings(output: ModelOutput) -> Floats:
    """What the regressions take from the network: its embedding, then its aspects' shares."""
    assert output.embeddings is not None and output.aspects is not None
    return np.hstack([output.embeddings, softmax(output.aspects)])


def beginnings(words: list[str]) -> set[str]:
    """Rough stems: with so few examples, "acquires" must count as "acquisition"."""
    return {word[:_BEGINNING] for word in words}


def word_values(words: list[str], index: dict[str, int], idf: Floats) -> tuple[list[int], Floats]:
    """The columns of the known beginnings, and their TF-IDF at unit length."""
    columns = sorted(index[word] for word in beginnings(words) if word in index)
    values = idf[columns]
    return columns, values / max(float(np.linalg.norm(values)), 1e-9)


def agreeing(scores: Floats, probabilities: Floats) -> Floats:
    """A score on the other side of zero from a positive or negative label says nothing: 0."""
    return np.where(scores * (probabilities.argmax(axis=1) - 1) < 0, 0, scores.clip(-1, 1))


class ScoreAspect:
    def __init__(self, folder: Path) -> None:
        self.card = ScoreAspectCard.model_validate_json((folder / _CARD_FILE).read_bytes())
        self.arrays = weights.read(folder)
        self._index = {word: at for at, word in enumerate(self.card.words)}

    @property
    def encoder(self) -> Model:
        """The heads fit the bundled transformer's embeddings, whichever version is active."""
        return versions.load(versions.bundled_version(BEST))

    def regressed(self, texts: Sequence[str], read: Floats) -> Floats:
        """From the texts' `readings`: the raw score, then one number for each aspect."""
        arrays, tokenised = self.arrays, [tokens(text) for text in texts]
        total = read @ arrays["readings"]
        total += hints(texts, tokenised, self.card) @ arrays["hints"]
        for row, words in zip(total, tokenised, strict=True):
            columns, values = word_values(words, self._index, arrays["idf"])
            row += values @ arrays["words"][columns]
        return np.asarray(total + arrays["bias"], dtype=np.float64)

    def estimate(
        self, texts: Sequence[str], output: ModelOutput, probabilities: Floats
    ) -> dict[str, np.ndarray]:
        assert output.aspects is not None
        regressed = self.regressed(texts, readings(output))
        shares = softmax(self.card.aspect_logits(regressed, output.aspects))
        aspects, confidence = self.card.named(shares)
        return {
            "score": agreeing(regressed[:, 0], probabilities).round(3),
            "aspect": aspects,
            "aspect_confidence": confidence.round(3),
        }


@cache
def load() -> ScoreAspect:
    return ScoreAspect(BUNDLED / NAME)


def card() -> ScoreAspectCard:
    return load().card
