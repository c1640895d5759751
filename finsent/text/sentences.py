"""Splits an article or a transcript into sentences."""

import re
from collections.abc import Sequence

_ABBREVIATIONS = (
    "inc corp co ltd plc mr mrs ms dr prof st vs no jr sr approx est rs u.s u.k u.n e.g i.e a.m "
    "p.m s.a n.v j.p jan feb mar apr jun jul aug sep sept oct nov dec"
)
_SENTENCE_END = re.compile(r"(?:[a-z]{3}|[%\d])[.!?][\"”]? +[\"“]?[A-Z]")
_LONGEST_POST = 280
_CLOSED = re.compile(r"[.!?:][\"”)]?$")


def _continues(previous: str, line: str) -> bool:
    return not _CLOSED.search(previous) and len(previous) > 40 and line[:1].islower()


def is_article(lines: Sequence[str]) -> bool:
    """Whether the lines are running prose, and not a list of headlines."""
    lines = lines[:200]
    if len(lines) == 1 and len(lines[0]) <= _LONGEST_POST:
        return False
    inner = sum(len(_SENTENCE_END.findall(line)) for line in lines)
    wrapped = sum(map(_continues, lines, lines[1:]))
    closed = sum(bool(_CLOSED.search(line)) for line in lines)
    return inner >= 2 and (min(inner, closed * 2) >= len(lines) or wrapped * 3 >= len(lines))


def sentences(lines: Sequence[str]) -> list[str]:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    splitter = PunktSentenceTokenizer(parameters)
    wrapped = sum(map(_continues, lines, lines[1:])) * 3 >= len(lines)
    paragraphs: list[list[str]] = []
    for line in lines:
        last = paragraphs[-1][-1] if paragraphs else ""
        if _continues(last, line) or (wrapped and len(last) > 40 and not _CLOSED.search(last)):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [sentence for parts in paragraphs for sentence in splitter.tokenize(" ".join(parts))]
