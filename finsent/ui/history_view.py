"""The Label page's History view: who changed what, and reverting it."""

from functools import partial

import pandas as pd
import streamlit as st

from finsent.store import activity, annotators, events
from finsent.store.datasets import Dataset
from finsent.ui import actions, corrections, identity, tables
from finsent.ui.actions import Outcome, Slot
from finsent.ui.tables import Picks

CHANGE_COLUMNS = ["at", "annotator", "kind", "before", "label", "undone", "note"]
_COLUMNS = ["text", "company", *CHANGE_COLUMNS, "suggestion"]
_TEXT_WIDTH = 420


def _changes(count: int) -> str:
    return "1 change" if count == 1 else f"{count:,} changes"


def _restore(author: str, batch: str) -> Outcome:
    return Outcome(f"Brought back {_changes(events.revert(author, batch=batch).size)}.")


def _reverted(author: str, what: str, reverting: events.Batch) -> Outcome:
    if not reverting.size:
        return Outcome(f"Nothing to revert {what}: that has been undone already.")
    undo = partial(_restore, author, reverting.id)
    return Outcome(f"Reverted {_changes(reverting.size)} {what}.", undo)


def _revert_ticked(author: str, chosen: pd.DataFrame, state: Picks) -> Outcome:
    reverting = events.revert(author, uuids=chosen["uuid"].tolist())
    if state.ids:
        state.clear()
    what = f"by {', '.join(chosen['annotator'].unique())}"
    if chosen["item_id"].nunique() == 1:
        what += f" to {corrections.quoted(chosen['text'].iloc[0], chosen['company'].iloc[0])}"
    return _reverted(author, what, reverting)


def _revert_batch(author: str, batch: str, name: str, box: str) -> Outcome:
    outcome = _reverted(author, f"of the batch of {name}", events.revert(author, batch=batch))
    st.session_state[box] = None
    return outcome


def _batches(dataset: Dataset, who: str | None, slot: Slot) -> None:
    box = f"batch/{dataset.id}/{who}"
    # The box knows a choice by its wording, which therefore holds nothing that can change.
    names = {
        row.batch: f"{row.annotator}, from {str(row.started)[:19]} (#{str(row.batch)[:4]})"
        for row in activity.batches(dataset, who, also=st.session_state.get(box)).itertuples()
    }
    help_text = "One sitting at the keyboard, one bulk action, or one revert."
    batch = st.selectbox("Batch", names, None, names.__getitem__, key=box, help=help_text)
    revert = partial(_revert_batch, identity.author(), str(batch), names.get(batch, ""), box)
    size = f": {_changes(activity.size_of_batch(str(batch)))}" if batch else ""
    st.button(
        f"Revert the batch{size}",
        key=f"revert/{batch}",
        disabled=batch is None,
        on_click=slot.run,
        args=(batch, revert),
    )


def show(dataset: Dataset) -> None:
    slot = actions.slot(f"history/{dataset.id}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        everyone = annotators.every()
        who = st.selectbox("Annotator", everyone, None, key="whose", placeholder="Everyone")
        _batches(dataset, who, slot)
    state = tables.ticks(f"history/{dataset.id}/{who}")
    changes = activity.changes(dataset, annotator=who, ids=state.held or None)
    chosen = tables.ticked(changes, state)
    ticked = tuple(chosen["id"].tolist())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Revert the ticked changes",
            key=f"revert/{hash(ticked)}",
            disabled=chosen.empty,
            on_click=slot.run,
            args=(ticked, partial(_revert_ticked, identity.author(), chosen, state)),
        )
        st.caption(
            f"The latest {activity.MOST_CHANGES:,} changes; times are UTC. The list holds still "
            "while rows are ticked. Reverting adds an event and erases none."
        )
    slot.show()
    if changes.empty:
        st.info("Nothing has been changed in this dataset yet.")
    else:
        tables.tick_many(changes, _COLUMNS, state, labels=dataset.labels, text_width=_TEXT_WIDTH)
