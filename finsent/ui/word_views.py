"""The Words page's views of linear models, and of the papers' preparations."""

import pandas as pd
import streamlit as st

from finsent.evaluation import words
from finsent.inference import dataset_models
from finsent.models import score_aspect
from finsent.models.base import has_verdict
from finsent.models.linear import LinearModel
from finsent.papers import posts_text, word_vectors
from finsent.store import items
from finsent.tasks.labels import Labels
from finsent.text import figures
from finsent.ui import (
    evaluate_data,
    frame,
    half_table,
    html_charts,
    memory,
    model_choice,
    palette,
    pickers,
    tables,
)

_LABELS_ABREAST = 3


def _linear_model() -> LinearModel:
    models = model_choice.every()
    names = [n for n, version in models.items() if model_choice.recipe_of(version).word_weights]
    name = model_choice.box("Model", names, 220) if len(names) > 1 else names[0]
    model = dataset_models.load(models[name])
    assert isinstance(model, LinearModel)
    return model


def _weights(heading: str, table: pd.DataFrame, full: float, colour: str) -> str:
    rows = pd.DataFrame(
        {
            "name": table["word"],
            "figure": table["weight"].map(figures.signed),
            "share": table["weight"] / full,
            "hint": table["word"],
        }
    )
    return html_charts.ranking(heading, rows, colour)


def strongest() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        model = _linear_model()
        labels = model_choice.one_group("Labels", [model.labels], _LABELS_ABREAST)
        phrases = st.toggle("Include pairs, negations and directions")
        st.caption("Logistic regression's 25 largest weights for each label, and against it.")
    by_label = {label: words.strongest(model, label, phrases=phrases) for label in labels}
    full, sections = max(table["weight"].abs().max() for table in by_label.values()), []
    for label, table in by_label.items():
        style = palette.of(model.labels)[label]
        sides = {"for": table[table["weight"] > 0], "against": table[table["weight"] < 0][::-1]}
        lists = html_charts.columns(_weights(*side, full, style.colour) for side in sides.items())
        sections.append(html_charts.section(html_charts.title(style.shown), lists, style.colour))
    st.html(html_charts.columns(sections))


def _shaded(table: pd.DataFrame, labels: Labels, *, signed: bool = True) -> str:
    """A value for a label takes its colour, and one against it is hatched."""
    styles = list(palette.of(labels).values())
    full = abs(table.to_numpy()).max(initial=0) or 1

    def as_cell(value: float, column: int) -> str:
        figure = figures.signed(value, 3) if signed else f"{value:.1%}"
        return html_charts.cell(figure, styles[column].colour, value / full)

    return html_charts.grid(table, as_cell, [style.shown for style in styles])


def lookup() -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            title = "Word or pair of words"
            word = st.text_input(
                title, "loss", 100, placeholder=title, label_visibility="collapsed"
            )
            model = _linear_model()
        if len(table := words.lookup(model, word)):
            st.html(_shaded(table, model.labels))
        else:
            st.info("This model has no weight for that. Try another word.")
    with right:
        dataset = evaluate_data.pick_present()
        key = f"lookup/{dataset.id}/{hash(word)}"
        half_table.show(dataset, items.find(dataset, word), ["text", "label"], key, room=480)


def trace() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        example = "Costs did not fall, and profit dropped 12%"
        text = st.text_input("Text", example, max_chars=2000, label_visibility="collapsed")
        model = _linear_model()
    if not has_verdict(model.probabilities([text]))[0]:
        st.info("No verdict: this is not English, or holds no word that the model knows.")
        return
    parts, sums = words.trace(model, text)
    left, right = st.columns([3, 2])
    left.html(_shaded(parts, model.labels))
    right.html(_shaded(sums[:-1], model.labels))
    right.html(_shaded(sums[-1:], model.labels, signed=False))
    right.caption(
        "Each row on the left adds its value times its weights. A feature with no index is "
        "unknown. Coloured cells count for a label, and hatched ones against it."
    )


def preprocessing() -> None:
    example = "@trader42 $QLFH looking strong above $18.40, calls are active! #breakout 🚀"
    post = st.text_input("Post", example, max_chars=2000)
    prepared = {
        name: " ".join(prepare(post)) for name, prepare in posts_text.PREPROCESSINGS.items()
    }
    st.dataframe(pd.Series(prepared, name="tokens").rename_axis("preprocessing"))


def keywords() -> None:
    st.caption(
        "The posts paper's rules, from chi-squared tests on FiQA's posts. The first aspect with a "
        "keyword in the post wins; a post with none is Price Action."
    )
    rules = {aspect: ", ".join(rule) for aspect, rule in score_aspect.card().keywords.items()}
    st.dataframe(pd.Series(rules, name="keywords").rename_axis("aspect"), height="content")


def neighbours() -> None:
    everything = pickers.in_use()
    size = tuple(dataset.last_item for dataset in everything.values())
    with st.spinner("Training word2vec on the workspace's text"):
        vectors = memory.remembered("vectors", size, lambda: word_vectors.for_browsing(size))
    word = st.text_input("Word", "profit", max_chars=100).strip().lower()
    st.caption(f"{len(vectors):,} words, from pretrained word pieces and this workspace's text.")
    if word in vectors:
        names, similarities = zip(*vectors.most_similar(word, topn=15), strict=True)
        tables.show(
            pd.DataFrame({"word": names, "similarity": similarities}), width=420, height="content"
        )
    else:
        st.info(
            frame.plain(f"{word} is too rare in this workspace. Try another word, or add data.")
        )
