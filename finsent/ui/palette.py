"""Each label's colour, pattern and sign. Labels never differ by colour alone."""

from itertools import cycle
from typing import NamedTuple

from finsent.tasks.labels import Labels
from finsent.tasks.sentiment import NEGATIVE, NEUTRAL, POSITIVE


class Style(NamedTuple):
    colour: str
    pattern: str
    shown: str


SENTIMENT = {
    NEGATIVE: Style("#D55E00", "/", f"▼ {NEGATIVE}"),
    NEUTRAL: Style("#8A8F98", "", f"● {NEUTRAL}"),
    POSITIVE: Style("#1F83C3", ".", f"▲ {POSITIVE}"),
}
COLOURS = {label: style.colour for label, style in SENTIMENT.items()}
SIGNED = {label: style.shown for label, style in SENTIMENT.items()}
SIGNS = {label: shown[0] for label, shown in SIGNED.items()}
# From Okabe and Ito's and Paul Tol's colour-blind-safe sets.
SERIES = ("#009E73", "#E69F00", "#CC79A7", "#7F6FD0", "#56B4E9", "#999933", "#AA4499", "#A6761D")
# Seven against eight colours, so that no two of a dataset's labels share both.
_PATTERNS = ("", "\\", "x", "-", "|", "+", ".")
UNLABELLED = "#c9c2a3"


def of(labels: Labels) -> dict[str, Style]:
    """A sentiment label looks the same in every set; any other is styled by its place."""
    looks = zip(labels, cycle(SERIES), cycle(_PATTERNS))
    return {
        label: SENTIMENT.get(label) or Style(colour, pattern, label)
        for label, colour, pattern in looks
    }
