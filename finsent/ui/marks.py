"""Labels, probabilities and texts as small pieces of HTML. Every text and label is escaped here."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

import numpy as np

from finsent.arrays import Floats
from finsent.tasks import sentiment
from finsent.tasks.labels import Labels
from finsent.tasks.sentiment import NEGATIVE, POSITIVE
from finsent.text import figures
from finsent.text.tokens import Span
from finsent.ui import palette
from finsent.ui.palette import COLOURS

_UNDERLINED_SHARE = 0.25
_FULL_SHADE = 0.4  # Any darker, and the text is hard to read.
_MOST_BARS = 4


@lru_cache(maxsize=256)  # A long list asks for it in every cell.
def _colour(label: str, labels: Labels = sentiment.LABELS) -> str:
    return f"--colour:{palette.of(labels)[label].colour}"


def badge(label: str, labels: Labels = sentiment.LABELS, after: str = "") -> str:
    shown = escape(f"{palette.of(labels)[label].shown} {after}".strip())
    return f'<span class="fs-label" style="{_colour(label, labels)}">{shown}</span>'


def changed(was: str, now: str, labels: Labels = sentiment.LABELS) -> str:
    """The label that it `was`, struck out, before the HTML of what it is `now`."""
    return f'<span class="fs-changed"><s>{escape(palette.of(labels)[was].shown)}</s> → {now}</span>'


def vote(label: object, usual: object, labels: Labels) -> str:
    """One model's label at its smallest. It stands out where it is not the `usual` one."""
    if not isinstance(label, str):
        return ""
    kind = "fs-vote" if label == usual else "fs-vote differs"
    shown = palette.SIGNS.get(label) or ("=" if label == usual else label)
    about = f'class="{kind}" title="{escape(label)}" style="{_colour(label, labels)}"'
    return f"<span {about}>{escape(shown)}</span>"


def tinted(text: str, colour: str, share: float, attributes: str = "") -> str:
    style = f"--colour:{colour};--share:{share * _FULL_SHADE:.0%}"
    return f'<span style="{style}" {attributes}>{escape(text)}</span>'


def shade(
    text: str,
    leaning: float,
    full: float,
    attributes: str = "",
    colours: tuple[str, str] = (COLOURS[POSITIVE], COLOURS[NEGATIVE]),
) -> str:
    """A leaning above zero gets the first colour and a solid line; one below, a dotted line."""
    side, colour = (POSITIVE, colours[0]) if leaning > 0 else (NEGATIVE, colours[1])
    share = min(abs(leaning) / full, 1)
    line = side if share > _UNDERLINED_SHARE else ""
    about = f'class="{line}" title="{figures.signed(leaning)}" {attributes}'
    return tinted(text, colour, share, about)


def _bar(label: str, labels: Labels, share: float, pinned: float | None) -> str:
    ghost = moved = ""
    if pinned is not None:
        points = round(share * 100) - round(pinned * 100)
        ghost = f'<u style="width:{pinned:.1%}" title="pinned: {pinned:.0%}"></u>'
        moved = f"<b>{figures.signed(points, 0) if points else ''}</b>"
    name = f'<span title="{escape(label)}">{escape(label)}</span>'
    track = f'<span><i style="{_colour(label, labels)};width:{share:.1%}"></i>{ghost}</span>'
    return f'<div class="fs-bar">{name}{track}<span>{share:.0%}</span>{moved}</div>'


def bars(shares: Floats, labels: Labels = sentiment.LABELS, pinned: Floats | None = None) -> str:
    """Of many labels, the likeliest few, now or when `pinned`, which is drawn as an outline."""
    highest = shares if pinned is None else np.maximum(shares, pinned)
    return "".join(
        _bar(labels[at], labels, shares[at], None if pinned is None else pinned[at])
        for at in sorted(np.argsort(-highest)[:_MOST_BARS])
    )


def divided_bar(shares: Floats, labels: Labels) -> str:
    parts = (
        f'<i title="{escape(label)} {share:.0%}" style="{_colour(label, labels)};flex:{share:.3f}">'
        "</i>"
        for label, share in zip(labels, shares, strict=True)
    )
    return f'<span class="fs-divided">{"".join(parts)}</span>'


def with_companies(text: str, verdicts: Iterable[tuple[Span, str]]) -> str:
    """The text, with each company in its label's colour and with its sign."""
    parts, done = [], 0
    for (start, end), label in sorted(verdicts):
        if start >= done:
            about = f'title="{label}" data-sign="{palette.SIGNS[label]}" style="{_colour(label)}"'
            name = f'<mark class="fs-company" {about}>{escape(text[start:end])}</mark>'
            parts.append(escape(text[done:start]) + name)
            done = end
    return "".join(parts) + escape(text[done:])


def with_changes(runs: Iterable[tuple[str, bool]], tag: str) -> str:
    """Runs of words, of which the changed ones go inside `tag`."""
    return " ".join(
        f"<{tag}>{escape(words)}</{tag}>" if has_changed else escape(words)
        for words, has_changed in runs
    )
