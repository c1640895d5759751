"""What a browser tab keeps between runs of its page."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from finsent.store import events
from finsent.store.datasets import Dataset

T = TypeVar("T")


def remembered(slot: str, identity: object, compute: Callable[[], T]) -> T:
    """`compute()`, kept for this browser tab until `identity` changes."""
    if st.session_state.get(slot, (None,))[0] != identity:
        st.session_state[slot] = identity, compute()
    value: T = st.session_state[slot][1]
    return value


def of_items(slot: str, dataset: Dataset, read: Callable[[Dataset], T]) -> T:
    """`read(dataset)`, kept until an import or a label may have changed it."""
    return remembered(slot, (dataset, events.latest()), lambda: read(dataset))


def enter_page(title: str) -> None:
    remembered("page", title, dict)


def on_this_page(key: str, start: Callable[[], T]) -> T:
    """An object that lasts until the user goes to another page."""
    kept: dict[str, T] = st.session_state["page"][1]
    if key not in kept:
        kept[key] = start()
    return kept[key]
