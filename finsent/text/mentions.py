"""Where a text names a company."""

import re

from finsent.text.tokens import Span

_NAME = re.compile(r"\$?\w(?:.*[\w.!+)])?", re.DOTALL)
_LONGEST_PREFIX = 3
_WORD = re.compile(r"\s*\S+")
_POSSESSIVE = re.compile(r"\b(\w+)['\u2019]s\b")
_FORMS = frozenset("ag co com corp group inc llc lp ltd nv plc sa".split())
# A stretch that ends so is a market, whatever begins it: "Brent crude", "Hong Kong stocks".
_MARKET = re.compile(r"\s(?:index|indices|futures|crude|e-minis|stocks|bluechips|yields?)\W*$")
# Companies whose name is itself a possessive.
_POSSESSIVE_NAMES = frozenset(
    "applebee arby barron bj cabela carter casey chico chili claire denny dick dillard "
    "domino kohl kirkland lloyd lowe macy mcdonald moody ollie poor portillo reddy "
    "sainsbury sam sotheby christie wendy victoria".split()
)


def every_mention(text: str, name: str) -> list[Span]:
    """Where the name stands on its own. Failing that, where it stands inside a longer word."""
    if not name:
        return []
    anywhere = [match.span() for match in re.finditer(re.escape(name), text)]
    apart = [
        (start, end)
        for start, end in anywhere
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum()
    ]
    return apart or anywhere


def first_mention(text: str, name: str) -> Span | None:
    return next(iter(every_mention(text, name)), None)


def _trimmed(text: str, span: Span) -> Span | None:
    """Without the punctuation around a name, or the plain words after a capitalised one."""
    name = _NAME.search(text, *span)
    if not name or not any(map(str.isalpha, name[0])):
        return None
    words = _WORD.findall(name[0])
    while words[0][0].isupper() and words[-1].islower() and words[-1].strip(" .") not in _FORMS:
        words.pop()
    return name.start(), name.start() + len("".join(words))


def names_in(text: str, span: Span) -> list[Span]:
    """The names in a stretch that a network marked, which saw neither capitals nor possessives.

    "Berkshire's Gen Re" holds two, and the stretch "Macy" is the name "Macy's".
    """
    (start, end), parts = span, []
    if _MARKET.search(text, start, end):
        return []
    # Digits split a word into tokens, but "L3Harris" is one name.
    while start > max(span[0] - _LONGEST_PREFIX, 0) and text[start - 1 : start + 1].isalnum():
        start -= 1
    for possessive in _POSSESSIVE.finditer(text, start, end + len("'s ")):
        if possessive.start() >= end:
            break
        if possessive[1].lower() in _POSSESSIVE_NAMES:
            end = max(end, possessive.end())
        else:
            parts.append((start, possessive.end(1)))
            start = possessive.end()
    if not parts or not text[start:end].islower():
        parts.append((start, end))
    return [name for part in parts if (name := _trimmed(text, part))]


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
