"""Corrections in other words and about other companies, so that a model learns the kind of event.

Several corrections that are alike show a convention, and are reworded freely. One that stands
alone may be a matter of its own wording, so its copies stay close to it.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from finsent.arrays import Bools, Floats, softmax
from finsent.models import companies
from finsent.settings import BUNDLED
from finsent.text import directions
from finsent.text.split import TRAIN, split
from finsent.text.tokens import Span, tokens
from finsent.training import similarity
from finsent.training.examples import Examples

_COMPANY = "\0"  # Stands where a company was named.
_NAMES = 1500
# Two corrections with one label count as one kind from the first similarity, fully at the second.
_ALIKE = 0.2, 0.35
_ENOUGH_ALIKE = 2
_ALONE = 0.1  # The copies of a correction that stands alone, as a share of a convention's.
_REPLACED, _DROPPED, _INSERTED = 0.5, 0.15, 0.3  # Chances for each word.
_FUNCTION_WORDS = 40  # The commonest words, which are dropped but never replaced.
# These decide a text's direction, and their nearest words are their opposites.
_KEPT = directions.NEGATIONS | directions.UP | directions.DOWN
_OTHER_LEANING = 4.0  # A word that leans this much more or less is no synonym.
_CANDIDATES = 60
_TOPIC_WEIGHT = 3.0  # Of a candidate's likeness to the kind, beside its likeness to the word.
_TEMPERATURE = 0.2
_SAME_TOPIC = 0.35
_INSERTED_FROM = 5000


@cache
def company_names() -> list[str]:
    """The first words of the largest listed companies' names."""
    names = pd.read_csv(BUNDLED / "tickers.csv", nrows=_NAMES)["name"]
    return [name.split()[0].title() for name in names]


def _without_companies(text: str, spans: Sequence[Span]) -> list[str]:
    words, cursor = [], 0
    for start, end in sorted(spans):
        words += [*tokens(text[cursor:start]), _COMPANY]
        cursor = end
    return words + tokens(text[cursor:])


class Kinds:
    """The kinds of event that the corrections are about."""

    def __init__(self, corrections: Examples) -> None:
        self._corrections, self._vocabulary = corrections, similarity.vocabulary()
        self._labels = corrections.targets.argmax(axis=1)
        named = companies.find(companies.model(), corrections.texts)
        self._words = [
            _without_companies(text, [company.span for company in in_text])
            for text, in_text in zip(corrections.texts, named, strict=True)
        ]
        events = [" ".join(words).replace(_COMPANY, "") for words in self._words]
        meanings = similarity.meanings(events)
        alike = np.interp(meanings @ meanings.T, _ALIKE, (0, 1))
        alike[self._labels[:, None] != self._labels] = 0
        self._support = ((alike.sum(axis=1) - 1) / _ENOUGH_ALIKE).clip(0, 1)
        # A correction also belongs with those that are like the ones that it is like.
        self._topics = similarity.unit(alike @ alike @ self._vocabulary.topics(events))

    def contradict(self, answered: Examples) -> Bools:
        """Which texts are of a corrected kind, and have another answer than its corrections."""
        likeness = self._vocabulary.topics(answered.texts) @ self._topics.T
        differs = answered.targets.argmax(axis=1)[:, None] != self._labels
        return np.asarray(((likeness > _SAME_TOPIC) & differs).any(axis=1))

    def _synonyms(
        self, word: str, topical: Floats, count: int, rng: np.random.Generator
    ) -> list[str]:
        known = self._vocabulary
        rank = known.ranks.get(word, 0)
        if rank < _FUNCTION_WORDS:
            return [word] * count
        likeness = known.vectors @ known.vectors[rank] + _TOPIC_WEIGHT * topical
        scores = likeness / _TEMPERATURE + np.log(known.rarity)
        leans_alike = np.abs(known.leanings - known.leanings[rank]) < _OTHER_LEANING
        scores[~(known.is_one_piece & leans_alike)] = -np.inf
        scores[rank] = -np.inf
        best = np.argpartition(-scores, _CANDIDATES)[:_CANDIDATES]
        return [known.words[at] for at in rng.choice(best, count, p=softmax(scores[best]))]

    def _fillers(self, count: int, rng: np.random.Generator) -> list[str]:
        """Words about as often as news has them, which teach that the rest of a text is free."""
        ranks = (_INSERTED_FROM ** rng.random(count)).astype(int)
        words = (self._vocabulary.words[rank] for rank in ranks)
        return ["" if word in _KEPT else word for word in words]

    def _copies(self, row: int, count: int, rng: np.random.Generator) -> list[str]:
        topical = self._vocabulary.vectors @ self._topics[row]
        replaced, columns = _REPLACED * self._support[row], []
        for word in self._words[row]:
            if word == _COMPANY:
                column = rng.choice(company_names(), count)
            elif word in _KEPT:
                column = np.full(count, word)
            else:
                chance = rng.random(count)
                synonyms = self._synonyms(word, topical, count, rng)
                column = np.select([chance < replaced, chance > 1 - _DROPPED], [synonyms, ""], word)
            inserted = rng.random(count) < _INSERTED * self._support[row]
            columns += [column, np.where(inserted, self._fillers(count, rng), "")]
        return [" ".join(filter(None, words)) for words in zip(*columns, strict=True)]

    def reworded(self, each: int, most: int, rng: np.random.Generator) -> Examples:
        """Up to `each` copies of a correction, and about `most` in all.

        A copy whose own split is not training is dropped: it might equal a held-out row.
        """
        counts = np.maximum(self._support, _ALONE) * each
        counts = np.ceil(counts * min(most / counts.sum(), 1)).astype(int)
        texts, rows = [], []
        for row, count in enumerate(counts):
            copies = [copy for copy in self._copies(row, count * 2, rng) if split(copy) == TRAIN]
            texts += copies[:count]
            rows += [row] * len(copies[:count])
        return Examples.soft(texts, self._corrections.targets[rows])
