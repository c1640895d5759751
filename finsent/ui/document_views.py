"""Compare's views of one document."""

import pandas as pd
import streamlit as st

from finsent.analysis import documents
from finsent.ui import charts, picked_text, prose_view, text_list
from finsent.ui.compare_results import Results

_MOST_CHART_HEIGHT = 420  # Until its names would touch.


def document(results: Results) -> None:
    rows = documents.judged(results.rows)
    if results.lineup.is_sentiment:
        name, ranked = "strongest sentences", documents.strongest_first(rows)
    else:
        name, ranked = "surest sentences", documents.surest_first(rows)
    state = text_list.listing(name, results, ranked)
    left, middle, right = st.columns([6, 7, 7])
    with left:
        text_list.show(name, results, ranked, ["text", "verdict"], state)
    with middle:
        prose_view.show(results, rows, state)
    with right:
        picked_text.beside_a_list(results, state.picked)


def _tone_by(rows: pd.DataFrame, column: str) -> None:
    parts = documents.tone_by(rows, column)
    names = list(parts.index)
    if column == "speaker" and "role" in rows:
        roles = rows.groupby("speaker")["role"].first().str[:45]
        names = [f"{name}, {roles[name]}" if roles[name] else name for name in names]
    notes = [
        f"{name[:70]} ({count:,})" for name, count in zip(names, parts["sentences"], strict=True)
    ]
    figure = charts.intervals(notes, parts["tone"], parts["margin"], "mean tone")
    height = min(120 + 28 * len(parts), max(_MOST_CHART_HEIGHT, 120 + 16 * len(parts)))
    charts.show(figure.update_layout(title=f"By {column}"), height, key=column)


def parts(results: Results) -> None:
    columns = [column for column in ("section", "speaker") if column in results.rows]
    note = "Mean tone with 95% intervals; the number of sentences is in brackets."
    st.caption(f"{note} The operator is left out." if "speaker" in columns else note)
    for place, column in zip(st.columns(len(columns), gap="medium"), columns, strict=True):
        with place:
            _tone_by(results.rows, column)
