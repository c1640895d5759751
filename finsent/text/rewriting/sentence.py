"""A text as the edits see it: its statement's words, its names and its way with capitals."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from finsent.text import mentions
from finsent.text.tokens import Span

# "UPDATE 2-", "Exclusive: " and "$ACME - " come before the statement.
_OPENING = re.compile(r"(?:[A-Z][A-Z\d /&]{3,24}-(?=[A-Z])|[^:]{1,25}: |\$\S+ - )*")
# A link, a source or the next sentence comes after it.
_CLOSING = re.compile(
    r"\s*(?:https?://|\.\.\.|…|: |\s[-\u2013—|]|(?:\s[#$@][^\W\d]\S*)*\s*$)"
    r"|(?<=[a-z\d%)])(?<!\bInc|\bLtd)(?<!\bCorp)(?<!\b[SM]t|\bCo|\bvs|\bMr)[.!](?=\s|$)"
)
_WORD = re.compile(r"[$#@€£]?\w+(?:(?:[-'\u2019.,&/]|\.')\w+)*[%'\u2019]?|\S")
_VOWEL_SOUND = re.compile(r"[aeio8]|u(?!ni|s)|1[18](?!\d)", re.IGNORECASE)
_ARTICLE = re.compile(r"\b([Aa])n? $")
_LONGEST_SMALL_WORD = 3  # Title case leaves words up to this length small.
_TITLE_SHARE = 0.85


class Word(NamedTuple):
    # In lower case, with a plain apostrophe.
    plain: str
    span: Span
    is_name: bool


NO_WORD = Word("", (0, 0), is_name=False)


class Sentence:
    def __init__(self, text: str, companies: Sequence[str] = ()) -> None:
        self.text = text
        self.companies = {name: mentions.every_mention(text, name) for name in companies}
        opening = _OPENING.match(text)
        start = opening.end() if opening else 0
        closing = _CLOSING.search(text, start)
        matches = list(_WORD.finditer(text, start, closing.start() if closing else len(text)))
        long = [m[0] for m in matches if m[0].isalpha() and len(m[0]) > _LONGEST_SMALL_WORD]
        capitalised = sum(word[0].isupper() for word in long)
        self.is_title = len(long) > 1 and capitalised >= _TITLE_SHARE * len(long)
        self.words = [self._word(match, is_first=match is matches[0]) for match in matches]

    def _word(self, match: re.Match[str], *, is_first: bool) -> Word:
        spans = (span for spans in self.companies.values() for span in spans)
        is_company = any(mentions.overlap(match.span(), span) for span in spans)
        has_own_capital = match[0][0].isupper() and not self.is_title and not is_first
        plain = match[0].lower().replace("\u2019", "'")
        return Word(plain, match.span(), is_company or has_own_capital)

    def at(self, position: int) -> Word:
        return self.words[position] if 0 <= position < len(self.words) else NO_WORD

    def span(self, first: int, last: int) -> Span:
        return self.words[first].span[0], self.words[last].span[1]

    def written(self, span: Span) -> str:
        return self.text[slice(*span)]

    def rewording(self, first: int, last: int, words: str) -> dict[Span, str]:
        """A change for `replaced`, with capitals like those of the words that go."""
        old = self.written(self.words[first].span)
        if old.isupper():
            words = words.upper()
        elif old[0].isupper():
            words = " ".join(word.capitalize() for word in words.split())
        return {self.span(first, last): words}

    def replaced(self, changes: Mapping[Span, str]) -> str:
        """An "a" or "an" before a change is made to suit it."""
        result, done = "", 0
        for (start, end), new in sorted(changes.items()):
            article = r"\1n " if _VOWEL_SOUND.match(new) else r"\1 "
            result += _ARTICLE.sub(article, self.text[done:start]) + new
            done = end
        return result + self.text[done:]
