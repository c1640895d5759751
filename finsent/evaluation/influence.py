"""What moves a model, found by asking it about parts of texts. It works for every model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from finsent.arrays import Floats
from finsent.models.base import MAX_EXPLAINED_WORDS, Model, has_verdict
from finsent.store import items
from finsent.store.datasets import Dataset
from finsent.text.tokens import LONGEST_CACHED, words

# The slowest model reads so many words in about five seconds, whatever the dataset's size.
MOST_WORDS = 20_000
_MOST_TEXTS = 2000
_LONGEST_PHRASE = 3
# A label's candidates are left out of so many texts, which together hold about so many words.
_TEXTS_TRIED, _WORDS_TRIED = 6, 7000
# How many texts must hold a word, and a phrase. In a small dataset, hardly any phrase recurs.
_LEAST_TEXTS, _LEAST_TEXTS_IF_SMALL = (3, 3), (2, 1)
# Rare words go with a label by chance, so each counts as if so many more texts said nothing.
_DOUBT = 2
_LEAST_EFFECT = 0.02
_AROUND_A_WORD = ".,;:!?\"'()[]…“”\u2018\u2019"
# A phrase that starts or ends with one of these only repeats its other words.
_FILLERS = frozenset(
    "a an the of to in on at by for from with and or as its it is are was were be has have had "
    "that this s".split()
)


def word_by_word(model: Model, text: str) -> Floats:
    """The probabilities for the text's first word, its first two, and so on to the whole."""
    parts = words(text)
    beginnings = [" ".join(parts[:end]) for end in range(1, len(parts))]
    return model.probabilities([*beginnings, text])


def drawn(dataset: Dataset) -> tuple[str, ...]:
    """The same texts each time, as many as `MOST_WORDS` allows. Long ones are cut short."""
    texts = items.spread(dataset, _MOST_TEXTS)["text"].drop_duplicates()
    parts = [words(text)[:MAX_EXPLAINED_WORDS] for text in texts.sample(frac=1, random_state=0)]
    # A link or a run of encoded data takes a model as long as many words do.
    parts = [[word for word in each if len(word) <= LONGEST_CACHED] for each in parts]
    count = np.searchsorted(np.cumsum(list(map(len, parts))), MOST_WORDS, side="right")
    return tuple(" ".join(each) for each in parts[:count] if each)


def _phrases(parts: Sequence[str]) -> Iterator[tuple[str, slice]]:
    """Single words too. None holds a figure or a sign, or crosses punctuation."""
    bare = [word.strip(_AROUND_A_WORD).lower() for word in parts]
    for start in range(len(parts)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(parts)) + 1):
            last = bare[end - 1]
            if not last or last[0] in "$@#-&|" or any(map(str.isdigit, last)):
                break
            if bare[start] not in _FILLERS and last not in _FILLERS:
                yield " ".join(bare[start:end]), slice(start, end)
            if parts[end - 1][-1] in _AROUND_A_WORD:
                break


class Movers(NamedTuple):
    """Tables of `phrase`, `effect`, `texts` and `example`, by falling effect."""

    words: pd.DataFrame
    phrases: pd.DataFrame


class Influence:
    """An effect is how far a label's probability falls, on average, when a phrase is left out.

    Leaving out everything in turn would take minutes. So the model reads each text once, and only
    the phrases whose texts lean most towards the label are tried.
    """

    def __init__(self, model: Model, texts: Sequence[str]) -> None:
        probabilities = model.probabilities(texts)
        answered = np.flatnonzero(has_verdict(probabilities))
        self._model, self._probabilities = model, probabilities[answered]
        self._texts = [texts[at] for at in answered.tolist()]
        self._parts = [words(text) for text in self._texts]
        self._places: dict[str, dict[int, slice]] = defaultdict(dict)
        for at, parts in enumerate(self._parts):
            for phrase, span in _phrases(parts):
                self._places[phrase].setdefault(at, span)

    def _recurring(self, least_texts: int, *, several_words: bool) -> list[str]:
        return [
            phrase
            for phrase, spans in self._places.items()
            if len(spans) >= least_texts and (" " in phrase) == several_words
        ]

    def _candidates(self, phrases: list[str], column: int) -> Iterator[tuple[str, int]]:
        """Each with a text to leave it out of, the likeliest first, until the words are spent."""
        leaning = self._probabilities[:, column] - self._probabilities[:, column].mean()

        def association(phrase: str) -> float:
            holding = list(self._places[phrase])
            return float(leaning[holding].sum() / (len(holding) + _DOUBT))

        spent = 0
        for phrase in sorted(phrases, key=association, reverse=True):
            if spent > _WORDS_TRIED:
                return
            for at in list(self._places[phrase])[:_TEXTS_TRIED]:
                spent += len(self._parts[at])
                yield phrase, at

    def _without(self, phrase: str, at: int) -> str:
        parts, span = self._parts[at], self._places[phrase][at]
        return " ".join(parts[: span.start] + parts[span.stop :])

    def _effects(self, phrases: list[str], column: int) -> pd.DataFrame:
        if not phrases:
            return pd.DataFrame(columns=["phrase", "effect", "texts", "example"])
        tried = pd.DataFrame(self._candidates(phrases, column), columns=["phrase", "at"])
        after = self._model.best_guess(list(map(self._without, tried["phrase"], tried["at"])))
        tried["effect"] = self._probabilities[tried["at"], column] - after[:, column]
        by_phrase = tried.sort_values("effect", ascending=False).groupby("phrase", as_index=False)
        table = by_phrase.agg(effect=("effect", "mean"), example=("at", "first"))
        table["texts"] = [len(self._places[phrase]) for phrase in table["phrase"]]
        table["example"] = [self._texts[at] for at in table["example"]]
        table = table[table["effect"] >= _LEAST_EFFECT]
        return table.sort_values("effect", ascending=False, ignore_index=True)

    def towards(self, label: str) -> Movers:
        column = self._model.labels.index(label)
        is_small = sum(map(len, self._parts)) < MOST_WORDS / 2
        for_words, for_phrases = _LEAST_TEXTS_IF_SMALL if is_small else _LEAST_TEXTS
        single = self._effects(self._recurring(for_words, several_words=False), column)
        longer = self._effects(self._recurring(for_phrases, several_words=True), column)
        return Movers(single, _without_overlaps(longer))


def _without_overlaps(table: pd.DataFrame) -> pd.DataFrame:
    """Of phrases that have a pair of words in common, only the strongest."""
    seen: set[tuple[str, str]] = set()
    kept = []
    for at, phrase in enumerate(table["phrase"]):
        if seen.isdisjoint(pairs := set(pairwise(phrase.split()))):
            seen |= pairs
            kept.append(at)
    return table.iloc[kept].reset_index(drop=True)
