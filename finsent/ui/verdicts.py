"""One text, with every model's verdict and the words behind it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from finsent.arrays import Floats
from finsent.inference.prediction import NO_VERDICT, overall, probabilities_of
from finsent.models import versions
from finsent.models.base import MAX_EXPLAINED_WORDS
from finsent.models.score_aspect import UNSURE
from finsent.store.datasets import CORRECTIONS
from finsent.tasks import sentiment
from finsent.tasks.sentiment import NEGATIVE, POSITIVE
from finsent.text.tokens import words
from finsent.ui import corrections
from finsent.ui.palette import COLOURS, SIGNED

_CERTAINTY = {
    "confident": "{:.0%} sure",
    "uncertain": "<b>Uncertain</b>: {:.0%}, or the models are split",
}
_NOTHING = "No verdict: this text is not English, or holds nothing that the models can read."
# The strongest word gets the full shade only if it moves the logits by this much.
_LEAST_FULL_LEANING = 1.5
_UNDERLINED_SHARE = 0.25
_FULL_SHADE = 0.4  # Any darker, and the text is hard to read.


def badge(label: str) -> str:
    return f'<span class="fs-label" style="--colour:{COLOURS[label]}">{SIGNED[label]}</span>'


def shade(text: str, leaning: float, full: float, attributes: str = "") -> str:
    """The bluer the more it leans positive, and the redder the more negative."""
    label, share = POSITIVE if leaning > 0 else NEGATIVE, min(abs(leaning) / full, 1)
    underlined = label if share > _UNDERLINED_SHARE else ""
    style = f"--colour:{COLOURS[label]};--share:{share * _FULL_SHADE:.0%}"
    about = f'class="{underlined}" title="{leaning:+z.2f}" style="{style}" {attributes}'
    return f"<span {about}>{escape(text)}</span>"


def explanation(text: str, labels: Sequence[str], attributions: Callable[[], Floats]) -> str:
    """The text's words, shaded by how far each pushes towards positive or negative."""
    parts = words(text)
    if len(parts) > MAX_EXPLAINED_WORDS:
        return '<p class="fs-note">Too long to shade. Split it into sentences.</p>'
    leanings = sentiment.tone(attributions()[:, [labels.index(label) for label in COLOURS]])
    full = max(float(np.abs(leanings).max()), _LEAST_FULL_LEANING)
    shades = (shade(word, leaning, full) for word, leaning in zip(parts, leanings, strict=True))
    return f'<p class="fs-shaded">{" ".join(shades)}</p>'


@lru_cache(maxsize=256)
def _explained(version: str, text: str) -> str:
    model = versions.load(version)
    return explanation(text, model.labels, lambda: model.attributions(text))


def bars(shares: Floats) -> str:
    return "".join(
        f'<div class="fs-bar"><span>{label}</span><span><i style="--colour:{COLOURS[label]};'
        f'width:{share:.1%}"></i></span><span>{share:.0%}</span></div>'
        for label, share in zip(sentiment.LABELS, shares, strict=True)
    )


def by_person(stored: pd.Series) -> str:
    """Marks a label as a person's, and says where it is kept if that is not among corrections."""
    place = "" if stored["dataset"] == CORRECTIONS else f" in {escape(stored['dataset'])}"
    verb = "Labelled" if place else "Corrected"
    return f'<b class="fs-person">{verb} by {escape(stored["annotator"])}{place}</b>'


def _card(name: str, row: pd.DataFrame, shading: str) -> str:
    label = row[f"{name}_label"].item()
    shown, body = NO_VERDICT, ""
    if pd.notna(label):
        shown, body = badge(label), bars(probabilities_of(row, name)[0]) + shading
    header = f"<header><b>{name}</b>{shown}</header>"
    return f'<div class="fs-card" data-model="{name}">{header}{body}</div>'


def _lead(row: pd.Series, lead: pd.Series, stored: pd.Series | None) -> str:
    has_verdict = lead["certainty"] != NO_VERDICT
    if stored is not None:
        parts = [badge(stored["label"]), by_person(stored)]
        if has_verdict:
            parts.append(f"The models say {SIGNED[lead['verdict']]}")
    elif has_verdict:
        parts = [badge(lead["verdict"]), _CERTAINTY[lead["certainty"]].format(lead["confidence"])]
    else:
        parts = [f"<b>{_NOTHING}</b>"]
    if pd.notna(row.get("score")):
        sure = "" if row["aspect"] == UNSURE else f" ({row['aspect_confidence']:.0%})"
        parts.append(f"Score <b>{row['score']:+z.2f}</b>")
        parts.append(f"Aspect <b>{escape(row['aspect'])}</b>{sure}")
    return "".join(f"<span>{part}</span>" for part in parts)


def show(
    row: pd.DataFrame, names: Sequence[str], labelled: pd.DataFrame, marked_text: str | None = None
) -> str | None:
    """`row` is one row of predictions, and `labelled` holds people's labels for its text.

    Verdicts appear first, as shading takes a pass a word. Returns the models' overall verdict.
    """
    text, active, place = row["text"].item(), versions.active(), st.empty()
    lead = overall(row, names).iloc[0]
    top = f'<div class="fs-text">{marked_text or escape(text)}</div>'
    top += (
        f'<div class="fs-lead">{_lead(row.iloc[0], lead, corrections.stored_label(labelled))}</div>'
    )
    answering = [name for name in names if pd.notna(row[f"{name}_label"].item())]
    remarks = {name: versions.load(name).remark(text) for name in answering}
    notes = {
        name: f'<p class="fs-note">{escape(said)}</p>' for name, said in remarks.items() if said
    }

    def draw(shadings: dict[str, str]) -> None:
        cards = "".join(_card(n, row, shadings.get(n, "") + notes.get(n, "")) for n in names)
        place.html(f'{top}<div class="fs-cards">{cards}</div>')

    # Once a text has been shaded, drawing it bare again would move the buttons below it.
    if st.session_state.get("shaded") != text:
        draw({})
    draw({name: _explained(active[name], text) for name in answering})
    st.session_state["shaded"] = text
    st.caption("Solid blue words push a model towards positive, dotted orange towards negative.")
    return lead["verdict"] if pd.notna(lead["verdict"]) else None
