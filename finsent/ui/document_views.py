"""Compare's views of one document."""

import pandas as pd
import streamlit as st

from finsent.analysis import documents
from finsent.ui import charts, picked_text, prose_view, tables
from finsent.ui.compare_results import Results

_MOST_STRETCHES = 120
_TOP_HEIGHT = 215


def document(results: Results) -> None:
    key, rows = f"sentences/{results.source.key}", documents.judged(results.rows)
    state = tables.picks(key)

    def choose(row: int) -> None:
        state.clear()
        state.ids = [row]

    left, right = st.columns(2, gap="medium")
    with left:
        st.caption("The strongest sentences, good and bad in turn. Click any sentence to see why.")
        ranked = documents.strongest_first(rows)
        picked = tables.pick_one(ranked, ["verdict", "text"], state, height=_TOP_HEIGHT)
    with right:
        st.caption("Tone along the document. Click a bar to go there.")
        stretches = documents.along(rows, _MOST_STRETCHES)

        def go_to(_tone: float, stretch: int) -> None:
            choose(int(stretches["id"].iloc[stretch]))

        charts.clickable(charts.along(stretches), f"{key}/along", _TOP_HEIGHT, go_to)
    left, right = st.columns(2, gap="medium")
    with left:
        prose_view.show(
            results.source.reader.document or [], rows, picked["id"].item(), key, choose
        )
    with right:
        picked_text.show(results, picked, abreast=1)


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
    charts.show(figure.update_layout(title=f"By {column}"), 120 + 28 * len(parts), key=column)


def parts(results: Results) -> None:
    columns = [column for column in ("section", "speaker") if column in results.rows]
    note = "Mean tone with 95% intervals; the number of sentences is in brackets."
    st.caption(f"{note} The operator is left out." if "speaker" in columns else note)
    for place, column in zip(st.columns(len(columns), gap="medium"), columns, strict=True):
        with place:
            _tone_by(results.rows, column)
