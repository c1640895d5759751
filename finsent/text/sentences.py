"""Splits a paragraph into sentences: sentencex, mended where financial prose misleads it."""

import re
from collections.abc import Iterator
from itertools import pairwise

# sentencex never splits within quotes, and press releases quote whole paragraphs.
_UNQUOTED = str.maketrans('"“”', "   ")
_GAP = re.compile(r"\s+")
_LOWER_WORD = re.compile(r"[a-z]+\b")
_ABBREVIATION_END = re.compile(r"\b(?:approx|est|avg|Ft|Mt|Intl|Item \d+[A-C]?)\.\s*$")
_TIME_END, _ZONE = re.compile(r"\b[ap]\.m\.\s*$"), re.compile(r"[A-Z]{1,3}T\b|UTC|Eastern|Pacific")
# "in the U.S. Prices fell" holds an end, and "in the U.S. Senate today" does not.
_COUNTRY_END = re.compile(
    r"\b(?:in|across|outside|throughout|within) the (?:U\.S|U\.K|E\.U)\. "
    r"(?!(?:Senate|House|Congress|Treasury|Army|Navy|Government|Midwest|Gulf|Dollar|Virgin"
    r"|(?:North|South|East|West)\w*)\b)(?=[A-Z][a-z]+ (?!of |and )[a-z])"
)
_CONTEXT = 20


def split(paragraph: str) -> list[str]:
    starts = {start for start in _starts(paragraph) if not _runs_on(paragraph, start)}
    starts |= {match.end() for match in _COUNTRY_END.finditer(paragraph)}
    cuts = sorted({0, len(paragraph), *starts})
    return [part for start, end in pairwise(cuts) if (part := paragraph[start:end].strip())]


def _starts(paragraph: str) -> Iterator[int]:
    import sentencex

    unquoted, end = paragraph.translate(_UNQUOTED), 0
    for sentence in filter(None, map(str.strip, sentencex.segment("en", unquoted))):
        start = unquoted.find(sentence, end)
        # A closing quote stays before the gap between two sentences, and an opening one after it.
        if end and (gap := _GAP.search(paragraph, end, max(start, end))):
            yield gap.end()
        end = max(start, end) + len(sentence)


def _runs_on(paragraph: str, start: int) -> bool:
    before = paragraph[max(start - _CONTEXT, 0) : start]
    if _TIME_END.search(before) and _ZONE.match(paragraph, start):
        return True
    is_lower = _LOWER_WORD.match(paragraph, start) and not paragraph[0].islower()
    return bool(is_lower or _ABBREVIATION_END.search(before))
