"""Picks the unlabelled texts that teach most, for a student that is too slow to read them all."""

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import SGDClassifier

from finsent.arrays import Floats
from finsent.models import versions
from finsent.text.split import URL

_QUICK = ("lr", "cnn")
_CHUNK = 20_000
_LEAST_UNCERTAINTY = 0.08  # So that easy texts are drawn too.


def _uncertainty(texts: list[str]) -> Floats:
    parts = [
        np.mean([versions.load(name).best_guess(texts[at : at + _CHUNK]) for name in _QUICK], 0)
        for at in range(0, len(texts), _CHUNK)
    ]
    return np.asarray(1 - np.concatenate(parts).max(axis=1))


def _likeness(texts: list[str], labelled: list[str]) -> Floats:
    """The chance that a classifier takes each text for a labelled one."""
    words = HashingVectorizer(binary=True).transform(URL.sub("", t) for t in texts + labelled)
    classifier = SGDClassifier("log_loss", class_weight="balanced", random_state=0)
    classifier.fit(words, np.arange(words.shape[0]) >= len(texts))
    return np.asarray(classifier.predict_proba(words[: len(texts)])[:, 1])


def select_unlabelled(texts: list[str], labelled: list[str], count: int) -> list[str]:
    """A draw that favours texts like the labelled ones, on which the quick models are unsure."""
    if len(texts) <= count:
        return texts
    worth = (_uncertainty(texts) + _LEAST_UNCERTAINTY) * _likeness(texts, labelled) ** 2
    drawn = np.random.default_rng(0).choice(len(texts), count, replace=False, p=worth / worth.sum())
    return [texts[at] for at in drawn]
