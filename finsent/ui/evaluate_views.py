"""The Evaluate page's views of one dataset."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from finsent.evaluation import metrics, report
from finsent.models.registry import recipe
from finsent.ui import charts, frame, item_tables, memory, palette, tables
from finsent.ui.evaluate_data import Live, Measured

_MOST_LABELS_FOUR_ABREAST = 4
_LEAST_ROWS_A_BIN = 5
_SIGNIFICANCE = 0.05


@dataclass
class _Cell:
    """The matrix cell that was clicked last."""

    model: str = ""
    true: str = ""
    predicted: str = ""
    clicks: int = 0


def _leaderboard(measured: Measured) -> None:
    names = list(measured.matrices)
    board = pd.DataFrame(map(report.figures, measured.matrices.values()), names)
    shown = pd.DataFrame(
        {
            "accuracy (95% interval)": board["accuracy"].map(str),
            "macro-F1 (95% interval)": board["macro_f1"].map(str),
            "always the commonest label": board["majority_baseline"].map("{:.3f}".format),
            "test rows": board["rows"].map("{:,}".format),
        }
    )
    if measured.live and (unjudged := len(measured.live.rows) - board["rows"]).any():
        shown["more with no verdict"] = unjudged.map("{:,}".format)
    papers = [r.paper_accuracy if measured.name in r.corpora else None for r in map(recipe, names)]
    if any(papers):
        shown["in the paper"] = [f"{figure:.3f}" if figure else "" for figure in papers]
    st.dataframe(shown.reset_index(names="model"), hide_index=True)


def _cell_rows(live: Live, cell: _Cell) -> None:
    name, styles = cell.model, palette.of(live.labels)
    rows = live.with_answers(name).assign(confidence=live.probabilities[name].max(axis=1))
    rows = rows[(rows["truth"] == cell.true) & (rows[name] == cell.predicted)]
    rows = rows.sort_values("confidence", ascending=False)
    reason = f"Labelled {styles[cell.true].shown}, and {name} says {styles[cell.predicted].shown}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{frame.plain(reason)}: {len(rows):,} rows**", width="content")
        if len(rows) and st.button(
            "Label these by keyboard", key=f"queue/{live.dataset.id}/{reason}"
        ):
            from finsent.ui.loop_view import open_queue

            open_queue(live.dataset, rows["id"].tolist(), f"{reason}.")
            st.switch_page("pages/label.py")
    columns = ["text", "original_label", "label", name, "confidence"]
    item_tables.correctable(live.dataset, rows, columns, f"cell/{live.dataset.id}/{reason}")


def confusions(measured: Measured) -> None:
    name, labels, matrices, live = measured
    _leaderboard(measured)
    shares = st.toggle("Shares of each true label, not counts")
    cell = memory.on_this_page(f"cell/{name}/{labels}", _Cell)
    abreast, height = (4, 300) if len(labels) <= _MOST_LABELS_FOUR_ABREAST else (2, 560)
    places = [place for _ in range(0, len(matrices), abreast) for place in st.columns(abreast)]
    for place, (model, matrix) in zip(places, matrices.items(), strict=False):
        figure = charts.confusion(matrix, labels, shares=shares).update_layout(title=model)
        if abreast == 4:
            figure.update_yaxes(tickangle=-90)

        def choose(row: int, column: int, model: str = model) -> None:
            cell.clicks += cell.model != model
            cell.model, cell.true, cell.predicted = model, labels[row], labels[column]

        # Another key redraws the matrix that was clicked before, which clears its mark.
        key = f"matrix/{name}/{model}/{cell.clicks - (cell.model == model)}"
        with place:
            if live:
                charts.clickable(figure, key, height, choose)
            else:
                charts.show(figure, height, key=key)
    if live and cell.model in matrices:
        _cell_rows(live, cell)
    elif live:
        st.caption("Click a cell to list its rows and correct them.")


def per_class(measured: Measured) -> None:
    each = {name: metrics.per_class(m, measured.labels) for name, m in measured.matrices.items()}
    tables.show(pd.concat(each, names=["model"]).round(3).reset_index("model"), height="content")


def _rows_of(measured: Measured) -> Live | None:
    if measured.live is None:
        st.info("This view needs the rows themselves. Add the corpus, or choose another dataset.")
    return measured.live


def calibration(measured: Measured) -> None:
    if not (live := _rows_of(measured)):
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


def difference(measured: Measured) -> None:
    if not (live := _rows_of(measured)):
        return
    names = list(measured.matrices)
    left, right = st.columns(2)
    first = left.selectbox("First model", names, key="first_model")
    others = [name for name in names if name != first]
    if not (second := right.selectbox("Second model", others, len(others) - 1 if others else None)):
        return
    rows = live.with_answers(first, second).dropna(subset=[first, second])
    right_first, right_second = (np.asarray(rows[n] == rows["truth"]) for n in (first, second))
    test = metrics.paired(right_first, right_second)
    gain, is_real = test.difference, test.p_value < _SIGNIFICANCE
    verdict = "The difference is real" if is_real else "The difference could be chance"
    st.markdown(
        f"**{verdict}.** {second} is {gain.value * 100:+.1f} points against {first} (95% interval "
        f"{gain.low * 100:+.1f} to {gain.high * 100:+.1f}; McNemar's p = {test.p_value:.2g}). "
        f"Only {first} is right on {test.only_first} rows, and only {second} on {test.only_second}."
    )
    rows = rows.assign(right=np.where(right_first, first, second))[right_first != right_second]
    columns = ["text", "label", first, second, "right"]
    item_tables.correctable(live.dataset, rows, columns, f"difference/{live.dataset.id}")
