"""The headline paper's preprocessing, one function for each of its models."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from finsent.text import stop_words
from finsent.text.tokens import words

_WORD = re.compile(r"\w+")


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    return lru_cache(maxsize=100_000)(PorterStemmer().stem)


def all_words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def content_words(text: str, origins: list[int] | None = None) -> list[str]:
    kept = [
        (at, part)
        for at, word in enumerate(words(text))
        for part in all_words(word)
        if len(part) > 1 and part not in stop_words.for_headlines()
    ]
    if origins is not None:
        origins[:] = [at for at, _ in kept]
    return [part for _, part in kept]


def stems(kept: list[str]) -> list[str]:
    return list(map(_stemmer(), kept))
