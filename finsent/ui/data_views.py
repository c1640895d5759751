"""The Data page's views."""

import io
from collections import Counter
from functools import lru_cache

import pandas as pd
import streamlit as st

from finsent.corpora.catalogue import CORPORA
from finsent.files import writer
from finsent.store import datasets, items, transfer
from finsent.store.datasets import Dataset
from finsent.tasks.sentiment import LABELS
from finsent.text.split import TEST, TRAIN, VALIDATION
from finsent.text.tokens import tokens
from finsent.ui import charts, frame, pickers, uploads
from finsent.ui.palette import COLOURS, SIGNED

_DRAWN = 2000
_UNLABELLED = "unlabelled"
_EXPORTS = {
    "CSV": ".csv",
    "Excel": ".xlsx",
    "JSON Lines": ".jsonl",
    "Parquet": ".parquet",
    "Label Studio": "label-studio",
    "doccano": "doccano",
}


@lru_cache(maxsize=4)
def _clouds(texts: tuple[str, ...], labels: tuple[str, ...]) -> dict[str, bytes]:
    """For each label, the words that it uses more often than the others do."""
    from wordcloud import STOPWORDS

    dull = STOPWORDS - {"up", "down", "not", "no", "above", "below"}
    counts = {name: Counter[str]() for name in (*LABELS, _UNLABELLED) if name in labels}
    for text, label in zip(texts, labels, strict=True):
        counts[label].update(t for t in tokens(text[:500]) if t.isalpha() and t not in dull)
    overall, clouds = sum(counts.values(), Counter[str]()), {}
    for label, own in counts.items():
        telling = {word: n * (n / overall[word]) ** 2 for word, n in own.items() if len(word) > 1}
        if telling:
            clouds[label] = _cloud(telling, COLOURS.get(label, "#999933"))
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


def _by_label(rows: pd.DataFrame, by: str | pd.Series, values: str | None = None) -> pd.DataFrame:
    groups = rows.groupby([by, "label"])
    totals = groups[values].sum() if values else groups.size()
    return totals.unstack(fill_value=0).reindex(columns=list(LABELS), fill_value=0)


def _actions(dataset: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = _EXPORTS[st.selectbox("Export as", list(_EXPORTS), width=200)]
        history = kind in transfer.TOOLS or st.checkbox("With history")

        def content() -> bytes:
            if kind not in transfer.TOOLS:
                return writer.to_bytes(transfer.export_frames(dataset, history=history), kind)
            transfer.export_for_tool(dataset, kind, sink := io.BytesIO())
            return sink.getvalue()

        stem = "".join(c if c.isalnum() else "-" for c in dataset.name)
        name = stem + transfer.TOOLS.get(kind, kind)
        st.download_button("Download", content, name, icon=":material/download:", on_click="ignore")
        if dataset.name not in datasets.PERMANENT:
            meaning = "Hide it from pages and training. Its labels are kept, and it can come back."
            if st.button("Archive", icon=":material/archive:", help=meaning):
                datasets.set_archived(dataset, True)
                st.query_params.pop("dataset", None)
                st.rerun()


def archived() -> None:
    found = [dataset for dataset in datasets.stored().values() if dataset.archived]
    if not found:
        st.info("No dataset is archived. Archive one that you no longer want under Datasets.")
    for dataset in found:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.text(f"{dataset.name}: {items.progress(dataset)[1]:,} items", width="stretch")
            if st.button("Bring back", key=f"back{dataset.id}"):
                datasets.set_archived(dataset, False)
                st.rerun()


def overview() -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        dataset = pickers.dataset(datasets.every())
    with right:
        _actions(dataset)
    if dataset.name == datasets.SAMPLE:
        st.caption(pickers.SAMPLE_NOTE)
    elif dataset.corpus:
        st.caption(f"{CORPORA[dataset.name].credit}. Licence: {CORPORA[dataset.name].licence}.")
    counts, drawn = items.counts(dataset), items.spread(dataset, _DRAWN)
    with st.container(horizontal=True):
        st.metric("Items", f"{counts['items'].sum():,}")
        for label in LABELS:
            st.metric(SIGNED[label], f"{counts.loc[counts['label'] == label, 'items'].sum():,}")
        st.metric("Unlabelled", f"{counts.loc[counts['label'].isna(), 'items'].sum():,}")
        st.metric("Reviewed", f"{counts.loc[counts['reviewed'], 'items'].sum():,}")
    left, right = st.columns(2)
    if drawn["label"].notna().any():
        with left:
            by_split = _by_label(counts, "split", "items").reindex([TRAIN, VALIDATION, TEST])
            charts.show(charts.stacked(by_split.dropna()).update_layout(title="Labels by split"))
    with right:
        lengths = drawn["text"].str.split().str.len().clip(upper=80).rename("words")
        figure = charts.stacked(_by_label(drawn, lengths), "words", categories=False)
        if len(bare := lengths[drawn["label"].isna()].value_counts()):
            figure.add_bar(x=bare.index, y=bare, name="unlabelled", marker_color="#c9c2a3")
        charts.show(figure.update_layout(title="Text lengths"))
    clouds = _clouds(tuple(drawn["text"].tolist()), tuple(drawn["label"].fillna(_UNLABELLED)))
    for column, name in zip(st.columns(max(len(clouds), 3)), clouds, strict=False):
        column.image(clouds[name], SIGNED.get(name, name), width="stretch", output_format="PNG")
    if len(drawn) == _DRAWN:
        st.caption(f"Lengths and word clouds are of a fixed draw of {_DRAWN:,} items.")


def import_file() -> None:
    label = f"{uploads.HELP}; or an export of Label Studio, doccano or Prodigy"
    if upload := st.file_uploader(label):
        reader = uploads.choose_columns(
            upload.name, upload.getvalue(), upload.file_id, expanded=True
        )
        uploads.save_as_dataset(reader, upload.file_id)


def corpora() -> None:
    present = datasets.every()
    for name, corpus in CORPORA.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            about = frame.plain(f"{corpus.credit}. Licence: {corpus.licence}.")
            st.markdown(f"**{name}**: {corpus.summary}  \n:small[{about}]", width="stretch")
            if name in present and present[name].corpus:
                st.badge("Added", icon=":material/check:", color="green")
            else:
                pickers.add_corpus(name, f"Add {name}")
