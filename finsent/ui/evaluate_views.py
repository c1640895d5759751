"""Evaluate's figures for each label, and for calibration."""

import pandas as pd
import streamlit as st

from finsent.evaluation import metrics
from finsent.ui import charts, html_charts, palette
from finsent.ui.evaluate_data import Live, Measured

_LEAST_ROWS_A_BIN = 5
_MIDDLING = 0.6  # Shading turns from orange to green here.
_MEASURES = {
    "recall": "of a label's rows, the share that is found",
    "precision": "of the rows given a label, the share that is right",
    "F1": "their harmonic mean",
}
_MOST_MODELS_THREE_ABREAST = 4


def per_class(measured: Measured) -> None:
    each = {name: metrics.per_class(m, measured.labels) for name, m in measured.matrices.items()}
    shown = [style.shown for style in palette.of(measured.labels).values()]
    counts = pd.DataFrame([table["rows"] for table in each.values()]).max()
    index = pd.Index([f"{name} ({count:,})" for name, count in zip(shown, counts, strict=True)])
    sections = []
    for measure, meaning in _MEASURES.items():
        table = pd.DataFrame({name: figures[measure] for name, figures in each.items()})
        table = table.set_axis(index.rename("label (rows)"))
        body = html_charts.grid(table, lambda rate, _: html_charts.rate_cell(rate, _MIDDLING))
        sections.append(html_charts.section(html_charts.title(measure, meaning), body))
    if len(each) <= _MOST_MODELS_THREE_ABREAST:
        st.html(html_charts.columns(sections))
    else:
        measure = st.radio("Measure", _MEASURES, horizontal=True, label_visibility="collapsed")
        st.html(html_charts.columns([sections[list(_MEASURES).index(measure)]]))


def rows_of(measured: Measured) -> Live | None:
    if measured.live is None:
        st.info("This view needs the rows themselves. Add the corpus, or choose another dataset.")
    return measured.live


def calibration(measured: Measured) -> None:
    if not (live := rows_of(measured)):
        return
    st.caption("When 80% sure, a model should be 80% right. Tiny bins are hidden.")
    left, right = st.columns([2, 1])
    judged = {name: live.judged(name) for name in measured.matrices}
    bins = {name: metrics.reliability(*pair) for name, pair in judged.items()}
    filled = {name: each[each["rows"] >= _LEAST_ROWS_A_BIN] for name, each in bins.items()}
    with left:
        charts.show(charts.reliability(filled), 420)
    errors = pd.Series({name: metrics.calibration_error(*pair) for name, pair in judged.items()})
    right.dataframe(errors.round(3).rename("expected calibration error").rename_axis("model"))
