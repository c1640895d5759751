"""Compare's view of what changed between its document and another."""

from html import escape
from typing import NamedTuple

import pandas as pd
import streamlit as st

from finsent.analysis import documents
from finsent.errors import FinSentError
from finsent.models.score_aspect import UNSURE
from finsent.text.figures import signed
from finsent.ui import (
    charts,
    compare_input,
    compare_results,
    frame,
    marks,
    memory,
    uploads,
    waiting,
)
from finsent.ui.compare_results import Results
from finsent.ui.lineups import Lineup

_SLOT = "other_document"
_LEAST_SENTENCES = 3  # With fewer on either side, an interval spans every possible change.
_MOST_LISTED = 30


class _Side(NamedTuple):
    name: str
    rows: pd.DataFrame


def _other(lineup: Lineup) -> _Side | None:
    file = uploads.upload(_SLOT, "The document to compare with, such as the last quarter's call")
    if file is None:
        return None
    reader = uploads.opened(file, _SLOT).with_choices(split="sentences")
    if not reader.document:
        raise FinSentError(f"{file.name} is a table, not a document. Upload prose.")
    source = compare_input.read(file, reader, _SLOT, st.container())
    scoring = compare_results.scoring_of(source, lineup, [lineup.leader])
    waiting.for_scoring(scoring)
    if not scoring.ready:
        return None
    return _Side(file.name, compare_results.of(source, scoring, lineup).rows)


def _overall(before: _Side, after: _Side) -> None:
    overall = documents.change(before.rows, after.rows).iloc[0]
    change, margin = overall["change"], overall["margin"]
    is_clear = abs(change) > margin
    verdict = "could be chance" if not is_clear else "is up" if change > 0 else "is down"
    interval = "too short for an interval"
    if pd.notna(margin):
        interval = f"95% interval {signed(change - margin)} to {signed(change + margin)}"
    st.markdown(
        f"**{'The tone' if is_clear else 'The change in tone'} {verdict}**: from "
        f"{signed(overall['before'])} in {frame.plain(before.name)} to {signed(overall['after'])} "
        f"in {frame.plain(after.name)}, a change of {signed(change)} ({interval})."
    )


def _changes(before: _Side, after: _Side) -> None:
    shared = [name for name in ("section", "aspect") if name in before.rows and name in after.rows]
    parts = [documents.change(before.rows, after.rows, column) for column in shared]
    sizes = ["sentences before", "sentences after"]
    changes = pd.concat(parts) if parts else pd.DataFrame(columns=sizes)
    changes = changes[changes[sizes].min(axis=1) >= _LEAST_SENTENCES].drop(UNSURE, errors="ignore")
    if changes.empty:
        st.caption(f"No section or aspect has {_LEAST_SENTENCES} sentences in both documents.")
        return
    names = [f"{name[:30]} ({old:,}; {new:,})" for name, old, new in changes[sizes].itertuples()]
    st.caption("By section and aspect (sentences before; after), with 95% intervals.")
    figure = charts.intervals(names, changes["change"], changes["margin"], "change in tone")
    charts.show(figure, 90 + 20 * len(changes))


def _sentence(row: pd.Series) -> str:
    speaker = row.get("speaker")
    notes = [speaker] if isinstance(speaker, str) and speaker else []
    if isinstance(row["instead"], str):
        notes.append(f"The other says instead: {row['instead']}")
    small = "".join(f'<div class="fs-note">{escape(note)}</div>' for note in notes)
    return f"<li>{marks.badge(row['verdict'])} {escape(row['text'])}{small}</li>"


def _only_in(side: _Side, other: _Side, slot: str) -> None:
    identity = [each.rows[["text", "verdict"]].to_numpy().tolist() for each in (side, other)]
    alone = memory.remembered(
        slot, identity, lambda: documents.without_counterpart(side.rows, other.rows)
    )
    listed = "".join(_sentence(row) for _, row in alone.head(_MOST_LISTED).iterrows())
    title = f"<b>Strong sentences only in {escape(side.name)}</b>"
    body = (
        f"<ul>{listed}</ul>" if listed else '<p class="fs-note">None: each has a counterpart.</p>'
    )
    st.html(f'<div class="fs-only-in">{title}{body}</div>')


def show(results: Results) -> None:
    (left, right), other = st.columns([7, 13]), None
    with left.container(gap="xsmall"), frame.plain_errors():
        other = _other(results.lineup)
    if other is None:
        return
    if results.is_provisional:
        right.info("The comparison appears once both documents have been read.")
        return
    before, after = other, _Side(results.source.reader.name, results.rows)
    if documents.judged(before.rows).empty:
        right.info(frame.plain(f"No sentence of {before.name} has a verdict."))
        return
    with right.container(horizontal=True):
        conclusion = st.container()
        if st.toggle("Swap them", key="other_is_later", help="If the second is the later one"):
            before, after = after, before
    with conclusion:
        _overall(before, after)
    with left.container(gap=None):
        _changes(before, after)
    now, earlier = right.columns(2)
    with now:
        _only_in(after, before, "only_after")
    with earlier:
        _only_in(before, after, "only_before")
