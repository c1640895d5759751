"""The Data page's Labels view: adding, renaming, describing, merging and removing labels."""

from functools import partial

import pandas as pd
import streamlit as st

from finsent.store import items, label_sets
from finsent.store.datasets import Dataset, Label
from finsent.tasks.labels import MAX_LABEL_LENGTH
from finsent.ui import actions, keyboard, pickers
from finsent.ui.actions import Outcome, Slot


def _add(dataset: Dataset, box: str) -> Outcome:
    label_sets.add(dataset, name := st.session_state[box].strip())
    return Outcome(f"{dataset.name} has the label {name}.")


def _save(dataset: Dataset, label: Label, key: str) -> Outcome:
    name, description = (st.session_state[f"{key}/{part}"].strip() for part in ("name", "about"))
    if description != label.description:
        label_sets.describe(dataset, label.name, description)
    if name == label.name:
        return Outcome(f"Saved {name}.")
    label_sets.rename(dataset, label.name, name)
    return Outcome(f"{label.name} is now {name}.")


def _merge(dataset: Dataset, name: str, into: str) -> Outcome:
    label_sets.merge(dataset, name, into)
    return Outcome(f"Merged {name} into {into}.", partial(_unmerge, dataset, name))


def _unmerge(dataset: Dataset, name: str) -> Outcome:
    label_sets.unmerge(dataset, name)
    return Outcome(f"{name} is a label of its own again, on the items that had it.")


def _remove(dataset: Dataset, name: str) -> Outcome:
    label_sets.remove(dataset, name)
    return Outcome(f"Removed {name}.")


def _listing(dataset: Dataset) -> None:
    counts = items.counts(dataset).groupby("label")["items"].sum()
    keys = dict(zip(dataset.labels, keyboard.LABEL_KEYS.upper(), strict=False))
    rows = [
        {
            "key": keys.get(label.name),
            "label": label.name,
            "items": counts.get(label.name, 0),
            "description": f"Merged into {label.merged_into}"
            if label.merged_into
            else label.description,
        }
        for label in dataset.label_set
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True, placeholder="", height="content")


def _edit(dataset: Dataset, label: Label, slot: Slot) -> None:
    key, name, fixed = f"label/{dataset.id}/{hash(label)}", label.name, dataset.is_built_in
    if label.merged_into:
        unmerging = (key, "unmerge"), partial(_unmerge, dataset, name)
        st.button("Undo the merge", key=f"{key}/unmerge", on_click=slot.run, args=unmerging)
        return
    with st.form(key):
        st.text_input("Name", name, MAX_LABEL_LENGTH, key=f"{key}/name", disabled=fixed)
        longest = label_sets.MAX_DESCRIPTION_LENGTH
        st.text_input("Description", label.description, longest, key=f"{key}/about")
        saving = object(), partial(_save, dataset, label, key)
        st.form_submit_button("Save", on_click=slot.run, args=saving)
    if fixed:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        others = [other for other in dataset.labels if other != name]
        into = st.selectbox("Merge it into", others, None, key=f"{key}/into")
        merging = (key, into), partial(_merge, dataset, name, into or "")
        st.button("Merge", key=f"{key}/{into}", disabled=not into, on_click=slot.run, args=merging)
        removing = (key, "remove"), partial(_remove, dataset, name)
        st.button("Remove", key=f"{key}/remove", on_click=slot.run, args=removing)


def show() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        dataset = pickers.dataset(pickers.in_use())
        _listing(dataset)
    slot = actions.slot(f"labels/{dataset.id}")
    with right:
        if dataset.is_built_in:
            st.caption("The models rely on this dataset's labels, so they can only be described.")
        else:
            box = f"new_label/{dataset.id}"
            with (
                st.form(f"{box}/form", border=False),
                st.container(horizontal=True, vertical_alignment="bottom"),
            ):
                st.text_input("New label", max_chars=MAX_LABEL_LENGTH, key=box)
                adding = object(), partial(_add, dataset, box)
                st.form_submit_button("Add", on_click=slot.run, args=adding)
        # After any change nothing is chosen, so that a second click finds no button.
        by_name = {label.name: label for label in dataset.label_set}
        name = st.selectbox(
            "Change", list(by_name), None, key=f"which/{dataset.id}/{dataset.revision}"
        )
        with st.container():
            if name:
                _edit(dataset, by_name[name], slot)
        slot.show()
