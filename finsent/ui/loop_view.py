"""The Label page's Keyboard view: the loop, its queue and the guidelines."""

from html import escape

import streamlit as st

from finsent.jobs import control
from finsent.labelling import suggestions
from finsent.store import datasets, jobs
from finsent.store.datasets import Dataset
from finsent.store.queues import MOST_CHOSEN, Kind, Queue
from finsent.ui import actions, frame, identity, keyboard, pickers
from finsent.ui.actions import Outcome

QUEUES: dict[Kind, str] = {
    "unreviewed": "Unreviewed",
    "wrong": "Likely wrong labels",
    "disagree": "Models disagree",
    "unsure": "Least confident",
    "flagged": "Flagged",
    "skipped": "Skipped by me",
    "search": "A search",
    "chosen": "The chosen items",
}
_MOST_GUIDELINE_CHARACTERS = 20_000


def open_queue(dataset: Dataset, ids: list[int], reason: str) -> None:
    """Make the listed items the keyboard loop's queue."""
    chosen = Queue(dataset_id=dataset.id, kind="chosen", ids=ids[:MOST_CHOSEN], reason=reason)
    st.session_state.update(chosen=chosen, queue="chosen", label_view="Keyboard")
    pickers.choose(dataset.name)


@st.fragment(run_every=2)
def _scoring(dataset_id: int) -> None:
    with frame.plain_errors():
        dataset = datasets.by_id(dataset_id)
        job = control.score(dataset)
        if job.state in jobs.OPEN:
            st.progress(job.fraction, f"{job.stage or 'Starting'}. Queues fill as this goes.")
            return
        if job.state != jobs.DONE:
            st.warning(frame.plain(f"Scoring the queues stopped. {job.message or ''}"))
        if st.button("Score the queues again", type="tertiary", icon=":material/refresh:"):
            control.score(dataset, again=True)


def _queue(dataset: Dataset) -> Queue:
    chosen: Queue | None = st.session_state.get("chosen")
    left_out = set() if chosen and chosen.dataset_id == dataset.id else {"chosen"}
    if not suggestions.models_for(dataset):
        left_out.add("disagree")
    kinds = [kind for kind in QUEUES if kind not in left_out]
    if st.session_state.get("queue") not in kinds:
        linked = st.query_params.get("queue")
        st.session_state["queue"] = linked if linked in kinds else kinds[0]
    kind = st.selectbox("Queue", kinds, format_func=QUEUES.__getitem__, key="queue")
    if st.query_params.get("queue", kinds[0]) != kind:
        st.query_params["queue"] = kind
    if chosen and kind == "chosen":
        return chosen
    search = st.text_input("Words to find", max_chars=500) if kind == "search" else ""
    return Queue(dataset_id=dataset.id, kind=kind, search=search)


def _edit_guidelines(dataset: Dataset) -> None:
    slot = actions.slot(f"guidelines/{dataset.id}")
    # A draft stays in its box, and is checked against the guidelines that it was begun from.
    text_key = f"guidelines/{dataset.id}/{hash(dataset.guidelines)}"
    share_key = f"overlap/{dataset.id}/{dataset.overlap_percent}"

    def save() -> Outcome:
        draft, share = st.session_state[text_key], st.session_state[share_key]
        st.session_state["draft"] = dataset.id, draft
        datasets.configure(dataset, guidelines=draft, overlap_percent=share)
        del st.session_state["draft"]
        return Outcome("Saved.")

    owner, draft = st.session_state.get("draft", (None, ""))
    with st.popover("Edit", icon=":material/edit:"):
        with st.form(f"settings/{dataset.id}", border=False):
            start = draft if owner == dataset.id else dataset.guidelines
            st.text_area("Guidelines", start, 200, _MOST_GUIDELINE_CHARACTERS, key=text_key)
            share = "Share of items that everyone labels (%)"
            st.slider(share, 0, 100, dataset.overlap_percent, key=share_key)
            st.form_submit_button("Save", on_click=slot.run, args=(object(), save))
        slot.show()


def _guidelines(dataset: Dataset) -> None:
    meanings = [
        f"<p><b>{escape(label.name)}</b>: {escape(label.description)}</p>"
        for label in dataset.label_set
        if label.description and not label.merged_into
    ]
    text = f'<p style="white-space:pre-wrap">{escape(dataset.guidelines)}</p>'
    st.html(f"<b>Guidelines</b>{text}{''.join(meanings)}")
    _edit_guidelines(dataset)


def show(dataset: Dataset) -> None:
    main, side = st.columns([3, 1], gap="medium")
    with side:
        queue = _queue(dataset)
    with main:
        if annotator := identity.name():
            keyboard.show(dataset, queue, datasets.checked_name(annotator, "annotator"))
        else:
            st.info("Type your name above and press Enter. Then one key labels each item.")
    with side:
        _guidelines(dataset)
        if annotator:
            _scoring(dataset.id)
