"""Compare's view of what changed between its document and another."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from finsent.analysis import documents
from finsent.errors import FinSentError
from finsent.models import registry
from finsent.models.score_aspect import UNSURE
from finsent.ui import (
    charts,
    compare_input,
    compare_results,
    frame,
    memory,
    tables,
    uploads,
    waiting,
)
from finsent.ui.compare_results import Results

_SLOT = "other_document"
_LEAST_SENTENCES = 3  # With fewer on either side, an interval spans every possible change.
_MOST_LISTED = 30


class _Side(NamedTuple):
    name: str
    rows: pd.DataFrame


def _other() -> _Side | None:
    file = uploads.upload(_SLOT, "The document to compare with, such as the last quarter's call")
    if file is None:
        return None
    reader = uploads.opened(file, _SLOT).with_choices(split="sentences")
    if not reader.document:
        raise FinSentError(f"{file.name} is a table, not a document. Upload prose.")
    source = compare_input.read(file, reader, _SLOT)
    scoring = compare_results.scoring_of(source, [registry.leader()])
    waiting.for_scoring(scoring)
    return _Side(file.name, compare_results.of(source, scoring).rows) if scoring.ready else None


def _overall(before: _Side, after: _Side) -> None:
    overall = documents.change(before.rows, after.rows).iloc[0]
    change, margin = overall["change"], overall["margin"]
    is_clear = abs(change) > margin
    verdict = "could be chance" if not is_clear else "is up" if change > 0 else "is down"
    interval = "too short for an interval"
    if pd.notna(margin):
        interval = f"95% interval {change - margin:+z.2f} to {change + margin:+z.2f}"
    st.markdown(
        f"**{'The tone' if is_clear else 'The change in tone'} {verdict}**: from "
        f"{overall['before']:+z.2f} in {frame.plain(before.name)} to {overall['after']:+z.2f} in "
        f"{frame.plain(after.name)}, a change of {change:+z.2f} ({interval})."
    )


def _by(before: _Side, after: _Side, column: str) -> None:
    changes = pd.DataFrame(columns=["sentences before", "sentences after"])
    if column in before.rows and column in after.rows:
        changes = documents.change(before.rows, after.rows, column)
    sizes = changes[["sentences before", "sentences after"]]
    changes = changes[sizes.min(axis=1) >= _LEAST_SENTENCES].drop(UNSURE, errors="ignore")
    if changes.empty:
        st.caption(f"No {column} has {_LEAST_SENTENCES} sentences in both documents.")
        return
    names = [
        f"{name[:50]} ({old:,}; {new:,})"
        for name, old, new in sizes.loc[changes.index].itertuples()
    ]
    figure = charts.intervals(names, changes["change"], changes["margin"], "change in tone")
    charts.show(figure.update_layout(title=f"By {column}"), 120 + 28 * len(changes), key=column)


def _only_in(side: _Side, other: _Side, slot: str) -> None:
    identity = [each.rows[["text", "verdict"]].to_numpy().tolist() for each in (side, other)]
    alone = memory.remembered(
        slot, identity, lambda: documents.without_counterpart(side.rows, other.rows)
    )
    st.markdown(f"**Strong sentences only in {frame.plain(side.name)}**")
    if alone.empty:
        st.caption("None: each has a counterpart.")
        return
    alone = alone.head(_MOST_LISTED).rename(columns={"instead": "the other says instead"})
    tables.show(
        alone.filter(["verdict", "text", "speaker", "the other says instead"]), row_height=72
    )


def show(results: Results) -> None:
    other = None
    with st.container(), frame.plain_errors():
        other = _other()
    if other is None:
        return
    if results.is_provisional:
        st.info("The comparison appears once both documents have been read.")
        return
    before, after = other, _Side(results.source.reader.name, results.rows)
    if documents.judged(before.rows).empty:
        st.info(frame.plain(f"No sentence of {before.name} has a verdict."))
        return
    if st.toggle(frame.plain(f"{other.name} is the later one"), key="other_is_later"):
        before, after = after, before
    _overall(before, after)
    st.caption("Lines are 95% intervals. In brackets: the sentences before; and after.")
    for place, column in zip(st.columns(2, gap="medium"), ("section", "aspect"), strict=True):
        with place:
            _by(before, after, column)
    _only_in(after, before, "only_after")
    _only_in(before, after, "only_before")
