"""Importing a file. Nothing is stored until Import is pressed."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from finsent.errors import FinSentError
from finsent.files.choices import parse_label_set
from finsent.files.reader import Reader
from finsent.jobs import companies as company_jobs
from finsent.store import datasets, items, removal, transfer
from finsent.store.datasets import Dataset
from finsent.ui import actions, frame, pickers, uploads
from finsent.ui.actions import Outcome

_LABELS_HELP = "2 to 20 names, in order, with commas between. Empty: negative, neutral, positive."


def undo_import(dataset: Dataset, past: removal.PastImport) -> Outcome:
    undone = removal.undo_import(dataset, past)
    if undone.dataset_is_gone:
        pickers.choose(None)
    return Outcome(str(undone))


def _import(
    reader: Reader, name: str, just_imported: list[str], *, may_add: bool, train_only: bool
) -> Outcome:
    if unanswered := [question for question in reader.questions() if question.is_open]:
        raise FinSentError(f"Nothing was imported. First answer: {unanswered[0].prompt}")
    if name in datasets.stored() and not may_add:
        raise FinSentError(
            f"Nothing was imported, since {name} exists. Tick Add to it, or give another name."
        )
    imported = transfer.import_file(reader, name, train_only=train_only)
    just_imported.append(name)
    message = " ".join([imported.summary, *imported.account, *imported.notices])
    dataset, added = datasets.get(name), imported.added
    company_jobs.after_import(dataset)
    if added.added or added.relabelled:
        return Outcome(message, partial(undo_import, dataset, removal.imports(dataset)[0]))
    return Outcome(message)


def _for_a_new_dataset(reader: Reader, key: str) -> tuple[Reader, bool]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        spelt = st.text_input(
            "Its labels",
            key=f"{key}/label_set",
            placeholder="negative, neutral, positive",
            help=_LABELS_HELP,
            persist_state="session",
        )
        meaning = "Every row is trained on, and none evaluated."
        train_only = st.checkbox("Train-only", key=f"{key}/train_only", help=meaning)
    label_set = parse_label_set(spelt) if spelt.strip() else None
    return reader.with_choices(label_set=label_set), train_only


def form(reader: Reader, key: str, arrange: Callable[[Reader], Reader] = lambda r: r) -> None:
    """`arrange` lets the user choose columns, once it is known which dataset they are for."""
    pickers.in_use()
    proposal = reader.name.rpartition(".")[0] or reader.name
    left, right = st.columns([1, 3], vertical_alignment="bottom")
    name = left.text_input("Dataset", proposal, key=f"{key}/name", persist_state="session").strip()
    existing, may_add, train_only = datasets.stored().get(name), False, False
    with right:
        if existing:
            held = f"Add to it: {name} exists, with {items.progress(existing)[1]:,} items"
            may_add = st.checkbox(frame.plain(held), key=f"{key}/add/{existing.id}")
        else:
            reader, train_only = _for_a_new_dataset(reader, key)
    with st.container():
        reader = uploads.ask_labels(arrange(transfer.for_dataset(reader, name)), key)
    slot = actions.slot(f"import/{key}")
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button("Import", type="primary", key=f"{key}/import")
        where = f"the existing dataset {name}" if existing else f"a new dataset, {name}"
        st.text(f"Into {where}, with the labels {', '.join(reader.label_set)}.")
    just_imported = frame.dataset_to_choose()
    if pressed:
        importing = partial(
            _import, reader, name, just_imported, may_add=may_add, train_only=train_only
        )
        with st.spinner("Importing", show_time=True):
            slot.run((name, may_add), importing)
    slot.show()
    if just_imported:
        st.rerun()


def show() -> None:
    preview, questions = st.columns(2, gap="medium")
    with preview:
        label = f"{uploads.HELP}; or an export of Label Studio, doccano or Prodigy"
        file = uploads.upload("import", label)
    if not file:
        return

    def arrange(reader: Reader) -> Reader:
        with preview:
            reader = uploads.choose_split(reader, file.key)
            reader = uploads.choose_columns(reader, file.key, expanded=True)
        return uploads.ask_date_order(reader, file.key)

    with questions:
        form(uploads.opened(file, "import"), file.key, arrange)
