"""Tables of stored items, whose ticked rows can be labelled in one step."""

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from finsent.inference.prediction import predict
from finsent.labelling import suggestions
from finsent.store import events, items
from finsent.store.corrections import of_texts
from finsent.store.datasets import Dataset
from finsent.tasks.events import Kind
from finsent.text import split
from finsent.ui import actions, company_verdicts, corrections, identity, tables, verdicts
from finsent.ui.actions import Outcome
from finsent.ui.tables import Picks


def _named(rows: pd.DataFrame) -> str:
    if len(rows) == 1:
        return corrections.quoted(rows["text"].item(), rows["company"].item())
    return f"{len(rows):,} items"


def _undo(ids: list[int], author: str, batch: str) -> Outcome:
    events.revert(author, batch=batch)
    rows = items.by_ids(ids)
    counts = rows["label"].fillna("unlabelled").value_counts()
    spelt = [label if len(counts) == 1 else f"{n:,} {label}" for label, n in counts.items()]
    return Outcome(f"Undone. {_named(rows)} now: {', '.join(map(str, spelt))}.")


def label_items(ids: list[int], state: Picks, author: str, kind: Kind, label: str) -> Outcome:
    batch, rows = events.label(ids, label, author, kind=kind), items.by_ids(ids)
    if state.ids:
        state.clear()
    verb = "Settled" if kind == "settle" else "Labelled"
    if not batch.size:
        return Outcome(f"You have {verb.lower()} {_named(rows)} as {label} already.")
    parts, others = [f"{verb} {_named(rows)} as {label}."], rows[rows["label"] != label]
    if settled := int(others["settled"].sum()):
        parts.append(f"Settled otherwise, and still so: {settled:,}. Review can settle them anew.")
    if outvoted := len(others) - settled:
        parts.append(f"Labelled otherwise by others: {outvoted:,}. Settle that under Review.")
    return Outcome(" ".join(parts), partial(_undo, ids, author, batch.id))


def _models_view(dataset: Dataset, text: str, company: object, layout: verdicts.Layout) -> None:
    labelled, names = of_texts([text]), suggestions.models_for(dataset)
    if not dataset.is_sentiment:
        st.html(f'<div class="fs-text">{escape(text)}</div>')
    elif isinstance(company, str):
        company_verdicts.show_one(text, company, labelled)
    else:
        verdicts.show(predict(text, names), names, labelled, layout)


def correctable(
    dataset: Dataset,
    rows: pd.DataFrame,
    columns: Sequence[str],
    key: str,
    *,
    kind: Kind = "label",
    if_empty: str = "No item matches.",
    explanation: DeltaGenerator | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Tick some rows to label them, or one to see the models' views. Returns the ticked ones.

    The views go below the table, or into `explanation`. `options` are those of `tables.show`.
    """
    state, slot = tables.ticks(key), actions.slot(f"items/{dataset.id}")
    chosen = tables.ticked(rows, state)
    ids = chosen["id"].tolist()
    # Above the table and always there, so that nothing else moves under a second click.
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        verb = "Settle" if kind == "settle" else "Label"
        st.markdown(f"{verb} the {len(ids):,} ticked as" if ids else "Tick rows first", width=170)
        apply = partial(label_items, ids, state, identity.author(), kind)
        corrections.label_buttons(slot, dataset.labels, tuple(ids), apply, disabled=not ids)
    slot.show()
    with st.container():
        if rows.empty:
            st.info(if_empty)
        else:
            known = rows.columns.intersection(["ticker", "date"]).difference(columns, sort=False)
            shown = [columns[0], "company", *columns[1:], *known]
            tables.tick_many(rows, shown, state, labels=dataset.labels, **options)
    if not dataset.train_only and (chosen["split"] != split.TRAIN).any():
        st.caption(corrections.HELD_OUT)
    if len(chosen) == 1:
        with explanation or st.container():
            text, company = chosen["text"].item(), chosen["company"].item()
            _models_view(dataset, text, company, "rows" if explanation else "cards")
    return chosen
