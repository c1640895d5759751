"""Tables of texts, in which rows can be picked and corrected."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from finsent.inference.prediction import predict
from finsent.models.registry import EVERYDAY
from finsent.tasks.sentiment import LABELS
from finsent.ui import corrections, verdicts
from finsent.ui.palette import SIGNED

if TYPE_CHECKING:
    from finsent.store.datasets import Dataset

MOST_SHOWN = 5000
_FORMATS = {"confidence": "percent", "score": "%+.2f", "tone": "%+.2f", "similarity": "%.2f"}


def show(rows: pd.DataFrame, **options: Any) -> Any:
    """Labels get their signs, and the text gets the room."""
    if len(rows) > MOST_SHOWN:
        st.caption(f"The first {MOST_SHOWN:,} of {len(rows):,} rows.")
    rows = rows.head(MOST_SHOWN)
    labelled = [n for n in rows if n != "text" and rows[n].dropna().isin(LABELS).all()]
    rows = rows.assign(**{name: rows[name].map(SIGNED) for name in labelled})
    config: dict[str, Any] = {
        name: st.column_config.NumberColumn(format=style) for name, style in _FORMATS.items()
    }
    config["confidence"] = st.column_config.ProgressColumn(
        format="%.2f", min_value=0, max_value=1, width="small", color="gray"
    )
    if "date" in rows and (rows["date"].dropna() == rows["date"].dropna().dt.normalize()).all():
        config["date"] = st.column_config.DateColumn()
    config["text"] = st.column_config.TextColumn(width=520)
    return st.dataframe(rows, hide_index=True, column_config=config, placeholder="", **options)


def pick(rows: pd.DataFrame, columns: Sequence[str], key: str, mode: Any) -> pd.DataFrame:
    """The picked rows. The key follows the content, so a pick never passes to another row."""
    content = hash(tuple(rows.head(MOST_SHOWN)["id" if "id" in rows else "text"].tolist()))
    key = f"{key}_{content}_{st.session_state.get('table_round', 0)}"
    event = show(rows[list(columns)], key=key, on_select="rerun", selection_mode=mode)
    return rows.iloc[event.selection.rows]


def correctable(
    dataset: "Dataset",
    rows: pd.DataFrame,
    columns: Sequence[str],
    key: str,
    *,
    settle: bool = False,
) -> pd.DataFrame:
    """Stored items: tick some to label them, or one to see the models' views. Returns those."""
    if rows.empty:
        st.info("No item matches.")
        chosen = rows
    else:
        st.caption("Tick rows to label them; tick one to see what the models make of it.")
        chosen = pick(rows, columns, key, "multi-row")
    corrections.for_items(key, dataset, chosen, settle=settle)
    if len(chosen) == 1:
        verdicts.show(predict(chosen["text"]), EVERYDAY)
    return chosen
