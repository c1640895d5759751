"""Evaluate's map of a dataset, beside its areas or the items of a lassoed region."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from finsent.inference import dataset_models
from finsent.labelling import dataset_map
from finsent.labelling.dataset_map import LEAST_ITEMS, DatasetMap, Mapping
from finsent.store import items
from finsent.store.datasets import Dataset
from finsent.tasks.labels import most_likely
from finsent.text.split import TEST
from finsent.ui import (
    evaluate_data,
    frame,
    map_canvas,
    map_panel,
    memory,
    model_choice,
)
from finsent.ui.evaluate_data import Region

_FIRST_WAIT_SECONDS = 4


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


def _matching(rows: pd.DataFrame, search: str, region: Region) -> pd.DataFrame:
    if region.ids:
        rows = rows[rows["id"].isin(region.ids)]
    for word in search.split():
        rows = rows[rows["text"].str.contains(word, case=False, regex=False)]
    return rows


def _footnote(dataset: Dataset, count: int, *, has_learnt_rows: bool) -> None:
    total = memory.remembered("map_size", dataset, lambda: items.progress(dataset)[1])
    notes = [f"{count:,} of {total:,} items, the same each time."] if total > count else []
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
            key=map_panel.SEARCH,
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
        map_canvas.show(chart, rows, dataset.labels, colouring, lit, region.take)
    with right:
        if is_narrowed:
            map_panel.summary(dataset, chart, inside, rows, name)
            map_panel.region_items(dataset, inside, evaluate)
        else:
            map_panel.areas(dataset, chart, rows, name)
