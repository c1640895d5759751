"""Evaluate's map of a dataset, beside its areas or the items of a lassoed region."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from finsent.evaluation import metrics
from finsent.inference import dataset_models
from finsent.labelling import dataset_map
from finsent.labelling.dataset_map import LEAST_ITEMS, DatasetMap, Mapping
from finsent.store import items
from finsent.store.datasets import Dataset
from finsent.tasks.labels import most_likely
from finsent.text.split import TEST
from finsent.ui import (
    actions,
    evaluate_data,
    frame,
    half_table,
    html_charts,
    identity,
    item_tables,
    map_canvas,
    memory,
    model_choice,
    tables,
)
from finsent.ui.evaluate_data import Region

_FIRST_WAIT_SECONDS = 4
_WORDS_OF_A_REGION = 5
_LEAST_ROWS_FOR_A_RATE = 10
_SCALE_MARGIN = 0.25  # Room for the lowest rate's interval.


def _watch(mapping: Mapping, shown: DatasetMap | None, total: int) -> None:
    @st.fragment(run_every=0.5)
    def watch() -> None:
        mapping.wait()
        if mapping.latest is not shown:
            st.rerun()
        drawn = f" These are {len(shown.ids):,}; the map is redrawn with all." if shown else ""
        st.progress(mapping.fraction, f"Embedding the {total:,} items, once.{drawn}")

    if shown is None or len(shown.ids) < total:
        watch()


def _model(dataset: Dataset, encoder: str) -> tuple[str, str] | None:
    """The encoder's verdicts are at hand, so it comes first, or else the dataset's best."""
    if not (models := model_choice.fitting(dataset)):
        return None
    best = dataset_models.active(dataset).get(dataset_models.best(dataset) or "")
    listed = list(models.values())
    first = next((listed.index(version) for version in (encoder, best) if version in listed), 0)
    name = model_choice.box("Model", list(models), 170, index=first)
    return name, models[name]


def _verdicts(
    dataset: Dataset, texts: pd.Series, chart: DatasetMap, version: str, encoder: str
) -> np.ndarray | None:
    if version == encoder:
        return chart.encoder_verdicts
    ready = evaluate_data.answers(texts, {version: version}, dataset.labels)
    return most_likely(ready[version], dataset.labels) if ready else None


def _is_right(dataset: Dataset, rows: pd.DataFrame) -> pd.Series:
    """Of the test rows alone, since a model may have learnt the others."""
    rows = rows[(rows["split"] == TEST) & (not dataset.train_only)]
    rows = rows.dropna(subset=["label", "verdict"])
    return rows["label"] == rows["verdict"]


def _pick(region: Region, ids: list[int]) -> None:
    region.ids, region.is_evaluated = ids, False


def _rate(is_right: pd.Series, overall: float, lowest: float) -> str:
    if len(is_right) < _LEAST_ROWS_FOR_A_RATE:
        return ""
    rate = metrics.proportion(is_right.to_numpy())
    line = html_charts.interval(rate, overall, (lowest, 1))
    return f"{line}<span>{rate.value:.0%} of {len(is_right):,}</span>"


def _areas(dataset: Dataset, chart: DatasetMap, rows: pd.DataFrame, model: str) -> None:
    """A button for each. Those where the model does worst come first."""
    areas, is_right = pd.Series(chart.area_of)[rows.index], _is_right(dataset, rows)
    by_area = {area: is_right[areas[is_right.index] == area] for area in areas.unique()}
    rates = {a: each.mean() for a, each in by_area.items() if len(each) >= _LEAST_ROWS_FOR_A_RATE}
    lowest = max(min(rates.values(), default=0) - _SCALE_MARGIN, 0)
    note = f"with how often {model} is right on its test rows" if rates else ""
    st.html(html_charts.title("Drag around a region, or take an area", note))
    with st.container(gap="xxsmall"):
        for area in sorted(by_area, key=lambda each: (rates.get(each, 2), each)):
            ids, name = rows["id"][areas == area].tolist(), chart.areas["name"][area] or "various"
            rate = _rate(by_area[area], is_right.mean(), lowest)
            with st.container(horizontal=True, vertical_alignment="center"):
                take = partial(_pick, evaluate_data.region(dataset), ids)
                st.button(frame.plain(name), f"area/{dataset.id}/{area}", on_click=take, width=220)
                st.container().html(f'<div class="fs-area">{len(ids):,} items{rate}</div>')


def _summary(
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
    ids, menu, author, ticks = (
        rows["id"].tolist(),
        f"{key}/all",
        identity.author(),
        tables.ticks(key),
    )

    def ask() -> None:
        label = st.session_state[menu]
        apply = partial(item_tables.label_items, ids, ticks, author, "label", label)
        slot.ask(key, _question(dataset, rows, label), f"Label {len(ids):,} items", apply)

    title = "Label all as"
    st.menu_button(
        title, dataset.labels, format_func=frame.plain, key=menu, on_click=ask, disabled=not ids
    )


def _region(dataset: Dataset, rows: pd.DataFrame, evaluate: Callable[[], None]) -> None:
    region, slot = evaluate_data.region(dataset), actions.slot(f"map/{dataset.id}")
    key = f"map/{dataset.id}/{hash(tuple(rows['id']))}"

    def narrow() -> None:
        region.ids, region.is_evaluated = rows["id"].tolist(), True
        evaluate()

    with st.container(horizontal=True, gap="xsmall"):
        st.button("Evaluate these", on_click=narrow, disabled=_is_right(dataset, rows).empty)
        _label_all(dataset, rows, slot, key)
        half_table.keyboard_button(dataset, rows, "It lies in a region of the map.")
        st.button("Areas", icon=":material/arrow_back:", on_click=_widen, args=(region,))
    slot.show(key)
    columns = ["text", "label", *(["verdict"] if rows["verdict"].notna().any() else []), "split"]
    is_wrong = rows["label"].notna() & rows["verdict"].notna() & rows["label"].ne(rows["verdict"])
    order = memory.remembered(
        "map_order", (key, columns), lambda: np.argsort(~is_wrong, kind="stable")
    )
    half_table.show(dataset, rows.iloc[order], columns, key, room=355)


def _widen(region: Region) -> None:
    _pick(region, [])
    st.session_state["map_search"] = ""


def _matching(rows: pd.DataFrame, search: str, region: Region) -> pd.DataFrame:
    if region.ids:
        rows = rows[rows["id"].isin(region.ids)]
    for word in search.split():
        rows = rows[rows["text"].str.contains(word, case=False, regex=False)]
    return rows


def _footnote(dataset: Dataset, count: int, *, has_learnt_rows: bool) -> None:
    total = memory.remembered("map_size", dataset, lambda: items.progress(dataset)[1])
    notes = [f"A fixed draw of {count:,} of {total:,} items."] if total > count else []
    if has_learnt_rows:
        notes.append("The model may have learnt all but the test rows.")
    else:
        notes.append("Scroll to zoom, and Shift-drag to move.")
    st.caption(" ".join(notes))


def show(evaluate: Callable[[], None]) -> None:
    """`evaluate` opens the view that measures a region."""
    controls = st.container(horizontal=True, vertical_alignment="center")
    with controls:
        dataset = evaluate_data.pick_present()
    if len(rows := dataset_map.drawn(dataset)) < LEAST_ITEMS:
        st.info(f"A map takes {LEAST_ITEMS} texts, apart from items for companies. Import more.")
        return
    mapping, region = dataset_map.mapping(dataset, rows), evaluate_data.region(dataset)
    with controls:
        name, version = _model(dataset, mapping.encoder) or ("", None)
        colourings = map_canvas.COLOURINGS if version else [map_canvas.LABEL]
        colouring = frame.views(colourings, "map_colouring")
        tests_only = not dataset.train_only and st.toggle("Test rows only")
        search = st.text_input(
            "Find",
            key="map_search",
            placeholder="Find words",
            max_chars=200,
            label_visibility="collapsed",
        )
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xxsmall"):
        # Progress goes under the map, so that no button moves when it ends.
        canvas, below = st.container(), st.container(gap=None)
    with below:
        with st.spinner("Drawing the map"):
            mapping.wait(_FIRST_WAIT_SECONDS)
        chart, total = mapping.latest, len(rows)
        _watch(mapping, chart, total)
        if chart is None:
            return
        rows = rows[rows["id"].isin(chart.ids)].reset_index(drop=True)
        verdicts = version and _verdicts(dataset, rows["text"], chart, version, mapping.encoder)
        _footnote(dataset, total, has_learnt_rows=colouring != map_canvas.LABEL and not tests_only)
    rows = rows.assign(verdict=verdicts)
    rows = rows[rows["split"] == TEST] if tests_only else rows
    inside, is_narrowed = _matching(rows, search, region), bool(region.ids or search.strip())
    with canvas:
        lit = inside["id"].tolist() if is_narrowed else None
        map_canvas.show(chart, rows, dataset.labels, colouring, lit, partial(_pick, region))
    with right:
        if is_narrowed:
            _summary(dataset, chart, inside, rows, name)
            _region(dataset, inside, evaluate)
        else:
            _areas(dataset, chart, rows, name)
