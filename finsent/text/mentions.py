"""Where a text names a company."""

import re

from finsent.text.tokens import Span

_CASHTAG = re.compile(r"\$([A-Za-z]{1,6}(?:[._][A-Za-z]{1,2})?)")
_NAME = re.compile(r"\$?\w(?:.*[\w.!+)])?", re.DOTALL)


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


def trimmed(text: str, span: Span) -> Span | None:
    """Without the punctuation around a name. None if nothing else is there."""
    name = _NAME.search(text, *span)
    return name.span() if name and any(map(str.isalpha, name[0])) else None


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def ticker(name: str) -> str:
    """A cashtag's ticker. Any other name has none."""
    match = _CASHTAG.fullmatch(name)
    return match[1].upper() if match else ""
