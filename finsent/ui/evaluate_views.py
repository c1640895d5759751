"""The Evaluate page's views of one dataset."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from finsent.arrays import Floats, Ints
from finsent.evaluation import metrics, report
from finsent.models.registry import RECIPES
from finsent.store.datasets import Dataset
from finsent.tasks.labels import most_likely, to_indices
from finsent.tasks.sentiment import LABELS
from finsent.ui import charts, tables
from finsent.ui.palette import SIGNED


@dataclass(frozen=True)
class Live:
    """A dataset's test rows, with their `truth` and each model's probabilities."""

    dataset: Dataset
    rows: pd.DataFrame
    probabilities: dict[str, Floats]

    @property
    def truth(self) -> Ints:
        return to_indices(self.rows["truth"], LABELS)

    def matrices(self) -> dict[str, Ints]:
        return {
            n: report.matrix_of(p, self.rows["truth"], LABELS)
            for n, p in self.probabilities.items()
        }

    def with_answers(self, *names: str) -> pd.DataFrame:
        return self.rows.assign(**{n: most_likely(self.probabilities[n], LABELS) for n in names})


def leaderboard(matrices: dict[str, Ints], dataset: str) -> None:
    board = pd.DataFrame([report.figures(matrix) for matrix in matrices.values()], list(matrices))
    shown = pd.DataFrame(
        {
            "accuracy (95% interval)": board["accuracy"].map(str),
            "macro-F1 (95% interval)": board["macro_f1"].map(str),
            "always the commonest label": board["majority_baseline"].map("{:.3f}".format),
            "test rows": board["rows"].map("{:,}".format),
        }
    )
    papers = {name: RECIPES[name].paper_accuracy for name in matrices}
    if dataset == "phrasebank" and any(papers.values()):
        shown["in the paper"] = [f"{figure:.3f}" if figure else "" for figure in papers.values()]
    st.dataframe(shown.reset_index(names="model"), hide_index=True)


def confusions(matrices: dict[str, Ints], live: Live | None) -> None:
    shares = st.toggle("Shares of each true label, not counts")
    columns = [column for _ in range(0, len(matrices), 4) for column in st.columns(4)]
    for column, (name, matrix) in zip(columns, matrices.items(), strict=False):
        figure = charts.confusion(matrix, LABELS, shares=shares).update_layout(title=name)
        figure.update_yaxes(tickangle=-90)
        with column:
            if live is None:
                charts.show(figure, 300, key=f"stored_{name}")
                continue
            cell = st.session_state.get("cell")
            # A click in one matrix redraws the others under new keys, which clears their marks.
            turn = st.session_state.setdefault("turns", {}).get(name, 0)
            if point := charts.clicked(figure, f"matrix_{name}_{turn}", 300):
                st.session_state["cell"] = name, point["y"], point["x"]
                if cell and cell[0] != name:
                    st.session_state["turns"][cell[0]] = (
                        st.session_state["turns"].get(cell[0], 0) + 1
                    )
                    st.rerun()
    if live is None:
        return
    if (cell := st.session_state.get("cell")) and cell[0] in matrices:
        _cell(live, *cell)
    else:
        st.caption("Click a cell to list its rows and correct them.")


def _cell(live: Live, name: str, true: int, predicted: int) -> None:
    rows = live.with_answers(name).assign(confidence=live.probabilities[name].max(axis=1))
    rows = rows[(rows["truth"] == LABELS[true]) & (rows[name] == LABELS[predicted])]
    rows = rows.sort_values("confidence", ascending=False)
    reason = f"Labelled {SIGNED[LABELS[true]]}, and {name} says {SIGNED[LABELS[predicted]]}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{reason}: {len(rows):,} rows**", width="content")
        if len(rows) and st.button("Label these by keyboard"):
            from finsent.ui.label_views import open_queue

            open_queue(live.dataset, rows["id"].tolist(), f"{reason}.")
            st.switch_page("pages/label.py")
    columns = ["text", "original_label", "label", name, "confidence"]
    tables.correctable(live.dataset, rows, columns, f"cell{live.dataset.id}")


def per_class(matrices: dict[str, Ints]) -> None:
    figures = pd.concat(
        {n: metrics.per_class(m, LABELS) for n, m in matrices.items()}, names=["model"]
    )
    tables.show(figures.round(3).reset_index("model"), height="content")


def calibration(live: Live) -> None:
    st.caption("When 80% sure, a model should be 80% right. Tiny bins are hidden.")
    left, right = st.columns([2, 1])
    bins = {name: metrics.reliability(p, live.truth) for name, p in live.probabilities.items()}
    with left:
        charts.show(charts.reliability({n: b[b["rows"] >= 5] for n, b in bins.items()}), 420)
    errors = {n: metrics.calibration_error(p, live.truth) for n, p in live.probabilities.items()}
    right.dataframe(
        pd.Series(errors, name="expected calibration error").round(3).rename_axis("model")
    )


def difference(live: Live) -> None:
    names = list(live.probabilities)
    left, right = st.columns(2)
    first = left.selectbox("First model", names)
    others = [name for name in names if name != first]
    if not (second := right.selectbox("Second model", others, len(others) - 1 if others else None)):
        return
    rows = live.with_answers(first, second)
    right_first, right_second = (np.asarray(rows[n] == rows["truth"]) for n in (first, second))
    test = metrics.paired(right_first, right_second)
    gain = test.difference
    verdict = "The difference is real" if test.p_value < 0.05 else "The difference could be chance"
    st.markdown(
        f"**{verdict}.** {second} is {gain.value * 100:+.1f} points against {first} (95% interval "
        f"{gain.low * 100:+.1f} to {gain.high * 100:+.1f}; McNemar's p = {test.p_value:.2g}). "
        f"Only {first} is right on {test.only_first} rows, and only {second} on {test.only_second}."
    )
    rows = rows.assign(right=np.where(right_first, first, second))[right_first != right_second]
    columns = ["text", "label", first, second, "right"]
    tables.correctable(live.dataset, rows, columns, f"difference{live.dataset.id}")
