"""Tells English from other languages, and from text that holds nothing to read.

Each word is evidence, by how much commoner it is in English than in any other language. General
language identifiers go by letter sequences, and so take a short headline for the language of the
names in it.
"""

import re
import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from finsent.arrays import Bools
from finsent.settings import BUNDLED

TABLE_FILE = BUNDLED / "word_leanings.npz"

# A leaning is the base-10 logarithm of a ratio of frequencies, stored in tenths.
_TENTHS = 10
# No single word decides: it may be a name, or a loan.
_MOST_LEANING = 2.0
# English headlines hold foreign names far more often than foreign ones hold English words.
_ENGLISH_WEIGHT = 3.0
# A capitalised word may be a name, which says little about the sentence around it.
_CAPITALISED_WEIGHT = 0.3
# A long word that no language has is more often a foreign compound than English slang.
_UNKNOWN_LEANING, _LEAST_UNKNOWN_LENGTH = -0.4, 5
# Chinese and Japanese leave no spaces, and two of their characters make about one word.
_WIDE_LETTERS_A_WORD = 2
# The sum below which a text is foreign: one clearly foreign word, or two capitalised ones.
_FOREIGN_BELOW = -1.0

_MOST_CACHED_WORDS, _LONGEST_CACHED_WORD = 100_000, 40
_LATIN = "a-zA-Z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
_WORD = re.compile(rf"(?P<latin>[{_LATIN}]+)|[^\W\d_{_LATIN}]+")
_INFLECTED = re.compile(r"(\w{5,}?)(?:e?s|ed|ing)")
_NOT_PROSE = re.compile(
    r"(?:https?://|www\.|pic\.twitter\.com/)\S*|[$@][a-z][a-z\d_.]*|&\w{1,8};", re.IGNORECASE
)
# What spreadsheets, data frames and forums put where a text is missing.
_MISSING = re.compile(
    r"\W*(?:nan|nat|n/?a|n\.a|null|none|nil|undefined|#(?:value|ref|div/0|name|num|null|error)"
    r"|[\[(<](?:removed|deleted|missing|empty|blank)(?: by \w+)?)\W*",
    re.IGNORECASE,
)
_LONGEST_MARKER = 40
_ARROW = re.compile("[↑▲⬆📈🚀🔺↓▼⬇📉🔻]")
_TICKER_MOVE = re.compile(r"\$[a-z][a-z.]{0,8}[\s:(]{1,3}[-+\u2212]\$?\.?\d", re.IGNORECASE)


def _code(word: str) -> int:
    return zlib.crc32(word.casefold().encode())


def write_table(leanings: Mapping[str, float]) -> None:
    """Words are stored as sorted checksums, which load in milliseconds where names would not."""
    by_code = sorted({_code(word): leaning for word, leaning in leanings.items()}.items())
    codes = np.array([code for code, _ in by_code], dtype=np.uint32)
    values = np.clip([leaning for _, leaning in by_code], -_MOST_LEANING, _MOST_LEANING)
    np.savez_compressed(TABLE_FILE, codes=codes, tenths=(values * _TENTHS).round().astype(np.int8))


@cache
def _table() -> tuple[memoryview, memoryview]:
    with np.load(TABLE_FILE) as arrays:
        return arrays["codes"].data, arrays["tenths"].data


def prose_words(text: str) -> Iterator[re.Match[str]]:
    """Runs of letters of one script, outside links, cashtags and user names."""
    return _WORD.finditer(_NOT_PROSE.sub(" ", unicodedata.normalize("NFKC", text)))


def _listed(word: str) -> float | None:
    codes, tenths = _table()
    code = _code(word)
    at = bisect_left(codes, code)
    return tenths[at] / _TENTHS if at < len(codes) and codes[at] == code else None


def _unlisted(word: str) -> float:
    """The table has "overturned" but not "overturns": an English word's other forms are English."""
    if len(word) < _LEAST_UNKNOWN_LENGTH:
        return 0
    inflected = _INFLECTED.fullmatch(word)
    forms = [inflected[1] + ending for ending in ("", "ed")] if inflected else []
    is_english = any((_listed(form) or 0) > 0 for form in forms)
    return -_UNKNOWN_LEANING if is_english else _UNKNOWN_LEANING


def _latin_evidence(word: str) -> float:
    if len(word) == 1:
        return 0
    if (leaning := _listed(word)) is None:
        leaning = _unlisted(word)
    if leaning > 0:
        leaning *= _ENGLISH_WEIGHT
    return leaning if word.islower() else leaning * _CAPITALISED_WEIGHT


def _other_script_evidence(letters: str) -> float:
    is_wide = unicodedata.east_asian_width(letters[0]) == "W"
    return -_MOST_LEANING * (len(letters) / _WIDE_LETTERS_A_WORD if is_wide else 1)


class _Evidence(dict[str, float]):
    """Remembers what each stretch between spaces says for English (above 0) or against it."""

    def __missing__(self, stretch: str) -> float:
        evidence = sum(
            _latin_evidence(word[0]) if word["latin"] else _other_script_evidence(word[0])
            for word in prose_words(stretch)
        )
        if len(self) >= _MOST_CACHED_WORDS:
            self.clear()
        if len(stretch) <= _LONGEST_CACHED_WORD:
            self[stretch] = evidence
        return evidence


_evidence = _Evidence()


def _holds_something(text: str) -> bool:
    has_word = any(len(word[0]) > 1 for word in prose_words(text))
    return has_word or bool(_ARROW.search(text) or _TICKER_MOVE.search(text))


def is_readable(text: str) -> bool:
    """Whether the text says something, and says it in English."""
    if len(text) <= _LONGEST_MARKER and _MISSING.fullmatch(text):
        return False
    evidence = sum(map(_evidence.__getitem__, text.split()))
    return evidence > 0 or (evidence >= _FOREIGN_BELOW and _holds_something(text))


def readable(texts: Sequence[str]) -> Bools:
    return np.fromiter(map(is_readable, texts), dtype=bool, count=len(texts))
