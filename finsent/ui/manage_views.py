"""The Data page's views that change a dataset: its name, its imports, and whether it exists."""

from functools import partial

import pandas as pd
import streamlit as st

from finsent.store import datasets, items, removal
from finsent.store.datasets import Dataset
from finsent.ui import actions, frame, import_view, pickers
from finsent.ui.actions import Outcome, Slot


def _rename(dataset: Dataset, box: str) -> Outcome:
    datasets.rename(dataset, name := st.session_state[box])
    return Outcome(f"{dataset.name} is now {name.strip()}.")


def _archive(dataset: Dataset) -> Outcome:
    datasets.set_archived(dataset, True)
    pickers.choose(None)
    return Outcome(f"Archived {dataset.name}.", partial(_bring_back, dataset))


def _bring_back(dataset: Dataset) -> Outcome:
    datasets.set_archived(dataset, False)
    pickers.choose(dataset.name)
    return Outcome(f"{dataset.name} is back.")


def _delete(loss: removal.Loss) -> Outcome:
    removal.delete(loss)
    if not loss.dataset.archived:
        pickers.choose(None)
    return Outcome(f"Deleted {loss.dataset.name}.")


def _delete_button(dataset: Dataset, slot: Slot) -> None:
    key, is_sample = f"delete/{dataset.id}", dataset.name == datasets.SAMPLE
    if st.button("Delete…", key=key, icon=":material/delete:", disabled=is_sample):
        loss = removal.loss_from_deleting(dataset)
        slot.ask(dataset.id, str(loss), f"Delete {dataset.name} for good", partial(_delete, loss))


def _undo_import_button(dataset: Dataset, imports: list[removal.PastImport], slot: Slot) -> None:
    key = f"undo_import/{dataset.id}"
    if st.button("Undo the latest import…", key=key, icon=":material/undo:", disabled=not imports):
        past = imports[0]
        question = (
            f"This removes the {past.added:,} items that {past.source} added to {dataset.name}, "
            f"and takes back its labels on {past.relabelled:,} others. "
            "Items that people have worked on since then stay."
        )
        undo = partial(import_view.undo_import, dataset, past)
        slot.ask(dataset.id, question, f"Undo the import of {past.source}", undo)


def manage() -> None:
    slot = actions.slot("manage")
    left, right = st.columns([2, 3], gap="medium")
    with left:
        dataset = pickers.dataset(pickers.in_use())
    with right, st.form(f"rename/{dataset.id}", border=False):
        box, fixed = f"name/{dataset.id}/{dataset.name}", dataset.is_built_in
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("New name", dataset.name, key=box, disabled=fixed)
            renaming = object(), partial(_rename, dataset, box)
            st.form_submit_button("Rename", on_click=slot.run, args=renaming, disabled=fixed)
    imports = removal.imports(dataset)
    with st.container(horizontal=True):
        _undo_import_button(dataset, imports, slot)
        st.button(
            "Archive",
            key=f"archive/{dataset.id}",
            icon=":material/archive:",
            help="Hide it from pages and training. Its labels are kept, and it can come back.",
            disabled=dataset.name in datasets.PERMANENT,
            on_click=slot.run,
            args=(("archive", dataset.id), partial(_archive, dataset)),
        )
        _delete_button(dataset, slot)
    slot.show(dataset.id)
    if imports:
        listing = [(f"{i.at:%Y-%m-%d %H:%M}", i.source, i.added, i.relabelled) for i in imports]
        columns = ["imported (UTC)", "from", "items added", "items relabelled"]
        st.dataframe(pd.DataFrame(listing, columns=columns), hide_index=True)


def archived() -> None:
    slot = actions.slot("archived")
    shelved = {name: dataset for name, dataset in datasets.stored().items() if dataset.archived}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # Nothing is chosen unasked, or a second click would bring back the next one too.
        name = st.selectbox("Archived dataset", list(shelved), None, width=420)
        if dataset := shelved.get(name or ""):
            back = ("back", dataset.id), partial(_bring_back, dataset)
            st.button("Bring back", key=f"back/{dataset.id}", on_click=slot.run, args=back)
            _delete_button(dataset, slot)
            st.caption(frame.plain(f"{items.progress(dataset)[1]:,} items"))
    slot.show(dataset and dataset.id)
    if not shelved:
        st.info("No dataset is archived. Archive one that you no longer want under Manage.")
