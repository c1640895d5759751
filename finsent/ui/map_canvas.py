"""Hands a dataset's map to the browser, in the chosen colours."""

from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from finsent.arrays import Ints
from finsent.inference.prediction import NO_VERDICT
from finsent.labelling.dataset_map import DatasetMap
from finsent.tasks.labels import Labels
from finsent.ui import html_charts, palette

LABEL, VERDICT, ERROR = COLOURINGS = "Label", "Verdict", "Error"
_FOLDER = Path(__file__).with_name("map")
_PARTS = {k: (_FOLDER / f"map.{k}").read_text(encoding="utf-8") for k in ("html", "css", "js")}
# Seven against eight colours, so that no two of a dataset's labels share both.
_SIGNS = "■◆★◄►✚●"
_HOVER_CHARACTERS = 240


class _Kind(NamedTuple):
    name: str
    colour: str
    sign: str
    quiet: bool = False  # Drawn fainter, and underneath the others.


_ERRORS = [
    _Kind("wrong", "#D55E00", "✖"),
    _Kind("right", html_charts.GOOD, "●", quiet=True),
    _Kind("no label or no verdict", palette.UNLABELLED, "○", quiet=True),
]


def _kinds(rows: pd.DataFrame, labels: Labels, colouring: str) -> tuple[list[_Kind], Ints]:
    """The legend, and each row's place in it."""
    if colouring == ERROR:
        is_known = rows["label"].notna() & rows["verdict"].notna()
        return _ERRORS, np.where(is_known, rows["label"] == rows["verdict"], 2)
    kinds = [
        _Kind(label, style.colour, palette.SIGNS.get(label, sign))
        for (label, style), sign in zip(palette.of(labels).items(), cycle(_SIGNS))
    ]
    column, neither = ("label", "unlabelled") if colouring == LABEL else ("verdict", NO_VERDICT)
    places = pd.Index(labels).get_indexer(rows[column])
    kinds.append(_Kind(neither, palette.UNLABELLED, "○", quiet=True))
    return kinds, np.where(places < 0, len(labels), places)


def _notes(rows: pd.DataFrame) -> pd.Series:
    labelled = ("labelled " + rows["label"].astype(str)).fillna("unlabelled")
    said = (", verdict " + rows["verdict"].astype(str)).fillna("")
    return labelled + said + " · " + rows["split"].astype(str) + " row"


def show(
    chart: DatasetMap,
    rows: pd.DataFrame,
    labels: Labels,
    colouring: str,
    lit: list[int] | None,
    choose: Callable[[list[int]], None],
) -> None:
    """`rows` are indexed by their place on the map. A lasso gives `choose` its items' ids."""
    kinds, places = _kinds(rows, labels, colouring)
    counts = np.bincount(places, minlength=len(kinds)).tolist()
    note_places, notes = pd.factorize(_notes(rows))
    x, y = chart.points[rows.index].astype(float).round(4).T.tolist()
    data = {
        "identity": f"{chart.ids[0]}/{len(chart.ids)}",
        "ids": rows["id"].tolist(),
        "x": x,
        "y": y,
        "texts": rows["text"].str[:_HOVER_CHARACTERS].tolist(),
        "kind": places.tolist(),
        "kinds": [kind._asdict() | {"count": n} for kind, n in zip(kinds, counts, strict=True)],
        "note": note_places.tolist(),
        "notes": notes.tolist(),
        "areas": chart.areas.to_dict("records"),
        "lit": lit,
    }

    def note_the_lasso() -> None:
        if region := st.session_state["map"].get("lassoed"):
            choose(rows.loc[rows["id"].isin(region["ids"]), "id"].tolist())

    component = st.components.v2.component("finsent_map", isolate_styles=False, **_PARTS)
    component(key="map", data=data, on_lassoed_change=note_the_lasso)
