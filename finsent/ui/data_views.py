"""The Data page's views of what a dataset holds, and of the public corpora."""

import io
from collections import Counter
from functools import lru_cache, partial

import pandas as pd
import streamlit as st

from finsent.corpora.catalogue import CORPORA
from finsent.files import writer
from finsent.store import datasets, items, transfer
from finsent.store.datasets import Dataset
from finsent.tasks.labels import Labels
from finsent.text.split import TEST, TRAIN, VALIDATION
from finsent.text.tokens import tokens
from finsent.ui import charts, downloads, frame, memory, palette, pickers
from finsent.ui.palette import Style

_DRAWN = 2000
_MOST_CLOUDS = 6
_LONGEST_DRAWN_WORDS = 80
_UNLABELLED = ""  # No label can have this name.
_EXPORTS = {
    "CSV": ".csv",
    "Excel": ".xlsx",
    "JSON Lines": ".jsonl",
    "Parquet": ".parquet",
    "Label Studio": "label-studio",
    "doccano": "doccano",
}


@lru_cache(maxsize=4)
def _clouds(texts: tuple[str, ...], given: tuple[str, ...], labels: Labels) -> dict[str, bytes]:
    """For each label, the words that it uses more often than the others do."""
    from wordcloud import STOPWORDS

    dull = STOPWORDS - {"up", "down", "not", "no", "above", "below"}
    commonest = dict(Counter(given).most_common(_MOST_CLOUDS))
    counts = {label: Counter[str]() for label in (*labels, _UNLABELLED)}
    for text, label in zip(texts, given, strict=True):
        words = (t for t in tokens(text[:500]) if t.isalpha() and len(t) > 1 and t not in dull)
        counts[label].update(words)
    overall, styles, clouds = sum(counts.values(), Counter[str]()), palette.of(labels), {}
    for label, own in counts.items():
        if own and label in commonest:
            sizes = {word: count * (count / overall[word]) ** 2 for word, count in own.items()}
            style = styles.get(label, Style("#999933", "", "unlabelled"))
            clouds[style.shown] = _cloud(sizes, style.colour)
    return clouds


def _cloud(sizes: dict[str, float], colour: str) -> bytes:
    from wordcloud import WordCloud

    # Laid out small and drawn at three times the size, since the layout is what takes time.
    cloud = WordCloud(
        width=170,
        height=110,
        scale=3,
        margin=1,
        max_words=30,
        max_font_size=22,
        mode="RGBA",
        background_color=None,
        color_func=lambda *_, **__: colour,
        random_state=0,
    )
    cloud.generate_from_frequencies(sizes).to_image().save(
        picture := io.BytesIO(), "PNG", compress_level=1
    )
    return picture.getvalue()


def _exported(dataset_id: int, kind: str, history: bool) -> bytes:
    dataset = datasets.by_id(dataset_id)
    if kind not in transfer.TOOLS:
        return writer.to_bytes(transfer.export_frames(dataset, history=history), kind)
    transfer.export_for_tool(dataset, kind, sink := io.BytesIO())
    return sink.getvalue()


def _export(dataset: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = _EXPORTS[st.selectbox("Export as", list(_EXPORTS), width=200)]
        history = kind in transfer.TOOLS or st.checkbox("With history")
        stem = "".join(c if c.isalnum() else "-" for c in dataset.name)
        name = stem + transfer.TOOLS.get(kind, kind)
        downloads.button("Download", partial(_exported, dataset.id, kind, history), name)


def _totals(dataset: Dataset, counts: pd.DataFrame) -> None:
    by_label = counts.groupby("label")["items"].sum()
    with st.container(horizontal=True):
        st.metric("Items", f"{counts['items'].sum():,}")
        for label, style in palette.of(dataset.labels).items():
            st.metric(frame.plain(style.shown), f"{by_label.get(label, 0):,}")
        st.metric("Unlabelled", f"{counts.loc[counts['label'].isna(), 'items'].sum():,}")
        st.metric("Reviewed", f"{counts.loc[counts['reviewed'], 'items'].sum():,}")


def _distributions(labels: Labels, counts: pd.DataFrame, drawn: pd.DataFrame) -> None:
    left, right = st.columns(2)
    if drawn["label"].notna().any():
        by_split = counts.groupby(["split", "label"])["items"].sum().unstack(fill_value=0)
        by_split = by_split.reindex([TRAIN, VALIDATION, TEST]).dropna()
        with left:
            charts.show(charts.stacked(by_split, labels).update_layout(title="Labels by split"))
    lengths = drawn["text"].str.split().str.len().clip(upper=_LONGEST_DRAWN_WORDS).rename("words")
    by_length = drawn.groupby([lengths, "label"]).size().unstack(fill_value=0)
    figure = charts.stacked(by_length, labels, "words", categories=False)
    if len(bare := lengths[drawn["label"].isna()].value_counts()):
        figure.add_bar(x=bare.index, y=bare, name="unlabelled", marker_color=palette.UNLABELLED)
    with right:
        charts.show(figure.update_layout(title="Text lengths"))


def overview() -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        dataset = pickers.dataset(pickers.in_use())
    with right:
        _export(dataset)
    if dataset.name == datasets.SAMPLE:
        st.caption(pickers.SAMPLE_NOTE)
    elif dataset.corpus:
        st.caption(f"{CORPORA[dataset.name].credit}. Licence: {CORPORA[dataset.name].licence}.")
    counts = memory.of_items("counts", dataset, items.counts)
    drawn = memory.of_items("drawn_items", dataset, partial(items.spread, limit=_DRAWN))
    _totals(dataset, counts)
    _distributions(dataset.labels, counts, drawn)
    given = drawn["label"].map(dataset.spellings).fillna(_UNLABELLED)
    clouds = _clouds(tuple(drawn["text"].tolist()), tuple(given), dataset.labels)
    for column, name in zip(st.columns(max(len(clouds), 3)), clouds, strict=False):
        column.image(clouds[name], frame.plain(name), width="stretch", output_format="PNG")
    if len(drawn) == _DRAWN:
        st.caption(f"Lengths and word clouds are of a fixed draw of {_DRAWN:,} items.")


def corpora() -> None:
    present = pickers.in_use()
    for name, corpus in CORPORA.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            about = frame.plain(f"{corpus.credit}. Licence: {corpus.licence}.")
            st.markdown(f"**{name}**: {corpus.summary}  \n:small[{about}]", width="stretch")
            if name in present and present[name].corpus:
                st.badge("Added", icon=":material/check:", color="green")
            else:
                pickers.add_corpus(name, f"Add {name}")
