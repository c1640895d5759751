"""The preview in which a file's columns can be changed, and its questions answered."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import streamlit as st

from finsent.errors import FinSentError
from finsent.files.dates import AmbiguousDatesError, DateOrder
from finsent.files.reader import NONE, Choices, Reader, UnknownLabelsError
from finsent.tasks.sentiment import LABELS
from finsent.ui import frame

T = TypeVar("T")
_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")
HELP = "CSV, TSV, text, Excel, Parquet, JSON, JSON Lines, RSS or Atom"


def remembered(slot: str, identity: object, compute: Callable[[], T]) -> T:
    """`compute()`, kept for this browser tab until `identity` changes."""
    if st.session_state.get(slot, (None,))[0] != identity:
        st.session_state[slot] = identity, compute()
    value: T = st.session_state[slot][1]
    return value


def choose_columns(name: str, data: bytes, key: str, *, expanded: bool) -> Reader:
    """`key` names this one file, so that its answers never carry over to another."""
    sheet = st.session_state.get(f"{key}_sheet")
    reader = remembered("reader", (key, sheet), lambda: Reader(name, data, Choices(sheet=sheet)))
    proposed = reader.proposed
    columns, chosen = [NONE, *reader.table.columns], {}
    if len(columns) == 2 and len(reader.table.sheets) < 2 and proposed.text:
        return reader
    with st.expander("Columns and preview", expanded=expanded or not proposed.text):
        with st.container(horizontal=True):
            if len(sheets := reader.table.sheets) > 1:
                st.selectbox(
                    "Sheet", sheets, sheets.index(reader.table.sheet or ""), key=f"{key}_sheet"
                )
            for role in ("text", "label", "date", "ticker"):
                chosen[role] = st.selectbox(
                    f"{role.title()} column",
                    columns,
                    columns.index(getattr(proposed, role)),
                    format_func=lambda column: column or "(none)",
                    key=f"{key}_{sheet}_{role}",
                )
        st.dataframe(reader.head.head(5), hide_index=True)
    if not chosen["text"]:
        raise FinSentError(f"No text column was found in {name}. Choose one above.")
    answers = st.session_state.setdefault(f"{key}_answers", {})
    reader.choices = replace(reader.choices, **chosen, **answers)  # type: ignore[arg-type]
    return reader


def ask(error: FinSentError, key: str) -> None:
    """Put a reader's question to the user, and run again once it is answered."""
    answers = st.session_state.setdefault(f"{key}_answers", {})
    if isinstance(error, AmbiguousDatesError):
        st.warning(frame.plain(str(error).partition(" Say which")[0]))
        if order := st.radio("Which are they?", _ORDERS, index=None, horizontal=True):
            answers["date_order"] = order
            st.rerun()
    elif isinstance(error, UnknownLabelsError) and len(error.values) <= 12:
        st.warning(frame.plain(str(error).partition(" Say what")[0]))
        with st.container(horizontal=True):
            meanings = {
                value: st.selectbox(
                    f"{frame.plain(value)} means", LABELS, None, key=f"{key}={value}"
                )
                for value in error.values
            }
        if all(meanings.values()):
            answers["labels"] = answers.get("labels", {}) | meanings
            st.rerun()
    else:
        raise error


def save_as_dataset(reader: Reader, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        proposal = reader.name.rpartition(".")[0] or reader.name
        name = st.text_input("Dataset", proposal, key=f"{key}_name", help="New or existing.")
        train_only = st.checkbox("Train-only", help="Every row is trained on, and none evaluated.")
        if st.button("Import", type="primary", key=f"{key}_import"):
            st.session_state[f"{key}_importing"] = True
    if st.session_state.pop(f"{key}_importing", False):
        from finsent.store import transfer

        try:
            with st.spinner("Importing", show_time=True):
                added = transfer.import_file(reader, name, train_only=train_only)
        except (AmbiguousDatesError, UnknownLabelsError) as question:
            st.session_state[f"{key}_importing"] = True
            ask(question, key)
            return
        st.session_state["dataset"] = name.strip()
        st.success(frame.plain(transfer.summary(added, reader.unusable.count)))
        show_notices(reader.notices())


def show_notices(notices: list[str]) -> None:
    for notice in notices:
        st.warning(frame.plain(notice))
