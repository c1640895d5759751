"""Names a group of texts by the words that set it apart from the rest."""

import re
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer

from finsent.arrays import Bools, Floats
from finsent.text import split, stop_words

_WORD = re.compile(r"\b[^\W\d_]{3,20}\b")
_LEAST_TEXTS = 2  # One text's word says nothing of a group.
_SAME_START = 4  # Words that share so many letters, as "rate" and "rates" do, count as one.


def _words(text: str) -> set[str]:
    return set(_WORD.findall(split.URL.sub("", text.lower()))) - stop_words.for_headlines()


class Themes:
    def __init__(self, texts: Sequence[str]) -> None:
        counter = DictVectorizer()
        self._holds = counter.fit_transform(dict.fromkeys(_words(text), 1) for text in texts)
        self._words = counter.feature_names_
        self._shares = np.asarray(self._holds.sum(axis=0)).ravel() / len(texts)

    def _scores(self, is_inside: Bools) -> Floats:
        """High for words that are both common in the group and commoner there than elsewhere."""
        counts = self._holds.T @ is_inside.astype(float)
        lift = counts / max(is_inside.sum(), 1) / self._shares
        return np.where(counts >= _LEAST_TEXTS, counts * np.log(np.maximum(lift, 1)) ** 2, 0)

    def of_each(self, groups: Sequence[Bools], most: int) -> list[list[str]]:
        """A word names only the group in which it scores highest."""
        scores = np.stack([self._scores(is_inside) for is_inside in groups])
        names: list[list[str]] = [[] for _ in groups]
        taken: set[str] = set()
        places = np.argwhere(scores > 0)
        for group, at in places[np.argsort(-scores[scores > 0], kind="stable")].tolist():
            word = self._words[at]
            if len(names[group]) < most and word[:_SAME_START] not in taken:
                names[group].append(word)
                taken.add(word[:_SAME_START])
        return names
