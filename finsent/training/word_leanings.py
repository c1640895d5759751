"""Rebuilds the table that tells English from other languages.

Needs `pip install wordfreq`. Run `python -m finsent.training.word_leanings`.
"""

import math
from collections import Counter
from itertools import islice

from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA, NEWS
from finsent.text import language
from finsent.text.split import TRAIN, split

# Every other language in Latin letters that wordfreq has. Other scripts need no table.
_OTHERS = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi".split()
# Keeps the table near one megabyte.
_WORDS_A_LANGUAGE = 15_000
# The frequency taken for a word that a list lacks: half that of wordfreq's rarest.
_UNLISTED = 5e-7
# The corpora hold a few foreign rows, whose words must not pass for English.
_LEAST_COUNT = 5
# A word that is less than three times as common elsewhere says nothing against English.
_LEAST_FOREIGN_LEANING = -0.5


def _financial_frequencies() -> dict[str, float]:
    """General English has too little of "net", "crore", "EPS" and "est"."""
    counts = Counter(
        word[0].casefold()
        for name in (*NEWS, "stocktwits")
        for text in fetch.read(CORPORA[name])["text"]
        if split(text) == TRAIN
        for word in language.prose_words(text)
    )
    total = counts.total()
    return {word: count / total for word, count in counts.items() if count >= _LEAST_COUNT}


def _highest(frequencies: list[dict[str, float]]) -> dict[str, float]:
    highest: dict[str, float] = {}
    for each in frequencies:
        highest |= {word: share for word, share in each.items() if share > highest.get(word, 0)}
    return highest


def rebuild() -> None:
    from wordfreq import get_frequency_dict

    english = _highest([get_frequency_dict("en", "small"), _financial_frequencies()])
    lists = [get_frequency_dict(code, "small") for code in _OTHERS]
    foreign = _highest(lists)
    common = {word for each in lists for word in islice(each, _WORDS_A_LANGUAGE)}
    leanings = {}
    for word in sorted(filter(str.isalpha, common | english.keys())):
        leaning = math.log10(english.get(word, _UNLISTED) / foreign.get(word, _UNLISTED))
        leanings[word] = 0 if _LEAST_FOREIGN_LEANING < leaning < 0 else leaning
    language.write_table(leanings)


if __name__ == "__main__":
    rebuild()
