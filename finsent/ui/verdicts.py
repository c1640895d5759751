"""One text, with every model's verdict and the words behind it."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from finsent.arrays import Floats
from finsent.inference.prediction import overall, probabilities_of
from finsent.models import versions
from finsent.models.base import MAX_EXPLAINED_WORDS, has_opinion
from finsent.tasks.sentiment import LABELS, NEGATIVE, POSITIVE
from finsent.text.tokens import words
from finsent.ui.palette import COLOURS, SIGNED

_CERTAINTY = {
    "confident": "{:.0%} sure",
    "uncertain": "<b>Uncertain</b>: {:.0%}, or the models are split",
}
_NOTHING = "No verdict: the models know nothing in this text."


def badge(label: str) -> str:
    return f'<span class="fs-label" style="--colour:{COLOURS[label]}">{SIGNED[label]}</span>'


def shaded(parts: Sequence[str], leanings: Floats, full: float) -> str:
    """Text that is the bluer the more it leans positive, and the redder the more negative."""
    spans = []
    for part, leaning in zip(parts, leanings, strict=True):
        label, share = POSITIVE if leaning > 0 else NEGATIVE, min(abs(leaning) / full, 1)
        spans.append(
            f'<span class="{label if share > 0.25 else ""}" title="{leaning:+.2f}" '
            f'style="--colour:{COLOURS[label]};--share:{share * 45:.0f}%">{escape(part)}</span>'
        )
    return f'<p class="fs-shaded">{" ".join(spans)}</p>'


@lru_cache(maxsize=256)
def _explained(version: str, text: str) -> str:
    parts = words(text)
    if len(parts) > MAX_EXPLAINED_WORDS:
        return '<p class="fs-note">Too long to shade. Split it into sentences.</p>'
    effects = versions.load(version).attributions(text)
    leanings = effects[:, 2] - effects[:, 0]
    return shaded(parts, leanings, max(float(np.abs(leanings).max()), 1.5))


def _card(name: str, row: pd.DataFrame, shading: str) -> str:
    shares = probabilities_of(row, name)
    bars = "".join(
        f'<div class="fs-bar"><span>{label}</span><span><i style="--colour:{COLOURS[label]};'
        f'width:{share:.1%}"></i></span><span>{share:.0%}</span></div>'
        for label, share in zip(LABELS, shares[0], strict=True)
    )
    label = badge(row[f"{name}_label"].item()) if has_opinion(shares)[0] else "no verdict"
    header = f"<header><b>{name}</b>{label}</header>"
    return f'<div class="fs-card" data-model="{name}">{header}{bars}{shading}</div>'


def _lead(row: pd.DataFrame, names: Sequence[str]) -> str:
    lead = overall(row, names).iloc[0]
    if lead["certainty"] == "unreadable":
        return f"<b>{_NOTHING}</b>"
    parts = [badge(lead["verdict"]), _CERTAINTY[lead["certainty"]].format(lead["confidence"])]
    if "score" in row:
        found = row.iloc[0]
        parts.append(f"Score <b>{found['score']:+.2f}</b>")
        sure = f" ({found['aspect_confidence']:.0%})" * (found["aspect"] != "unsure")
        parts.append(f"Aspect <b>{escape(found['aspect'])}</b>{sure}")
    return "".join(f"<span>{part}</span>" for part in parts)


def show(row: pd.DataFrame, names: Sequence[str]) -> None:
    """`row` is one row of predictions. Verdicts appear first, as shading takes a pass a word."""
    text, active, place = row["text"].item(), versions.active(), st.empty()
    top = f'<div class="fs-text">{escape(text)}</div><div class="fs-lead">{_lead(row, names)}</div>'
    notes = {name: versions.load(name).remark(text) for name in names}

    def draw(shadings: dict[str, str]) -> None:
        extra = {n: f'<p class="fs-note">{escape(note)}</p>' for n, note in notes.items() if note}
        cards = "".join(_card(n, row, shadings.get(n, "") + extra.get(n, "")) for n in names)
        place.html(f'{top}<div class="fs-cards">{cards}</div>')

    draw({})
    draw({name: _explained(active[name], text) for name in names})
    st.caption("Solid blue words push a model towards positive, dotted orange towards negative.")
