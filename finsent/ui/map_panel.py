"""What stands beside the map: its areas, or a region's items and what can be done with them."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from finsent.evaluation import metrics
from finsent.labelling.dataset_map import DatasetMap
from finsent.store.datasets import Dataset
from finsent.text.split import TEST
from finsent.ui import (
    actions,
    evaluate_data,
    frame,
    half_table,
    html_charts,
    identity,
    item_tables,
    memory,
    tables,
)

SEARCH = "map_search"
_WORDS_OF_A_REGION = 5
_LEAST_ROWS_FOR_A_RATE = 10
_SCALE_MARGIN = 0.25  # Room for the lowest rate's interval.
_AREA_WIDTH, _TABLE_ROOM = 220, 355


def _is_right(dataset: Dataset, rows: pd.DataFrame) -> pd.Series:
    """Of the test rows alone, since a model may have learnt the others."""
    rows = rows[(rows["split"] == TEST) & (not dataset.train_only)]
    rows = rows.dropna(subset=["label", "verdict"])
    return rows["label"] == rows["verdict"]


def _rate(is_right: pd.Series, overall: float, lowest: float) -> str:
    if len(is_right) < _LEAST_ROWS_FOR_A_RATE:
        return ""
    rate = metrics.proportion(is_right.to_numpy())
    line = html_charts.interval(rate, overall, (lowest, 1))
    return f"{line}<span>{rate.value:.0%} of {len(is_right):,}</span>"


def areas(dataset: Dataset, chart: DatasetMap, rows: pd.DataFrame, model: str) -> None:
    """A button for each. Those where the model does worst come first."""
    area_of, is_right = pd.Series(chart.area_of)[rows.index], _is_right(dataset, rows)
    by_area = {area: is_right[area_of[is_right.index] == area] for area in set(area_of)}
    rates = {a: each.mean() for a, each in by_area.items() if len(each) >= _LEAST_ROWS_FOR_A_RATE}
    lowest = max(min(rates.values(), default=0) - _SCALE_MARGIN, 0)
    note = f"with how often {model} is right on its test rows" if rates else ""
    st.html(html_charts.title("Drag around a region, or take an area", note))
    with st.container(gap="xxsmall"):
        for area in sorted(by_area, key=lambda each: (rates.get(each, np.inf), each)):
            ids, name = rows["id"][area_of == area].tolist(), chart.areas["name"][area] or "various"
            rate = _rate(by_area[area], is_right.mean(), lowest)
            with st.container(horizontal=True, vertical_alignment="center"):
                take = partial(evaluate_data.region(dataset).take, ids)
                key = f"area/{dataset.id}/{len(chart.ids)}/{area}"
                st.button(frame.plain(name), key, on_click=take, width=_AREA_WIDTH)
                st.container().html(f'<div class="fs-area">{len(ids):,} items{rate}</div>')


def summary(
    dataset: Dataset, chart: DatasetMap, inside: pd.DataFrame, rows: pd.DataFrame, model: str
) -> None:
    [themes] = chart.themes.of_each([np.isin(chart.ids, inside["id"])], _WORDS_OF_A_REGION)
    accuracy = "No test row here has both a label and a verdict."
    if len(is_right := _is_right(dataset, inside)):
        here = metrics.proportion(is_right.to_numpy())
        accuracy = (
            f"{model} is right on {here.value:.0%} ({here.low:.0%} to {here.high:.0%}) of the "
            f"{len(is_right):,} test rows here, and on {_is_right(dataset, rows).mean():.0%} of "
            "the map's."
        )
    title = html_charts.title(f"{len(inside):,} items", ", ".join(themes))
    st.html(f'{title}<div class="fs-note">{accuracy}</div>')


def _question(dataset: Dataset, rows: pd.DataFrame, label: str) -> str:
    parts = [f"Label all {len(rows):,} items of this region as {label}?"]
    if others := int((rows["label"].dropna() != label).sum()):
        parts.append(f"With another label now: {others:,}.")
    if not dataset.train_only and (tested := int((rows["split"] == TEST).sum())):
        parts.append(f"Test rows, on which models are measured: {tested:,}.")
    return " ".join(parts)


def _label_all(dataset: Dataset, rows: pd.DataFrame, slot: actions.Slot, key: str) -> None:
    """The question and its button are bound to these ids, whatever is lassoed later."""
    ids, menu = rows["id"].tolist(), f"{key}/all"
    apply = partial(item_tables.label_items, ids, tables.ticks(key), identity.author(), "label")

    def ask() -> None:
        label = st.session_state[menu]
        question = _question(dataset, rows, label)
        slot.ask(key, question, f"Label {len(ids):,} items", partial(apply, label))

    title = "Label all as"
    st.menu_button(
        title, dataset.labels, format_func=frame.plain, key=menu, on_click=ask, disabled=not ids
    )


def region_items(dataset: Dataset, rows: pd.DataFrame, evaluate: Callable[[], None]) -> None:
    region, slot = evaluate_data.region(dataset), actions.slot(f"map/{dataset.id}")
    key = f"map/{dataset.id}/{hash(tuple(rows['id']))}"

    def widen() -> None:
        region.take([])
        st.session_state[SEARCH] = ""

    def narrow() -> None:
        region.ids, region.is_evaluated = rows["id"].tolist(), True
        evaluate()

    with st.container(horizontal=True, gap="xsmall"):
        st.button("Evaluate these", on_click=narrow, disabled=_is_right(dataset, rows).empty)
        _label_all(dataset, rows, slot, key)
        half_table.keyboard_button(dataset, rows, "It lies in a region of the map.")
        st.button("Areas", icon=":material/arrow_back:", on_click=widen)
    slot.show(key)
    columns = ["text", "label", *(["verdict"] if rows["verdict"].notna().any() else []), "split"]
    is_wrong = rows["label"].notna() & rows["verdict"].notna() & rows["label"].ne(rows["verdict"])
    order = memory.remembered(
        "map_order", (key, columns), lambda: np.argsort(~is_wrong, kind="stable")
    )
    half_table.show(dataset, rows.iloc[order], columns, key, room=_TABLE_ROOM)
