"""The stop words of the two papers."""

from functools import cache


@cache
def for_headlines() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS)


@cache
def for_posts() -> frozenset[str]:
    # The paper names these as keywords, so its own list cannot have held them.
    return for_headlines() - {"call", "put", "back", "top", "bottom"}
