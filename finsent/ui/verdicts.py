"""One text, with every model's verdict and the words behind it."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import Literal

import numpy as np
import pandas as pd
import streamlit as st

from finsent.arrays import Floats
from finsent.inference import dataset_models
from finsent.inference.prediction import NO_VERDICT, SURE, overall
from finsent.models.base import MAX_EXPLAINED_WORDS
from finsent.models.score_aspect import UNSURE
from finsent.store.datasets import CORRECTIONS
from finsent.tasks.labels import Labels, most_likely
from finsent.tasks.sentiment import NEGATIVE, NEUTRAL, POSITIVE
from finsent.text import figures
from finsent.text.tokens import words
from finsent.ui import corrections, lineups, marks, palette
from finsent.ui.lineups import Lineup

# Each model's probabilities for one text: NaN where it gives no verdict.
Answers = Mapping[str, Floats]
Layout = Literal["cards", "rows"]

_NOTHING = "No verdict: this text is not English, or holds nothing that the models can read."
_OUTLINES = "Outlines are the pinned text's."
_SCORE = "The strength of the news, from -1 to 1"
# The strongest word gets the full shade only if it moves the logits by this much.
_LEAST_FULL_LEANING = 1.5


def _has_poles(labels: Labels) -> bool:
    return POSITIVE in labels and NEGATIVE in labels


def explanation(text: str, labels: Labels, attributions: Callable[[], Floats], label: str) -> str:
    """The text's words, shaded by their push towards positive, or else towards the `label`."""
    parts = words(text)
    if len(parts) > MAX_EXPLAINED_WORDS:
        return '<p class="fs-note">Too long to shade. Split it into sentences.</p>'
    pushes = dict(zip(labels, attributions().T, strict=True))
    if _has_poles(labels):
        leanings = pushes[POSITIVE] - pushes[NEGATIVE]
        colours = palette.COLOURS[POSITIVE], palette.COLOURS[NEGATIVE]
    else:
        leanings = pushes[label]
        colours = palette.of(labels)[label].colour, palette.COLOURS[NEUTRAL]
    full = max(float(np.abs(leanings).max()), _LEAST_FULL_LEANING)
    shades = (
        marks.shade(word, leaning, full, colours=colours)
        for word, leaning in zip(parts, leanings, strict=True)
    )
    return f'<p class="fs-shaded">{" ".join(shades)}</p>'


@lru_cache(maxsize=256)
def _explained(version: str, labels: Labels, text: str, label: str) -> str:
    model = dataset_models.load(version)
    shading = explanation(text, model.labels, lambda: model.attributions(text), label)
    remark = model.remark(text)
    return shading + (f'<p class="fs-note">{escape(remark)}</p>' if remark else "")


def _unshaded(text: str) -> str:
    """Takes the room that the shaded words will."""
    spans = (f"<span>{escape(word)}</span>" for word in words(text)[:MAX_EXPLAINED_WORDS])
    return f'<p class="fs-shaded">{" ".join(spans)}</p>'


def label_of(shares: Floats, labels: Labels) -> str | None:
    label: str | None = most_likely(shares[None], labels)[0]
    return label


def _card(name: str, shares: Floats, pinned: Floats | None, labels: Labels, shading: str) -> str:
    label, was = label_of(shares, labels), None if pinned is None else label_of(pinned, labels)
    shown, body = NO_VERDICT, ""
    if label:
        shown = marks.badge(label, labels)
        body = marks.bars(shares, labels, pinned if was else None) + shading
    kind = "fs-card"
    if was and was != label:
        kind = "fs-card changed"
        shown = marks.changed(was, shown, labels)
    header = f"<header><b>{name}</b>{shown}</header>"
    return f'<div class="{kind}" data-model="{name}">{header}{body}</div>'


def _row(name: str, shares: Floats, labels: Labels, shading: str) -> str:
    shown = NO_VERDICT
    if label := label_of(shares, labels):
        shown = marks.divided_bar(shares, labels) + marks.badge(
            label, labels, f"{shares.max():.0%}"
        )
    header = f"<header><b>{name}</b>{shown}</header>"
    return f'<div class="fs-row" data-model="{name}">{header}{shading}</div>'


def _legend(labels: Labels) -> str:
    if _has_poles(labels):
        return "Solid blue words push towards positive, dotted orange towards negative."
    return "Solid words push a model towards its verdict, dotted grey away from it."


def of_each_model(
    text: str,
    answers: Answers,
    lineup: Lineup,
    *,
    layout: Layout = "cards",
    pinned: Answers | None = None,
    is_shaded: bool = True,
) -> None:
    """Verdicts appear first, as shading takes a pass a word."""
    place, labels = st.empty(), lineup.labels
    given = {name: label for name in answers if (label := label_of(answers[name], labels))}

    def draw(shadings: Mapping[str, str]) -> None:
        parts = (
            _row(name, shares, labels, shadings.get(name, ""))
            if layout == "rows"
            else _card(
                name, shares, pinned[name] if pinned else None, labels, shadings.get(name, "")
            )
            for name, shares in answers.items()
        )
        notes = [_OUTLINES] if pinned else []
        notes += [_legend(labels)] if shadings else []
        legend = f'<p class="fs-note">{" ".join(notes)}</p>'
        place.html(f'<div class="fs-{layout}">{"".join(parts)}</div>{legend}')

    if not is_shaded:
        draw({})
        return
    if st.session_state.get("shaded") != text:  # Shaded words must not flicker on every click.
        draw(dict.fromkeys(given, _unshaded(text)))
    draw({name: _explained(lineup.versions[name], labels, text, given[name]) for name in given})
    st.session_state["shaded"] = text


def by_person(stored: pd.Series) -> str:
    """Marks a label as a person's, and says where it is kept if that is not among corrections."""
    place = "" if stored["dataset"] == CORRECTIONS else f" in {escape(stored['dataset'])}"
    verb = "Labelled" if place else "Corrected"
    return f'<b class="fs-person">{verb} by {escape(stored["annotator"])}{place}</b>'


def _lead(lead: pd.Series, labels: Labels, stored: pd.Series | None) -> list[str]:
    has_verdict = lead["certainty"] != NO_VERDICT
    if stored is not None:
        models = [f"The models say {palette.SIGNED[lead['verdict']]}"] if has_verdict else []
        return [marks.badge(stored["label"]), by_person(stored), *models]
    if not has_verdict:
        return [f"<b>{_NOTHING}</b>"]
    parts = [marks.badge(lead["verdict"], labels, f"{lead['confidence']:.0%}")]
    if lead["certainty"] == "uncertain":
        is_split = lead["confidence"] >= SURE
        parts.append("<b>Uncertain</b>" + (": the models are split" if is_split else ""))
    return parts


def _details(row: pd.Series) -> str:
    if pd.isna(row.get("score")):
        return ""
    aspect = "" if row["aspect"] == UNSURE else f"{escape(row['aspect'])} · "
    score = f'<span title="{_SCORE}">score {figures.signed(row["score"])}</span>'
    return f'<span class="fs-note">{aspect}{score}</span>'


def headline(
    row: pd.Series, lead: pd.Series, labels: Labels, labelled: pd.DataFrame, marked: str
) -> None:
    """The `marked` text over its verdict: a person's, or else the models' overall `lead`."""
    stored = corrections.stored_label(labelled)
    line = "".join(f"<span>{part}</span>" for part in _lead(lead, labels, stored))
    if stored is None:
        line += _details(row)
    st.html(f'<div class="fs-text">{marked}</div><div class="fs-lead">{line}</div>')


def answers_in(row: pd.Series, names: Sequence[str], labels: Labels) -> Answers:
    return {name: np.array([row[f"{name}_{label}"] for label in labels]) for name in names}


def show(
    row: pd.DataFrame, names: Sequence[str], labelled: pd.DataFrame, layout: Layout = "cards"
) -> None:
    """`row` is one row of the general models' predictions, and `labelled` holds people's labels."""
    cells, lineup = row.iloc[0], lineups.general()
    headline(cells, overall(row, names).iloc[0], lineup.labels, labelled, escape(cells["text"]))
    of_each_model(cells["text"], answers_in(cells, names, lineup.labels), lineup, layout=layout)
