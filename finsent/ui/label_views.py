"""The Label page's views."""

from html import escape

import pandas as pd
import streamlit as st

from finsent.evaluation import agreement
from finsent.inference.prediction import predict
from finsent.jobs import control
from finsent.models.registry import EVERYDAY
from finsent.store import activity, annotators, datasets, events, items, jobs
from finsent.store.datasets import Dataset
from finsent.store.queues import Kind, Queue
from finsent.tasks.sentiment import LABELS
from finsent.ui import frame, identity, keyboard, tables, uploads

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
_PAGE = 200


def open_queue(dataset: Dataset, ids: list[int], reason: str) -> None:
    """Make the listed items the keyboard loop's queue."""
    chosen = Queue(dataset_id=dataset.id, kind="chosen", ids=ids[:5000], reason=reason)
    st.session_state.update(chosen=chosen, queue="chosen", label_view="Keyboard")
    st.session_state["dataset"] = dataset.name


@st.fragment(run_every=2)
def _scoring(name: str) -> None:
    dataset = datasets.get(name)
    job = control.score(dataset)
    if job.state in jobs.OPEN:
        st.progress(job.fraction, f"{job.stage or 'Starting'}. Queues fill as this goes.")
        return
    if job.state != jobs.DONE:
        st.warning(frame.plain(f"Scoring the queues stopped. {job.message or ''}"))
    if st.button("Score the queues again", type="tertiary", icon=":material/refresh:"):
        control.score(dataset, again=True)


def loop(dataset: Dataset) -> None:
    main, side = st.columns([3, 1], gap="medium")
    chosen: Queue | None = st.session_state.get("chosen")
    kinds = [k for k in QUEUES if k != "chosen" or (chosen and chosen.dataset_id == dataset.id)]
    if st.session_state.get("queue") not in kinds:
        linked = st.query_params.get("queue")
        st.session_state["queue"] = linked if linked in kinds else kinds[0]
    kind = side.selectbox("Queue", kinds, format_func=QUEUES.__getitem__, key="queue")
    if st.query_params.get("queue", kinds[0]) != kind:
        st.query_params["queue"] = kind
    search = side.text_input("Words to find", max_chars=500) if kind == "search" else ""
    queue = Queue(dataset_id=dataset.id, kind=kind, search=search)
    with main:
        if annotator := identity.name():
            annotator = datasets.checked_name(annotator, "annotator")
            keyboard.show(chosen if chosen and kind == "chosen" else queue, annotator)
        else:
            st.info("Type your name above and press Enter. Then keys 1, 2 and 3 label each item.")
    with side:
        st.html(
            f'<b>Guidelines</b><p style="white-space:pre-wrap">{escape(dataset.guidelines)}</p>'
        )
        with (
            st.popover("Edit", icon=":material/edit:"),
            st.form(f"settings{dataset.id}", border=False),
        ):
            guidelines = st.text_area("Guidelines", dataset.guidelines, 200, max_chars=20_000)
            overlap = st.slider(
                "Share of items that everyone labels (%)", 0, 100, dataset.overlap_percent
            )
            if st.form_submit_button("Save"):
                datasets.configure(dataset, guidelines=guidelines, overlap_percent=overlap)
                st.rerun()
        if annotator:
            _scoring(dataset.name)


def _with_views(rows: pd.DataFrame) -> pd.DataFrame:
    """The fast models' labels, which cost little enough to show for a whole page of items."""
    fast = EVERYDAY[:3]
    found = predict(rows["text"], fast)
    return rows.assign(**{name: found[f"{name}_label"].to_numpy() for name in fast})


def browse(dataset: Dataset) -> None:
    columns = ["text", "label", "original_label", *EVERYDAY[:3], "split", "flag"]
    like = st.session_state.get(f"like{dataset.id}")
    if like:
        from finsent.labelling.similar import similar

        st.html(f"<b>Items like:</b> {escape(like[:300])}")
        found = uploads.remembered("similar", (dataset, like), lambda: similar(dataset, like))
        rows = items.by_ids(found["id"].tolist())
        with st.container(horizontal=True):
            st.button(
                "Back to the search", on_click=st.session_state.pop, args=(f"like{dataset.id}",)
            )
            queue = dataset, rows["id"].tolist(), f"It is like: {like[:300]}"
            st.button("Label these by keyboard", on_click=open_queue, args=queue)
    else:
        boxes = st.columns([4, 2, 2, 1])
        search = boxes[0].text_input(
            "Search", placeholder="Words that the text holds", max_chars=500
        )
        label = boxes[1].selectbox("Label", LABELS, None, placeholder="Any")
        status = boxes[2].selectbox("Status", list(items.STATUSES), None, placeholder="Any")
        page = boxes[3].number_input(
            "Page", 1, 10**6, key=f"page{dataset.id}{search}{label}{status}"
        )
        offset = (int(page) - 1) * _PAGE
        rows = items.find(dataset, search, label=label, status=status, limit=_PAGE, offset=offset)
    chosen = tables.correctable(dataset, _with_views(rows), columns, f"browse{dataset.id}")
    if len(chosen) == 1:
        update = {f"like{dataset.id}": chosen["text"].item()}
        st.button("Find items like this one", on_click=st.session_state.update, args=(update,))
        if len(history := activity.changes(dataset, item=int(chosen["id"].item()))):
            tables.show(history[["at", "annotator", "kind", "label", "note", "undone"]])


def review(dataset: Dataset) -> None:
    votes = activity.votes(dataset)
    conflicts = items.find(dataset, status="in conflict", limit=1000)
    alpha = agreement.alpha(votes) if len(votes) else float("nan")
    with st.container(horizontal=True):
        st.metric("Annotators", votes["annotator"].nunique())
        st.metric("Items with several votes", f"{(votes['item_id'].value_counts() > 1).sum():,}")
        st.metric("Krippendorff's alpha", "none yet" if pd.isna(alpha) else f"{alpha:.2f}")
        st.metric("Conflicts", f"{len(conflicts):,}{'+' * (len(conflicts) == 1000)}")
    if len(pairs := agreement.pairwise(votes)):
        st.dataframe(pairs.round(2), hide_index=True)
    st.caption(
        "Each annotator's latest label is a vote, and the most votes win. A tie has no label and "
        "stays out of training. Labelling an item here settles it, in place of all earlier votes."
    )
    votes = votes[votes["item_id"].isin(conflicts["id"])]
    said = (votes["annotator"].astype(str) + ": " + votes["label"].astype(str)).groupby(
        votes["item_id"]
    )
    conflicts["votes"] = conflicts["id"].map(said.agg("; ".join))
    conflicts = conflicts.sort_values("label", key=pd.Series.notna, kind="stable")
    if conflicts.empty and f"done_review{dataset.id}" not in st.session_state:
        st.info("No conflict. To measure agreement, set a share for everyone under Guidelines.")
    else:
        tables.correctable(
            dataset, conflicts, ["text", "label", "votes"], f"review{dataset.id}", settle=True
        )


def history(dataset: Dataset) -> None:
    who = st.selectbox("Annotator", annotators.every(), None, placeholder="Everyone")
    changes = activity.changes(dataset, annotator=who)
    if changes.empty:
        st.info("Nothing has been changed in this dataset yet.")
        return
    st.caption("The latest 1,000 changes; times are UTC. Reverting adds an event and erases none.")
    columns = ["at", "annotator", "kind", "label", "text", "suggestion", "note", "undone"]
    chosen = tables.pick(changes, columns, "history", "multi-row")
    if st.button("Revert the ticked changes", disabled=chosen.empty):
        events.revert(identity.author(), uuids=chosen["uuid"].tolist())
        st.rerun()
    batches = activity.batches(dataset, who).set_index("batch")
    names = {
        batch: f"{row.annotator}, from {str(row.started)[:19]}: {row.changes:,} changes"
        for batch, row in batches.iterrows()
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help_text = "One sitting at the keyboard, or one bulk action."
        batch = st.selectbox("Batch", names, None, format_func=names.__getitem__, help=help_text)
        if st.button("Revert the batch", disabled=batch is None):
            events.revert(identity.author(), batch=str(batch))
            st.rerun()
