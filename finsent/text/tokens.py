"""Words to tokens, the same for every everyday model.

Case, URLs, quotes, spacing and the final full stop go, since they tell a text's source and not
its sentiment. Negations, signs and the outcome of comparing two amounts become plain words.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby

from finsent.text.comparisons import CUES, Amount, comparisons

CASHTAG = "$ticker"

_SPLIT_NUMBER = re.compile(r" (?<=\d )(?=[.,]\d)")
_LINK = re.compile(r"(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S*")
_TOKEN = re.compile(
    r"""(?P<cashtag>(?<![a-z])\$[a-z]{1,6}(?:[._][a-z]{1,2})?\b)
      | (?P<sign>(?:^|(?<=[(:=$€£])|(?<=\beur)|(?<=\busd))[-+](?=[$€£]?\.?\d))
      | (?P<period>\b(?:[qh][1-4]|[1-4]q)\b)
      | (?P<number>\d{1,18}(?:[.,]\d{1,18}){0,6}|(?<![\w.])\.\d{1,18})
      | (?P<initials>\b(?:[a-z]\.){2,})
      | (?P<word>[^\W\d_]+)
      | (?P<mark>[^\w\s"'`*\\\ufe0f\u200b-\u200f\ufffd])""",
    re.VERBOSE,
)
_REWRITES = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'s": "",
    "-lrb-": "(", "-rrb-": ")", "...": "…", "--": "-",
}  # fmt: skip
_REWRITE = re.compile("|".join(map(re.escape, _REWRITES)).replace("'s", r"'s\b"))
_PLAIN = str.maketrans(dict.fromkeys("\u2018\u2019“”", "'") | dict.fromkeys("\u2013—\u2212", "-"))
_SYMBOLS = dict.fromkeys("↑▲⬆📈🚀🔺", "up") | dict.fromkeys("↓▼⬇📉🔻", "down")
_TRAILING = frozenset(".,;:-|")
# Bounded, since `html.unescape` fails on a number of thousands of digits.
_ENTITY = re.compile(r"&(?:#[0-9]{1,8}(?![0-9])|#[xX][0-9a-fA-F]{1,8}|[a-zA-Z][a-zA-Z0-9]{1,31});?")
_ENTITY_OR_CHARACTER = re.compile(f"{_ENTITY.pattern}|.")
_UNBROKEN = re.compile(r"(?:\S| (?<=\d )(?=[.,]\d))+")
# Real words are shorter. Longer ones are links or encoded data, and would fill the cache.
LONGEST_CACHED = 24

Span = tuple[int, int]


def words(text: str) -> list[str]:
    """The text's words as the reader sees them; explanations shade these."""
    return _SPLIT_NUMBER.sub("", text).split()


def word_spans(text: str) -> list[Span]:
    """Where each of `words(text)` stands in the text."""
    return [match.span() for match in _UNBROKEN.finditer(text)]


def _plain(written: str) -> str:
    unescaped = _ENTITY.sub(lambda entity: html.unescape(entity[0]), written)
    return unicodedata.normalize("NFKC", unescaped).translate(_PLAIN).lower()


def _matches(word: str) -> Iterator[re.Match[str]]:
    unlinked = _LINK.sub("", _plain(word))
    return _TOKEN.finditer(_REWRITE.sub(lambda match: _REWRITES[match[0]], unlinked))


def _word_tokens(word: str) -> tuple[str, ...]:
    return tuple(map(_token, _matches(word)))


_short_word_tokens = lru_cache(maxsize=100_000)(_word_tokens)


def _token(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "cashtag":
            return CASHTAG
        case "sign":
            return "plus" if match[0] == "+" else "minus"
        case "number":
            return Amount.parse(match[0])
        case "initials":
            return match[0].replace(".", "")
        case _:
            return _SYMBOLS.get(match[0], match[0])


def tokens(text: str, origins: list[int] | None = None) -> list[str]:
    """The text's tokens. A list passed as `origins` receives each token's index in `words`."""
    groups = [
        _short_word_tokens(word) if len(word) <= LONGEST_CACHED else _word_tokens(word)
        for word in words(text)
    ]
    sequence = list(chain.from_iterable(groups))
    while sequence and sequence[-1] in _TRAILING:
        sequence.pop()
    if origins is not None:
        origins[:] = [index for index, group in enumerate(groups) for _ in group][: len(sequence)]
    if not CUES.isdisjoint(sequence):
        for position, outcome in reversed(comparisons(sequence)):
            sequence.insert(position, outcome)
            if origins is not None:
                origins.insert(position, origins[position])
    return sequence


def _spans_in_word(written: str) -> list[Span]:
    """Where each token of one word stands in it. One that was rewritten has no width."""
    units = [unit for unit in _ENTITY_OR_CHARACTER.finditer(written) if unit[0] != " "]
    forms = [_plain(unit[0]) for unit in units]
    unit_of_character = [unit for unit, form in zip(units, forms, strict=True) for _ in form]
    plain, cursor, end, spans = "".join(forms), 0, 0, []
    for match in _matches(written.replace(" ", "")):
        at = plain.find(match[0], cursor, cursor + len(match[0]) + LONGEST_CACHED)
        start = end
        if at >= 0:
            cursor = at + len(match[0])
            start, end = unit_of_character[at].start(), unit_of_character[cursor - 1].end()
        spans.append((start, end))
    return spans


def located_tokens(text: str) -> tuple[list[str], list[Span]]:
    """The text's tokens, and the characters that each was read from."""
    origins: list[int] = []
    sequence, places = tokens(text, origins), word_spans(text)
    spans: list[Span] = []
    for word, group in groupby(origins):
        (start, end), count = places[word], len(list(group))
        written = text[start:end]
        if count == 1 and written.isalpha():
            spans.append((start, end))
            continue
        inner = _spans_in_word(written)
        outcomes = [(0, 0)] * (count - len(inner))
        spans += [(start + first, start + last) for first, last in [*outcomes, *inner][:count]]
    return sequence, spans
