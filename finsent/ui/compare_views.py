"""Compare's views of many scored texts."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from finsent.analysis import aggregates, documents
from finsent.models.score_aspect import UNSURE
from finsent.tasks import sentiment
from finsent.text import figures
from finsent.ui import (
    charts,
    compare_tickers,
    document_views,
    marks,
    text_list,
    two_documents,
)
from finsent.ui.compare_results import Results

_TONE = "The probability of positive less that of negative"
_NO_VERDICT = "Not English, or with nothing to read. They count in no other figure."
_MOST_EXTREMES = 10
_MOST_COUNTED_LABELS = 4
_CHART_HEIGHT = 440


def summary(results: Results) -> None:
    rows, labels = documents.spoken(results.rows), results.lineup.labels
    counts = rows["verdict"].value_counts().reindex(list(labels), fill_value=0)
    commonest = counts.nlargest(_MOST_COUNTED_LABELS)
    parts = [marks.badge(each, labels, f"{counts[each]:,}") for each in labels if each in commonest]
    if others := counts.sum() - commonest.sum():
        parts.append(f"<span>other labels {others:,}</span>")
    if unjudged := rows["verdict"].isna().sum():
        parts.append(f'<span title="{_NO_VERDICT}">No verdict {unjudged:,}</span>')
    if pd.notna(tone := rows["tone"].mean()):
        parts.append(f'<span class="fs-note" title="{_TONE}">tone {figures.signed(tone)}</span>')
    left_out = "The operator's sentences are left out." if len(rows) < len(results.rows) else ""
    st.html(f'<div class="fs-summary" title="{left_out}">{"".join(parts)}</div>')


def texts(results: Results) -> None:
    rows, (left, right) = results.rows, st.columns([13, 7])
    if results.companies is not None:
        rows = aggregates.with_linked_tickers(rows, results.companies)
    with left.container(horizontal=True, vertical_alignment="center"):
        sought = st.text_input(
            "Search",
            type="search",
            placeholder="Search the texts and tickers",
            label_visibility="collapsed",
            live=True,
            key=f"search/{results.source.key}",
        )
        only_split = False
        if len(results.lineup.versions) > 1:
            only_split = st.toggle("Only where the models disagree", key="only_split")
            st.caption(f"{rows['disagree'].sum():,} of {len(rows):,}", width="content")
    rows = aggregates.matching(rows[rows["disagree"]] if only_split else rows, sought)
    if rows.empty:
        left.info("No text matches." if sought else "The models agree on every text.")
        return
    rows = rows.sort_values("disagree", ascending=False, kind="stable")
    columns = ["date", "ticker", "text", "verdict", *results.lineup.versions]
    places = left.container(key="under_filters"), right
    text_list.with_explanation("texts", results, rows, columns, places, (sought, only_split))


def over_time(results: Results) -> None:
    rows, labels = results.rows, results.lineup.labels
    periods = aggregates.summed(rows, aggregates.periods(rows["date"]), labels)
    drawn = [charts.over_time(periods)] if results.lineup.is_sentiment else []
    drawn.append(charts.stacked(periods, labels, categories=False))
    for figure in drawn:
        charts.show(figure, _CHART_HEIGHT // len(drawn))


def extremes(results: Results) -> None:
    rows = documents.judged(results.rows)
    strength = rows["score" if "score" in rows else "tone"]
    best = strength[rows["verdict"] == sentiment.POSITIVE].nlargest(_MOST_EXTREMES)
    worst = strength[rows["verdict"] == sentiment.NEGATIVE].nsmallest(_MOST_EXTREMES)
    if best.empty and worst.empty:
        st.info("Every text is neutral.")
        return
    in_turn = pd.concat([best.rank(ascending=False), worst.rank()]).sort_values(kind="stable")
    columns = ["date", "ticker", "text", "verdict", "score"]
    places = st.columns([13, 7])
    name = "best and worst news, in turn"
    text_list.with_explanation(name, results, rows.loc[in_turn.index], columns, places)


def by_aspect(results: Results) -> None:
    rows, (left, middle, right) = documents.spoken(results.rows), st.columns([6, 7, 7])
    aspects = aggregates.summed(rows, rows["aspect"]).sort_values("texts", ascending=False)
    aspects = aspects.sort_index(key=lambda names: names == UNSURE, kind="stable")
    figure = charts.stacked(aspects, sentiment.LABELS)
    figure.for_each_trace(lambda bars: bars.update(x=bars.y, y=bars.x, orientation="h"))
    figure.update_xaxes(type="linear", title="texts")
    figure.update_yaxes(type="category", title="", autorange="reversed")
    with left:
        charts.show(figure, min(120 + 30 * len(aspects), _CHART_HEIGHT))
    aspect = middle.selectbox("Aspect", aspects.index, key="aspect", label_visibility="collapsed")
    listed, places = rows[rows["aspect"] == aspect], (middle.container(key="under_filters"), right)
    text_list.with_explanation("its texts", results, listed, ["text", "verdict"], places, aspect)


def agreement(results: Results) -> None:
    models = results.models
    shares = aggregates.agreement(results.rows, models).to_numpy()
    st.caption("The share of texts on which two models give the same label.")
    cells = [[f"{share:.0%}" for share in row] for row in shares]
    with st.columns(2)[0]:
        charts.show(charts.matrix(shares, cells, models, ("", "")))


def _not_yet(results: Results) -> None:
    st.info(f"This appears once {results.lineup.leader} has read every text.")


def offered(results: Results) -> dict[str, Callable[[Results], None]]:
    """Only the views that this input and these models can fill."""
    rows, has_tone = results.rows, results.lineup.is_sentiment
    judged = documents.judged(rows)
    is_document = bool(results.source.reader.document) and not judged.empty
    views = {
        "Document": (document_views.document, is_document),
        "Speakers" if "speaker" in rows else "Sections": (
            document_views.parts,
            is_document and has_tone and not judged.filter(["section", "speaker"]).empty,
        ),
        "Against another": (two_documents.show, is_document and has_tone),
        "Texts": (texts, True),
        "Over time": (over_time, "date" in rows and judged["date"].notna().any()),
        "By ticker": (compare_tickers.show, compare_tickers.can_show(results)),
        "Extremes": (extremes, has_tone and len(judged)),
        "By aspect": (by_aspect, "aspect" in rows and judged["aspect"].notna().any()),
        "Agreement": (agreement, len(results.models) > 1 and len(judged)),
    }
    if results.is_provisional and results.lineup.dataset is None:  # They keep their places.
        views |= dict.fromkeys(("By ticker", "By aspect"), (_not_yet, True))
    return {name: view for name, (view, can_fill) in views.items() if can_fill}
