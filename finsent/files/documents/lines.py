"""A document's lines, and what their shape says about them."""

import re
from typing import Literal, NamedTuple

# What the format itself says of a line. Plain text and PDF say nothing.
Style = Literal["", "heading", "item", "table"]


class Line(NamedTuple):
    text: str
    # Whether an empty line or a gap sets it apart from the line before.
    is_apart: bool = True
    style: Style = ""


BULLET = re.compile(r"(?:[•◦▪■●‣·\uf0b7\uf0a7]\s*|[-*\u2013—]\s+|\(\d{1,2}\)\s*|\d{1,2}[.)]\s+)")
_CLOSED = re.compile(r"[.!?…][\"”'\u2019)\]]{0,2}$")
_PAGE_NUMBER = re.compile(
    r"[-\u2013\s]*(?:page\s+)?\d{1,4}(?:\s*(?:of|/)\s*\d+)?[-\u2013\s]*", re.I
)
_FIGURE = re.compile(r"[-+(\u2212$€£]*\d[\d.,]*[%)x]*|[$€£%—\u2013|]|[nN][/.]?[aAmM]")
_COLUMN_GAP = re.compile(r"\t| {3}|\.{4}|\|")
_SMALL_WORD_LENGTH = 3
_SMALL_WORDS = frozenset(("with", "from", "about", "into", "versus"))


def from_text(text: str) -> list[Line]:
    lines, is_apart = [], True
    for line in text.splitlines():
        if stripped := line.strip():
            lines.append(Line(stripped, is_apart))
        is_apart = not stripped
    return lines


def is_closed(text: str) -> bool:
    return bool(_CLOSED.search(text[-3:]))


def is_page_number(text: str) -> bool:
    return len(text) < len("-- page 1000 of 1000 --") and bool(_PAGE_NUMBER.fullmatch(text))


def is_table_row(text: str) -> bool:
    """Figures in columns: set apart by gaps, or side by side with no word between them."""
    cells = text.split()
    if len(cells) < 2 or is_closed(text):
        return False
    are_figures = [bool(_FIGURE.fullmatch(cell)) and cell[-1] != "," for cell in cells[-2:]]
    return are_figures[1] and (are_figures[0] or bool(_COLUMN_GAP.search(text)))


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if word[0].isalpha()]
    small = [word for word in words if word[0].islower()]
    is_minor = all(len(word) <= _SMALL_WORD_LENGTH or word in _SMALL_WORDS for word in small)
    return bool(words) and is_minor and len(small) * 2 < len(words)
