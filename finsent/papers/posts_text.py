"""The posts paper's three preprocessings."""

import re

from finsent.text import stop_words

PLACEHOLDERS = ("URL", "ID", "TICKER", "NUM")
_EMOJI = "[\U0001f300-\U0001faff\u2600-\u27bf]"
_PART = re.compile(
    r"(?P<URL>https?://\S+|www\.\S+)|(?P<ID>@\w+)|(?P<TICKER>\$[A-Za-z][A-Za-z_]*(?:\.[A-Za-z])?)"
    rf"|(?P<NUM>\d+(?:[.,]\d+)*)|#\w+|[^\W\d_]+(?:['&][^\W\d_]+)*|{_EMOJI}"
)
_PUNCTUATION = re.compile(rf"(?!{_EMOJI})[^\w\s]")


def coarse(post: str) -> list[str]:
    return _PUNCTUATION.sub("", post).split()


def fine(post: str) -> list[str]:
    parts = [match.lastgroup or match[0].lower() for match in _PART.finditer(post)]
    return [part for part in parts if part not in stop_words.for_posts()]


def opinion(post: str) -> list[str]:
    return [part for part in fine(post) if part not in PLACEHOLDERS]


PREPROCESSINGS = {"coarse": coarse, "fine": fine, "opinion": opinion}
