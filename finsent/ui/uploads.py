"""A file on a page: its upload, its columns, and the answers to the reader's questions.

Every widget's key names the one file, so that answers never carry over to another.
"""

from typing import Any, NamedTuple

import streamlit as st

from finsent.errors import FinSentError
from finsent.files.choices import NONE, ROLES, Choices
from finsent.files.questions import DateOrderQuestion, LabelsQuestion
from finsent.files.reader import Reader
from finsent.ui import frame, memory

HELP = "CSV, Excel, Parquet, JSON, RSS, text, PDF, Word or a saved web page, also as gz or zip"
_LASTING: dict[str, Any] = {"persist_state": "session"}
_PREVIEW_ROWS = 5
_PREVIEW_WIDTH = 900
_MOST_VALUES_ASKED = 24
_KEEP, _MAP = "Keep them as they are", "Say what each means"
_NO_LABEL = "(leave unlabelled)"


class File(NamedTuple):
    name: str
    data: bytes
    key: str


def forget(slot: str) -> None:
    if st.session_state.pop(f"{slot}/file", None):  # A new key empties the uploader.
        st.session_state[f"{slot}/round"] = st.session_state.get(f"{slot}/round", 0) + 1


def upload(slot: str, label: str) -> File | None:
    """The file stays while the user visits other pages, which Streamlit's own does not."""
    widget = f"{slot}/uploader/{st.session_state.get(f'{slot}/round', 0)}"

    def keep() -> None:
        given = st.session_state[widget]
        st.session_state[f"{slot}/file"] = given and File(
            given.name, given.getvalue(), given.file_id
        )

    in_the_box = st.file_uploader(label, key=widget, help=HELP, on_change=keep)
    file: File | None = st.session_state.get(f"{slot}/file")
    if file and not in_the_box:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Uploaded: {file.name}")
            st.button("Remove the file", type="tertiary", on_click=forget, args=(slot,))
    return file


def opened(file: File, slot: str) -> Reader:
    sheet = st.session_state.get(f"{file.key}/sheet")
    choices = Choices(sheet=sheet)
    return memory.remembered(
        f"{slot}/reader", (file.key, sheet), lambda: Reader(file.name, file.data, choices)
    )


def choose_split(reader: Reader, key: str) -> Reader:
    proposed = reader.split == "sentences"
    if st.toggle("Split into sentences", proposed, key=f"{key}/split", **_LASTING) == proposed:
        return reader
    return reader.with_choices(split="lines" if proposed else "sentences")


def choose_columns(reader: Reader, key: str, *, expanded: bool) -> Reader:
    table = reader.table
    has_no_choice = len(table.columns) == 1 and len(table.sheets) < 2 and reader.choices.text
    if reader.document or has_no_choice:
        return reader
    # Only what the user has changed: the reader's other proposals may follow from that.
    changed: dict[str, str] = st.session_state.setdefault(
        f"{key}/columns/{table.sheet}/{reader.split}", {}
    )
    reader = reader.with_choices(**changed)

    def note_the_choice(role: str) -> None:
        changed[role] = st.session_state[f"{key}/{role}"]

    title = "Columns and preview"
    box = (
        st.expander(title, expanded=True)
        if expanded
        else st.popover(title, type="tertiary", size="small")
    )
    with box, st.container(width="stretch" if expanded else _PREVIEW_WIDTH):
        with st.container(horizontal=True):
            if len(table.sheets) > 1:
                start = table.sheets.index(table.sheet or "")
                st.selectbox("Sheet", table.sheets, start, key=f"{key}/sheet", **_LASTING)
            for role in ROLES:
                st.session_state[f"{key}/{role}"] = getattr(reader.choices, role)
                st.selectbox(
                    f"{role.title()} column",
                    [NONE, *table.columns],
                    format_func=lambda column: column or "(none)",
                    key=f"{key}/{role}",
                    on_change=note_the_choice,
                    args=(role,),
                )
        st.dataframe(reader.head.head(_PREVIEW_ROWS), hide_index=True)
    if not reader.choices.text:
        raise FinSentError(f"No text column was found in {reader.name}. Choose one under {title}.")
    return reader


def ask_date_order(reader: Reader, key: str) -> Reader:
    for question in reader.questions(labels=False):
        assert isinstance(question, DateOrderQuestion)
        order = st.radio(
            frame.plain(question.prompt),
            question.options,
            index=None,
            horizontal=True,
            key=f"{key}/order/{question.column}",
            **_LASTING,
        )
        reader = reader.with_choices(date_order=order)
    return reader


def _meanings(question: LabelsQuestion, key: str) -> dict[str, str]:
    commonest = sorted(question.counts, key=lambda value: -question.counts[value])
    asked = set(commonest[:_MOST_VALUES_ASKED])
    boxes = {value: f"{key}={value}" for value in question.counts if value in asked}
    with st.container(horizontal=True):
        meanings = {
            value: st.selectbox(
                frame.plain(f"{value[:40]} means"),
                [*question.label_set, _NO_LABEL],
                None,
                key=box,
                help=f"Rows: {question.counts[value]:,}",
                placeholder="Choose",
                width=140,
                **_LASTING,
            )
            for value, box in boxes.items()
        }
    # Never filled in unasked: files code their labels in too many ways.
    if proposal := {value: label for value, label in question.proposal.items() if value in boxes}:
        spelt = ", ".join(f"{value[:40]} as {label}" for value, label in proposal.items())
        filled = {boxes[value]: label for value, label in proposal.items()}
        st.button(frame.plain(f"Take {spelt}"), on_click=st.session_state.update, args=(filled,))
    return {
        value: NONE if label == _NO_LABEL else label for value, label in meanings.items() if label
    }


def ask_labels(reader: Reader, key: str) -> Reader:
    for question in reader.questions():
        if not isinstance(question, LabelsQuestion):
            continue
        key = f"{key}/labels/{question.column}"
        with st.container(border=True):
            st.markdown(frame.plain(question.prompt))
            way = _MAP
            if question.as_they_are:
                way = st.radio(
                    "These labels",
                    (_KEEP, _MAP),
                    index=1,
                    horizontal=True,
                    key=f"{key}/way",
                    label_visibility="collapsed",
                    **_LASTING,
                )
            if way == _KEEP:
                reader = reader.with_choices(keep_labels=True)
            else:
                reader = reader.with_choices(labels=_meanings(question, key))
    return reader


def show_notices(notices: list[str]) -> None:
    for notice in notices:
        st.warning(frame.plain(notice))
