"""The Words page's views of every kind of model, side by side."""

from html import escape
from itertools import groupby

import numpy as np
import pandas as pd
import streamlit as st

from finsent.arrays import Floats
from finsent.evaluation import influence
from finsent.evaluation.influence import Influence, Movers
from finsent.inference import dataset_models
from finsent.inference.prediction import NO_VERDICT
from finsent.models import versions
from finsent.models.base import MAX_EXPLAINED_WORDS
from finsent.tasks.labels import Labels, most_likely
from finsent.tasks.sentiment import POSITIVE
from finsent.text.tokens import words
from finsent.ui import evaluate_data, html_charts, marks, model_choice, palette

EXAMPLES = (
    "Analysts had feared a heavy loss, but the company made a profit",
    "The drop in sales was smaller than feared",
    "Fears of weak demand and falling prices have faded",
    "The bank does not expect its losses to widen this year",
    "Profit rose, but far less than analysts had expected",
)
_LEAST_ABREAST, _MOST_ABREAST = 3, 6
_WORDS_SHOWN, _PHRASES_SHOWN = 12, 10
_MOST_CHARACTERS = 1000
# In rem: what the rows of bars share, what each needs for its verdicts, and a bar's limits.
_ROOM, _VERDICTS_HEIGHT, _LOWEST_BAR, _HIGHEST_BAR = 27, 2.1, 1, 4.5


@st.cache_resource(max_entries=16, show_spinner=False)
def _influence(version: str, labels: Labels, texts: tuple[str, ...]) -> Influence:
    """`labels` are in the key, since a dataset's can be renamed."""
    return Influence(dataset_models.load(version), texts)


@st.cache_resource(max_entries=256, show_spinner=False)
def _movers(version: str, labels: Labels, texts: tuple[str, ...], label: str) -> Movers:
    return _influence(version, labels, texts).towards(label)


def _effects(heading: str, table: pd.DataFrame, colour: str) -> str:
    rows = pd.DataFrame(
        {
            "name": table["phrase"],
            "figure": [f"{effect * 100:+.0f}" for effect in table["effect"]],
            "share": table["effect"],
            "hint": [f"{row.example}\n(texts with it: {row.texts})" for row in table.itertuples()],
        }
    )
    return html_charts.ranking(heading if len(rows) else f"{heading}: none moves it", rows, colour)


def movers() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        dataset = evaluate_data.pick_present()
        models = model_choice.own(dataset) | versions.active()
        models = model_choice.a_few(models, _MOST_ABREAST)
        labels = dataset_models.load(next(iter(models.values()))).labels
        styles, first = palette.of(labels), labels.index(POSITIVE) if POSITIVE in labels else 0
        label = model_choice.box(
            "Towards", labels, 180, index=first, format_func=lambda name: styles[name].shown
        )
    texts, colour = influence.drawn(dataset), styles[label].colour
    st.caption(
        "How many points the label's probability falls when the words are left out of a text. "
        f"Every model reads the same {len(texts):,} texts. Point at a row for an example."
    )
    places = dict(zip(models, st.columns(max(len(models), _LEAST_ABREAST)), strict=False))
    for name in sorted(models, key=lambda n: -model_choice.recipe_of(models[n]).texts_a_second):
        with places[name], st.spinner(f"{name} is reading"):
            strongest = _movers(models[name], labels, texts, label)
        lists = _effects("Words", strongest.words.head(_WORDS_SHOWN), colour)
        lists += _effects("Phrases", strongest.phrases.head(_PHRASES_SHOWN), colour)
        places[name].html(html_charts.section(html_charts.title(name), lists, colour))


def _stack(probabilities: Floats, labels: Labels) -> str:
    if np.isnan(probabilities[0]):
        return '<td><div class="fs-stack"></div></td>'
    shares = list(zip(palette.of(labels).values(), probabilities, strict=True))
    parts = "".join(f'<i style="--colour:{s.colour};height:{p:.1%}"></i>' for s, p in shares)
    hint = "\n".join(f"{style.shown} {share:.0%}" for style, share in reversed(shares))
    return f'<td title="{escape(hint)}"><div class="fs-stack">{parts}</div></td>'


def _reading(name: str, steps: Floats, labels: Labels) -> str:
    """A bar for each word, above the verdicts in runs, and then the verdict on the whole."""
    styles = palette.of(labels) | {None: palette.Style(palette.UNLABELLED, "", NO_VERDICT)}
    verdicts = [styles[label] for label in most_likely(steps, labels)]
    runs = "".join(
        f'<td colspan="{len(list(run))}"><div class="fs-run" style="--colour:{style.colour}">'
        f"{escape(style.shown)}</div></td>"
        for style, run in groupby(verdicts)
    )
    last = most_likely(steps, labels)[-1]
    badge = marks.badge(last, labels, f"{steps[-1].max():.0%}") if last else NO_VERDICT
    stacks = "".join(_stack(step, labels) for step in steps)
    return (
        f'<tbody data-reader="{name}"><tr><th>{name}</th>{stacks}'
        f'<td class="fs-last">{badge}</td></tr><tr><td></td>{runs}</tr></tbody>'
    )


@st.cache_data(max_entries=256, show_spinner=False)
def _steps(version: str, text: str) -> Floats:
    return influence.word_by_word(dataset_models.load(version), text)


def _readers() -> dict[str, str]:
    general, owners = versions.active(), dataset_models.with_models()
    if not owners:
        return general
    chosen = model_choice.box(
        "Models", [None, *owners], 200, format_func=lambda n: f"for {n}" if n else "general"
    )
    return model_choice.own(owners[chosen]) if chosen else general


def word_by_word() -> None:
    def take_the_example() -> None:
        st.session_state["read"] = st.session_state["example"]

    st.session_state.setdefault("read", EXAMPLES[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        text = st.text_input(
            "Text", key="read", max_chars=_MOST_CHARACTERS, label_visibility="collapsed"
        )
        st.menu_button("Examples", EXAMPLES, key="example", on_click=take_the_example)
        models = _readers()
    if not 0 < len(parts := words(text)) <= MAX_EXPLAINED_WORDS:
        st.info(f"Type a text of 1 to {MAX_EXPLAINED_WORDS} words.")
        return
    rows = "".join(
        _reading(name, _steps(version, text), dataset_models.load(version).labels)
        for name, version in models.items()
    )
    head = "".join(f"<th>{escape(word)}</th>" for word in ("", *parts))
    height = np.clip(_ROOM / len(models) - _VERDICTS_HEIGHT, _LOWEST_BAR, _HIGHEST_BAR)
    st.html(
        f'<div class="fs-overflow"><table class="fs-reading" style="--height:{height:.1f}rem">'
        f"<thead><tr>{head}</tr></thead>{rows}</table></div>"
    )
    st.caption(
        "Each bar holds a model's probabilities for the text up to that word. Logistic regression "
        "adds up words and pairs, so what it has read stays in the sum. A CNN weighs each word by "
        "its neighbours; in an LSTM or a transformer, a late word can overturn all before it."
    )
