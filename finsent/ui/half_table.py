"""Items to correct, in the half of a page beside a chart."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from finsent.store.datasets import Dataset
from finsent.ui import item_tables, tables

# In pixels, on a laptop's screen.
_WIDTH, _TEXT_WIDTH = 620, 370
_PROMPT_WIDTH, _BUTTON_PADDING, _CHARACTER_WIDTH, _LINE_HEIGHT = 170, 30, 7, 40


def keyboard_button(dataset: Dataset, rows: pd.DataFrame, reason: str) -> None:
    if st.button("Label by keyboard", key=f"queue/{dataset.id}/{reason}", disabled=rows.empty):
        from finsent.ui.loop_view import open_queue

        open_queue(dataset, rows["id"].tolist(), reason)
        st.switch_page("pages/label.py")


def show(
    dataset: Dataset, rows: pd.DataFrame, columns: Sequence[str], key: str, *, room: int
) -> None:
    """The table takes what further lines of label buttons leave of `room` pixels."""
    buttons = sum(_BUTTON_PADDING + _CHARACTER_WIDTH * len(label) for label in dataset.labels)
    further_lines = (_PROMPT_WIDTH + buttons) // _WIDTH
    height = max(room - _LINE_HEIGHT * further_lines, room // 2)
    fills_it = (len(rows) + 1) * tables.WRAPPED_ROW_HEIGHT > height
    has_changed = rows["original_label"].notna() & rows["original_label"].ne(rows["label"])
    shown = [*columns, "original_label"] if has_changed.any() else columns
    item_tables.correctable(
        dataset, rows, shown, key, height=height if fills_it else "content", text_width=_TEXT_WIDTH
    )
