"""The Label page's Browse and Review views."""

from html import escape

import pandas as pd
import streamlit as st

from finsent.evaluation import agreement
from finsent.labelling import suggestions
from finsent.store import activity, items
from finsent.store.datasets import Dataset
from finsent.tasks.labels import most_likely
from finsent.ui import frame, history_view, item_tables, loop_view, memory, tables

_ITEMS_A_PAGE = 200
_MOST_REVIEWED = 1000
_QUOTED_CHARACTERS = 300


def _similar(dataset: Dataset, like: str) -> tuple[str, pd.DataFrame]:
    from finsent.labelling.similar import similar

    st.html(f"<b>Items like:</b> {escape(like[:_QUOTED_CHARACTERS])}")
    alike = memory.remembered("similar", (dataset, like), lambda: similar(dataset, like))
    rows = items.by_ids(alike["id"].tolist())
    with st.container(horizontal=True):
        cleared = {f"like{dataset.id}": None}
        st.button("Back to the search", on_click=st.session_state.update, args=(cleared,))
        queue = dataset, rows["id"].tolist(), f"It is like: {like[:_QUOTED_CHARACTERS]}"
        st.button("Label these by keyboard", on_click=loop_view.open_queue, args=queue)
    return f"like/{dataset.id}/{hash(like)}", rows


def _searched(dataset: Dataset) -> tuple[str, pd.DataFrame]:
    boxes = st.columns([4, 2, 2, 1])
    search = boxes[0].text_input("Search", placeholder="Words that the text holds", max_chars=500)
    label = boxes[1].selectbox("Label", dataset.labels, None, placeholder="Any")
    status = boxes[2].selectbox("Status", list(items.STATUSES), None, placeholder="Any")
    filters = hash((dataset.id, search, label, status))
    page = int(boxes[3].number_input("Page", 1, 10**6, key=f"page/{filters}"))
    key, offset = f"browse/{filters}/{page}", (page - 1) * _ITEMS_A_PAGE
    if held := tables.ticks(key).held:
        return key, items.by_ids(held)
    return key, items.find(
        dataset, search, label=label, status=status, limit=_ITEMS_A_PAGE, offset=offset
    )


def browse(dataset: Dataset) -> None:
    like = st.session_state.get(f"like{dataset.id}")
    key, rows = _similar(dataset, like) if like else _searched(dataset)
    models = suggestions.models_for(dataset, quick_only=True)
    for name in models:
        probabilities = suggestions.probabilities(name, rows, dataset.labels)
        rows[name] = most_likely(probabilities, dataset.labels)
    columns = ["text", "label", "original_label", *models, "split", "flag"]
    chosen = item_tables.correctable(dataset, rows, columns, key)
    if len(chosen) == 1:
        update = {f"like{dataset.id}": chosen["text"].item()}
        st.button("Find items like this one", on_click=st.session_state.update, args=(update,))
        if len(changes := activity.changes(dataset, item=int(chosen["id"].item()))):
            tables.show(changes[history_view.CHANGE_COLUMNS], labels=dataset.labels)


def _agreement(dataset: Dataset, votes: pd.DataFrame, conflicts: int) -> None:
    alpha = agreement.alpha(votes) if len(votes) else float("nan")
    with st.container(horizontal=True):
        st.metric("Annotators", votes["annotator"].nunique())
        st.metric("Items with several votes", f"{(votes['item_id'].value_counts() > 1).sum():,}")
        st.metric("Krippendorff's alpha", "none yet" if pd.isna(alpha) else f"{alpha:z.2f}")
        st.metric(
            "Conflicts", f"{conflicts:,}+" if conflicts == _MOST_REVIEWED else f"{conflicts:,}"
        )
    with st.container():
        if len(pairs := agreement.pairwise(votes, dataset.labels)):
            st.dataframe(pairs.round(2), hide_index=True)


def review(dataset: Dataset) -> None:
    votes = activity.votes(dataset)
    rows = items.find(dataset, status="in conflict", limit=_MOST_REVIEWED)
    _agreement(dataset, votes, len(rows))
    st.caption(
        "Each annotator's latest label is a vote, and the most votes win. A tie has no label and "
        "stays out of training. A settlement stands until someone settles the item anew."
    )
    listing = frame.views(["In conflict", "Settled"], "review_view")
    key = f"review/{dataset.id}/{listing}"
    if held := tables.ticks(key).held:
        rows = items.by_ids(held)
    elif listing == "Settled":
        rows = items.find(dataset, status="settled", limit=_MOST_REVIEWED)
    else:
        rows = rows.sort_values("label", key=pd.Series.notna, kind="stable")
    votes = votes[votes["item_id"].isin(rows["id"])]
    spelt = votes["annotator"].astype(str) + ": " + votes["label"].astype(str)
    rows["votes"] = rows["id"].map(spelt.groupby(votes["item_id"]).agg("; ".join))
    if_empty = {
        "In conflict": "No conflict. To measure agreement, set a shared part under Guidelines.",
        "Settled": "No item has been settled.",
    }
    columns = ["text", "label", "votes"]
    item_tables.correctable(dataset, rows, columns, key, kind="settle", if_empty=if_empty[listing])
