"""The Words page's views."""

import pandas as pd
import streamlit as st

from finsent.evaluation import words
from finsent.models import score_aspect, versions
from finsent.models.base import has_verdict
from finsent.models.linear import LinearModel
from finsent.models.registry import recipe
from finsent.papers import posts_text, word_vectors
from finsent.store import items
from finsent.tasks.sentiment import LABELS
from finsent.ui import charts, frame, item_tables, memory, pickers, tables
from finsent.ui.palette import COLOURS, SIGNED

_WEIGHTS = {label: st.column_config.NumberColumn(SIGNED[label], format="%+.3f") for label in LABELS}


def _linear_model() -> LinearModel:
    names = [name for name in versions.active_for(LABELS) if recipe(name).word_weights]
    model = versions.load(st.selectbox("Model", names, width=260) if len(names) > 1 else names[0])
    assert isinstance(model, LinearModel)
    return model


def strongest() -> None:
    model = _linear_model()
    phrases = st.toggle("Include pairs, negations and directions")
    st.caption("The 25 largest weights for each label (to the right) and against it (to the left).")
    for column, label in zip(st.columns(3), LABELS, strict=True):
        table = words.strongest(model, label, phrases=phrases)
        figure = charts.signed_bars(
            table["word"].tolist(), table[label].to_numpy(), colour=COLOURS[label]
        )
        # A fixed margin halves the time to draw, since fitting one measures every word again.
        figure.update_layout(title=SIGNED[label], yaxis_automargin=False, xaxis_automargin=False)
        with column:
            charts.show(figure, 960, left=16 + 7 * min(table["word"].str.len().max(), 30))


def lookup() -> None:
    model = _linear_model()
    left, right = st.columns([2, 3])
    word = left.text_input("Word or pair of words", "narrowed", max_chars=100)
    if len(table := words.lookup(model, word)):
        left.dataframe(table, hide_index=True, column_config=_WEIGHTS)
    else:
        left.info("This model has no weight for that. Try another word.")
    with right:
        dataset = pickers.dataset(pickers.in_use())
        rows = items.find(dataset, word)
        item_tables.correctable(
            dataset, rows, ["text", "label"], f"lookup/{dataset.id}/{hash(word)}"
        )


def trace() -> None:
    model = _linear_model()
    text = st.text_input("Text", "Costs did not fall, and profit dropped 12%", max_chars=2000)
    if not has_verdict(model.probabilities([text]))[0]:
        st.info("No verdict: this is not English, or holds no word that the model knows.")
        return
    parts, sums = words.trace(model, text)
    st.caption("Each row adds its value times its weights. A feature with no index is unknown.")
    st.dataframe(parts, hide_index=True, column_config=_WEIGHTS, placeholder="")
    st.dataframe(sums, column_config=_WEIGHTS)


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
