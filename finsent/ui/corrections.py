"""Correcting a label where it is seen, with undo."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import streamlit as st

from finsent.tasks.sentiment import LABELS
from finsent.text import split
from finsent.ui import identity
from finsent.ui.palette import SIGNED

if TYPE_CHECKING:
    import pandas as pd

    from finsent.store.datasets import Dataset

HELD_OUT = "On a held-out item, a correction sharpens the measurement and is not trained on."


def buttons(key: str, prompt: str, apply: Callable[[str], tuple[str, str]]) -> None:
    """`apply` stores a label, and returns the batch that undoes it and what to tell the user."""

    def choose(label: str) -> None:
        st.session_state[f"done_{key}"] = apply(label)

    def undo() -> None:
        from finsent.store import events

        events.revert(identity.author(), batch=st.session_state.pop(f"done_{key}")[0])

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(prompt, width="content")
        for label in LABELS if prompt else ():
            st.button(SIGNED[label], key=f"{key}_{label}", on_click=choose, args=(label,))
        if done := st.session_state.get(f"done_{key}"):
            st.button("Undo", key=f"{key}_undo", icon=":material/undo:", on_click=undo)
    if done:
        st.success(done[1])


def for_text(text: str, suggestion: str) -> None:
    def apply(label: str) -> tuple[str, str]:
        from finsent.store import datasets, importing, items

        batch = importing.correct(text, label, identity.author(), suggestion=suggestion)
        held_out = items.is_held_out(importing.key_number(text), datasets.stored().values())
        then = (
            f"This text is held out in a dataset. {HELD_OUT}"
            if held_out
            else "The next training on the Train page learns it."
        )
        return batch, f"Saved as {label}. {then}"

    buttons(f"text{hash(text)}", "Wrong? Correct it to", apply)


def for_items(
    key: str, dataset: "Dataset", chosen: "pd.DataFrame", *, settle: bool = False
) -> None:
    from finsent.store import events, items

    ids: Sequence[int] = chosen["id"].tolist()

    def apply(label: str) -> tuple[str, str]:
        batch = events.label(ids, label, identity.author(), kind="settle" if settle else "label")
        message = f"Labelled {len(ids):,} item{'s' * (len(ids) != 1)} {label}."
        if outvoted := int((items.by_ids(ids)["label"] != label).sum()):
            message += f" Others labelled {outvoted} of them otherwise: settle that under Review."
        # New keys clear the ticks, which would otherwise pass to other rows as the list changes.
        st.session_state["table_round"] = st.session_state.get("table_round", 0) + 1
        return batch, message

    if not ids and f"done_{key}" not in st.session_state:
        return
    count = "this item" if len(ids) == 1 else f"these {len(ids):,}"
    buttons(key, f"Label {count} as" if ids else "", apply)
    if not dataset.train_only and (chosen["split"] != split.TRAIN).any():
        st.caption(HELD_OUT)
