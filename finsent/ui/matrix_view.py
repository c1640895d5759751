"""Evaluate's main view: the matrices, and beside them the scores or a clicked cell's rows."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from finsent.evaluation import report
from finsent.evaluation.metrics import Estimate
from finsent.ui import charts, frame, half_table, html_charts, memory, model_choice, palette
from finsent.ui.evaluate_data import Live, Measured

# So many matrices fit on a laptop's screen, if they have so few labels. Of larger ones, one does.
_MOST_SMALL, _MOST_LABELS_IF_SMALL = 6, 4
_ROWS_OF_SMALL, _HEIGHT = 2, 490
_MISTAKES_OFFERED = 3
_SCALE_MARGIN = 0.02


@dataclass
class _Pick:
    """The cell that was clicked last, or the rows that every model gets wrong."""

    model: str = ""
    true: str = ""
    predicted: str = ""
    is_common: bool = False

    def clear(self, *, is_common: bool = False) -> None:
        self.model, self.is_common = "", is_common

    def cell(self, model: str, true: str, predicted: str) -> None:
        self.model, self.true, self.predicted, self.is_common = model, true, predicted, False


def _with_interval(estimate: Estimate) -> str:
    return f"{estimate.value:.3f} <small>{estimate.low:.3f} to {estimate.high:.3f}</small>"


def _leaderboard(measured: Measured) -> None:
    scores = {name: report.figures(matrix) for name, matrix in measured.matrices.items()}
    most = max(scores.values(), key=lambda figures: figures["rows"])
    baseline, accuracies = most["majority_baseline"], [s["accuracy"] for s in scores.values()]
    scale = min(baseline, *(each.low for each in accuracies)) - _SCALE_MARGIN, 1
    rows = {
        name: [
            _with_interval(figures["accuracy"]),
            html_charts.interval(figures["accuracy"], baseline, scale),
            _with_interval(figures["macro_f1"]),
        ]
        for name, figures in scores.items()
    }
    st.html(html_charts.board(["model", "accuracy", "", "macro-F1"], rows))
    notes = [
        f"On {most['rows']:,} test rows, with 95% intervals. The dashed line is {baseline:.3f}, "
        "for always giving the commonest label."
    ]
    total = len(measured.live.rows) if measured.live else 0
    if unjudged := [f"{n} {total - s['rows']:,}" for n, s in scores.items() if s["rows"] < total]:
        notes.append(f"Rows left out for having no verdict: {', '.join(unjudged)}.")
    recipes = {name: model_choice.recipe_of(measured.models[name]) for name in scores}
    papers = [
        f"{name} {recipe.paper_accuracy:.3f}"
        for name, recipe in recipes.items()
        if recipe.paper_accuracy and measured.name in recipe.corpora
    ]
    if papers:
        notes.append(f"In the paper: {', '.join(papers)}.")
    st.caption(" ".join(notes))


def _named(live: Live, model: str, true: str, predicted: str) -> str:
    styles = palette.of(live.labels)
    return f"Labelled {styles[true].shown}, and {model} says {styles[predicted].shown}"


def _wrong_for_all(live: Live) -> pd.DataFrame:
    """With the models' mean `confidence`: the higher it is, the likelier the label is wrong."""
    names = list(live.probabilities)
    mean = np.mean(list(live.probabilities.values()), axis=0)
    rows = live.with_answers(*names).assign(confidence=mean.max(axis=1)).dropna(subset=names)
    return rows[rows[names].ne(rows["truth"], axis="index").all(axis=1)]


def _ways_in(live: Live, measured: Measured, shown: list[str], pick: _Pick) -> None:
    """Buttons for the fullest cells, which a keyboard can reach too."""
    st.markdown("Click a cell to list its rows and correct them, or start with:")
    mistakes = [
        (int(count), name, live.labels[row], live.labels[column])
        for name in shown
        for (row, column), count in np.ndenumerate(measured.matrices[name])
        if row != column and count
    ]
    mistakes.sort(key=lambda mistake: -mistake[0])
    with st.container(gap="xsmall"):
        if len(live.probabilities) > 1 and (common := len(_wrong_for_all(live))):
            title = f"**{common:,}** · No model agrees with the label"
            st.button(title, key="common", on_click=pick.clear, kwargs={"is_common": True})
        for count, *cell in mistakes[:_MISTAKES_OFFERED]:
            title = f"**{count:,}** · {frame.plain(_named(live, *cell))}"
            st.button(title, key=f"mistake/{cell}", on_click=pick.cell, args=tuple(cell))


def _picked_rows(live: Live, pick: _Pick) -> tuple[str, pd.DataFrame, list[str]]:
    if pick.is_common:
        return "No model agrees with the label", _wrong_for_all(live), list(live.probabilities)
    name = pick.model
    rows = live.with_answers(name).assign(confidence=live.probabilities[name].max(axis=1))
    rows = rows[(rows["truth"] == pick.true) & (rows[name] == pick.predicted)]
    return _named(live, name, pick.true, pick.predicted), rows, []


def _rows(live: Live, pick: _Pick) -> None:
    reason, rows, models = _picked_rows(live, pick)
    rows = rows.sort_values("confidence", ascending=False)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.container().markdown(f"**{frame.plain(reason)}: {len(rows):,} rows**")
        half_table.keyboard_button(live.dataset, rows, f"{reason}.")
        st.button("Scores", icon=":material/arrow_back:", on_click=pick.clear)
    columns = ["text", "label", "confidence", *models]
    half_table.show(live.dataset, rows, columns, f"cell/{live.dataset.id}/{reason}", room=423)


def _matrix(measured: Measured, model: str, pick: _Pick, height: int, *, shares: bool) -> None:
    labels, counts = measured.labels, measured.matrices[model]
    figure = charts.confusion(
        counts, labels, shares=shares, small=len(labels) <= _MOST_LABELS_IF_SMALL
    )
    figure.update_layout(title=f"{model} · {np.trace(counts) / counts.sum():.1%}")
    if pick.model == model:
        charts.outline_cell(figure, labels.index(pick.true), labels.index(pick.predicted))
    key = f"matrix/{measured.name}/{model}"
    if measured.live is None:
        charts.show(figure, height, key=key)
        return

    def choose(row: int, column: int) -> None:
        pick.cell(model, labels[row], labels[column])

    charts.clickable(figure, key, height, choose)


def _matrices(measured: Measured, pick: _Pick) -> list[str]:
    """Each model has its place from the start, so that nothing moves as slow ones finish."""
    most = _MOST_SMALL if len(measured.labels) <= _MOST_LABELS_IF_SMALL else 1
    with st.container(horizontal=True, vertical_alignment="center"):
        names = list(model_choice.a_few(measured.models, most))
        shares = st.toggle("Shares of each true label, not counts")
    down = min(len(names), _ROWS_OF_SMALL)
    abreast = max(math.ceil(len(names) / down), down)
    with st.container(gap=None):
        places = [place for _ in range(down) for place in st.columns(abreast, gap="xsmall")]
    for place, name in zip(places, names, strict=False):
        if name in measured.matrices:
            with place:
                _matrix(measured, name, pick, _HEIGHT // down, shares=shares)
    return [name for name in names if name in measured.matrices]


def show(measured: Measured) -> None:
    pick = memory.on_this_page(f"cell/{measured.name}/{measured.labels}", _Pick)
    left, right = st.columns(2, gap="medium")
    with left:
        shown = _matrices(measured, pick)
    with right:
        live = measured.live
        if live and (pick.is_common or pick.model in measured.matrices):
            _rows(live, pick)
            return
        _leaderboard(measured)
        if live:
            _ways_in(live, measured, shown, pick)
