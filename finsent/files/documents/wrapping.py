"""Joins lines that were broken only to fit a page."""

import re
from collections.abc import Sequence
from functools import cached_property

from finsent.files.documents.lines import (
    BULLET,
    Line,
    is_closed,
    is_page_number,
    is_table_row,
    is_title_case,
)

# Columns of text are no narrower and no wider than so many characters.
_NARROWEST, _WIDEST = 30, 160
# The share of the width that a line and the next word fill before a break. Letters vary in width.
_FULL = 0.8
# A line's width is judged by so many on either side, since it changes down a page.
_NEIGHBOURS = 3
# The share of lines that break in mid-sentence, for a text to count as wrapped.
_BROKEN_SHARE = 0.25
_SUFFIX = re.compile(r"(?:\w?ing|\w?[ts]ion|ment|\w?ity|\w?[ae]nce|\w?ed|ly|ness|\w?ive)s?")
_INITIAL = re.compile(r"\.[A-Z]\.$")
_HYPHENATED = re.compile(r"[^\W\d_]-$")


def _is_full(lines: Sequence[Line], at: int) -> bool:
    """Whether the first word of the line at `at` would not have fitted on the line before."""
    near = lines[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
    width = max(len(line.text) for line in near)
    needed = len(lines[at - 1].text) + 1 + len(lines[at].text.split(None, 1)[0])
    return _NARROWEST <= width <= _WIDEST and needed > _FULL * width


def is_wrapped(lines: Sequence[Line]) -> bool:
    broken = sum(
        not is_closed(lines[at - 1].text) and lines[at].text[0].islower() and _is_full(lines, at)
        for at in range(1, len(lines))
    )
    # A list of headlines in small letters also seems to run on, but it has no sentences.
    has_sentences = any(line.text[0].isupper() for line in lines) and any(
        is_closed(line.text) for line in lines
    )
    return has_sentences and broken >= max(_BROKEN_SHARE * len(lines), 2)


class Joiner:
    def __init__(self, document: Sequence[Line], *, is_wrapped: bool) -> None:
        self._document, self._is_wrapped = document, is_wrapped

    @cached_property
    def _words(self) -> set[str]:
        texts = (line.text.lower() for line in self._document)
        return {word for text in texts for word in re.findall(r"\w+(?:-\w+)*", text)}

    @cached_property
    def _breaks_words(self) -> bool:
        """Typesetters break words anywhere. Editors break them only at a hyphen of their own."""
        text = "\n".join(line.text.lower() for line in self._document)
        joined = [start + end for start, end in re.findall(r"\b(\w+)-\n(\w+)", text)]
        return sum(word in self._words for word in joined) * 2 > len(joined)

    def paragraphs(self, lines: Sequence[Line]) -> list[Line]:
        lines = [line for line in lines if not (line.is_apart and is_page_number(line.text))]
        groups: list[list[Line]] = []
        for at, line in enumerate(lines):
            if at and self._continues(lines, at, groups[-1]):
                groups[-1].append(line)
            else:
                groups.append([line])
        return [group[0]._replace(text=self._joined(group)) for group in groups]

    def _continues(self, lines: Sequence[Line], at: int, group: list[Line]) -> bool:
        before, line = lines[at - 1], lines[at]
        if line.style or before.style in ("heading", "table"):
            return False
        is_open, is_bullet = not is_closed(before.text), bool(BULLET.match(line.text))
        if line.text.split(None, 1)[0].islower() and line.text[0].isalpha():
            # Even across a gap, which may be the end of a page or a column.
            is_cut = is_open or bool(_INITIAL.search(before.text[-3:]))
            return not line.is_apart or (is_cut and not is_title_case(before.text))
        if not self._is_wrapped or not _is_full(lines, at):
            return False
        if line.is_apart:
            # A paragraph that stops in mid-sentence goes on. A heading or an item does not.
            is_paragraph = len(group) > 2 and not BULLET.match(group[0].text)
            return is_paragraph and before.text[-1].islower() and not is_bullet
        if is_bullet and (not is_open or not line.text[0].isdigit()):
            return False
        is_last = at + 1 == len(lines) or not _is_full(lines, at + 1)
        if is_table_row(line.text) and (is_last or is_table_row(before.text)):
            return False
        is_heading = is_last and is_title_case(line.text) and not is_closed(line.text)
        return is_open or not is_heading

    def _joined(self, lines: list[Line]) -> str:
        parts = [lines[0].text]
        for line in lines[1:]:
            if not _HYPHENATED.search(parts[-1][-2:]):
                parts.append(" ")
            elif self._is_one_word(parts[-1].split()[-1][:-1], line.text.split()[0]):
                parts[-1] = parts[-1][:-1]
            parts.append(line.text)
        return "".join(parts)

    def _is_one_word(self, start: str, end: str) -> bool:
        """Whether a hyphen only breaks a word, as the rest of the document suggests."""
        if "-" in start + end or not end[0].islower():
            return False
        start, end = start.lower(), re.split(r"\W", end.lower())[0]
        if start + end in self._words or _SUFFIX.fullmatch(end):
            return True
        return self._breaks_words and f"{start}-{end}" not in self._words
