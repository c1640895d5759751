"""Tables of texts. A pick is kept by the row's `id`, so it never passes to another row."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from finsent.tasks import sentiment
from finsent.tasks.labels import Labels
from finsent.text import figures
from finsent.ui import memory, palette

MOST_SHOWN = 5000
WRAPPED_ROW_HEIGHT = 65  # Streamlit wraps no lower row.
_FORMATS = {"score": "%+.2f", "tone": "%+.2f", "similarity": "%.2f"}
_IF_FILLED = ["company", "companies", "ticker", "date"]
_NEVER_LABELS = ["text", "company", "ticker", "note", "annotator", "kind"]
_CHIP_OPACITY = "40"  # In hexadecimal. A page of solid chips would outshout its texts.
_TEXT_WIDTH = 520
_CHARACTER_WIDTH = 6
# Wrapping halves the rows on screen, so one long text among short ones does not bring it on.
_LONG_SHARE = 0.25


def _as_chips(column: pd.Series, styles: dict[str, palette.Style]) -> tuple[pd.Series, Any]:
    shown = [style.shown for style in styles.values()]
    colours = [style.colour + _CHIP_OPACITY for style in styles.values()]
    chips = column.astype(object).map({label: [style.shown] for label, style in styles.items()})
    return chips, st.column_config.MultiselectColumn(options=shown, color=colours)


def _has_long_texts(rows: pd.DataFrame, text_width: int) -> bool:
    if "text" not in rows or rows.empty:
        return False
    is_cut = rows["text"].str.len() * _CHARACTER_WIDTH > text_width
    return bool(is_cut.mean() >= _LONG_SHARE)


def show(
    rows: pd.DataFrame,
    *,
    labels: Labels = sentiment.LABELS,
    text_width: int = _TEXT_WIDTH,
    **options: Any,
) -> Any:
    """Columns that hold `labels` get their colours and signs, and long texts wrap."""
    if len(rows) > MOST_SHOWN:
        st.caption(f"The first {MOST_SHOWN:,} of {len(rows):,} rows.")
    rows = rows.head(MOST_SHOWN)
    rows = rows.drop(columns=[name for name in rows.filter(_IF_FILLED) if rows[name].isna().all()])
    config: dict[str, Any] = {"text": st.column_config.TextColumn(width=text_width)}
    for name in rows.filter(list(_FORMATS)):
        rows[name] = figures.rounded(rows[name].astype(float))
        config[name] = st.column_config.NumberColumn(format=_FORMATS[name])
    styles = palette.of(labels)
    for name in rows.columns.difference(_NEVER_LABELS):
        if len(filled := rows[name].dropna()) and filled.isin(styles).all():
            rows[name], config[name] = _as_chips(rows[name], styles)
    config["confidence"] = st.column_config.ProgressColumn(
        format="%.2f", min_value=0, max_value=1, width="small", color="gray"
    )
    if "date" in rows and (rows["date"].dropna() == rows["date"].dropna().dt.normalize()).all():
        config["date"] = st.column_config.DateColumn()
    if _has_long_texts(rows, text_width):
        options.setdefault("row_height", WRAPPED_ROW_HEIGHT)
    return st.dataframe(rows, hide_index=True, column_config=config, placeholder="", **options)


@dataclass
class Picks:
    """The picked ids of one table, and the ids that it listed when they were picked."""

    key: str
    ids: list[int] = field(default_factory=list)
    listed: list[int] = field(default_factory=list)
    widget: str = ""
    times_cleared: int = 0

    @property
    def held(self) -> list[int]:
        """While rows are ticked, the list that the table should go on showing."""
        return self.listed if self.ids else []

    def clear(self) -> None:
        self.ids = []
        self.times_cleared += 1


def picks(key: str) -> Picks:
    return memory.on_this_page(f"picks/{key}", lambda: Picks(key))


def ticks(key: str) -> Picks:
    """Picks that lapse when their table has been off the screen."""
    state = picks(key)
    if state.ids and state.widget not in st.session_state:
        state.clear()
    return state


def _selectable(
    rows: pd.DataFrame, columns: Sequence[str], state: Picks, *, many: bool, **options: Any
) -> None:
    listed = rows["id"].head(MOST_SHOWN).tolist()
    widget = state.widget = f"{state.key}/{hash(tuple(listed))}/{state.times_cleared}"

    def selection() -> dict[str, Any]:
        picked = set(state.ids)
        return {"selection": {"rows": [at for at, row in enumerate(listed) if row in picked]}}

    def note_the_click() -> None:
        clicked = st.session_state[widget]["selection"]
        ticked = [listed[at] for at in clicked["rows"]]
        by_cell = [listed[at] for at, _ in clicked["cells"]]
        if many:
            state.ids = list(set(state.ids) ^ set(by_cell)) if by_cell else ticked
        else:
            state.ids = by_cell or ticked or state.ids
        state.listed = listed
        if by_cell or state.ids != ticked:
            st.session_state[widget] = {"selection": selection()["selection"] | {"cells": []}}

    show(
        rows[list(columns)],
        key=widget,
        on_select=note_the_click,
        selection_mode=["multi-row" if many else "single-row", "single-cell"],
        selection_default=selection(),
        **options,
    )


def pick_one(
    rows: pd.DataFrame, columns: Sequence[str], state: Picks, **options: Any
) -> pd.DataFrame:
    """A click anywhere on a row picks it. One row is always picked, and marked so."""
    is_picked = rows["id"].isin(state.ids).to_numpy()
    if not is_picked.any():
        state.clear()
        state.ids = rows["id"].head(1).tolist()
    elif is_picked.argmax() >= MOST_SHOWN:
        rows = pd.concat([rows[is_picked], rows[~is_picked]])
    _selectable(rows, columns, state, many=False, **options)
    return rows[rows["id"].isin(state.ids)]


def ticked(rows: pd.DataFrame, state: Picks) -> pd.DataFrame:
    return rows[rows["id"].isin(state.ids)]


def tick_many(rows: pd.DataFrame, columns: Sequence[str], state: Picks, **options: Any) -> None:
    """A click anywhere on a row ticks it, or clears its tick."""
    _selectable(rows, columns, state, many=True, **options)
