"""The parts of Train that show a training job, and what came of it."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from finsent.jobs import control
from finsent.models import versions
from finsent.models.card import Card, Comparison
from finsent.store import datasets, events, jobs
from finsent.store.schema import Job
from finsent.training import rows
from finsent.training.options import Options
from finsent.ui import downloads, frame, memory, tables

_FLIPS_HEIGHT = 245
_IDLE_SECONDS = 3  # How soon a colleague's job shows.


def labels_stamp() -> object:
    """Changes whenever a label that training reads may have."""
    return events.latest(), tuple(datasets.stored().values())


def standing_labels() -> pd.DataFrame:
    return memory.remembered("standing_labels", labels_stamp(), rows.standing)


def about(seconds: int) -> str:
    return f"about {seconds} s" if seconds < 120 else f"about {round(seconds / 60)} min"


def open_jobs() -> list[Job]:
    return [job for job in control.unfinished() if job.kind == jobs.TRAIN]


def watch(draw_progress: Callable[[], None]) -> None:
    """Draws that part often while jobs run, and the whole page when one starts or ends."""

    def state() -> list[int]:
        return [job.id for job in open_jobs()]

    drawn_with = state()

    @st.fragment(run_every=1 if drawn_with else _IDLE_SECONDS)
    def draw() -> None:
        if state() != drawn_with:
            st.rerun()
        draw_progress()

    draw()


def progress(job: Job) -> None:
    waiting = "Waiting its turn" if job.state == jobs.QUEUED else "Starting"
    st.progress(min(job.fraction, 1.0), frame.plain(job.stage or waiting))


def failure(job: Job, what: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.error(frame.plain(f"{what or job.subject} failed. {job.message}"))
        if (log := control.log_file(job.id)).exists():
            downloads.button("Download the log", log.read_bytes, log.name, key=f"log{job.id}")


def activation(card: Card, key: str) -> None:
    active = versions.active().get(card.model)
    if card.version == active:
        st.badge("Active", icon=":material/check:", color="green")
        return
    label = "Activate"
    if is_worse := bool(card.comparison and card.comparison.objection):
        label = "Activate all the same"
    elif (
        active and active not in versions.broken() and card.created < versions.card(active).created
    ):
        label = "Roll back to this"
    if st.button(label, key=f"{key}/{card.version}", type="secondary" if is_worse else "primary"):
        with frame.plain_errors():
            versions.activate(card.version, force=True)
            st.rerun()


def refusal(cards: Sequence[Card], options: Options, key: str) -> None:
    """Why those versions, which share an objection, are not active, and what to do about it."""
    comparison, models = cards[0].comparison, [card.model for card in cards]
    assert comparison
    cause = comparison.cause if comparison.cause in datasets.every() else None
    reason = f"Not activated ({', '.join(models)}): {comparison.objection}."
    if cause and cause not in reason:
        reason += f" The likeliest cause is the new labels of {cause}."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(frame.plain(reason))
        if not cause:
            return
        others = rows.without(cause, options)
        if others.datasets and st.button(frame.plain(f"Train without {cause}"), key=key):
            with frame.plain_errors():
                for model in models:
                    control.train(model, others, activate=True)
                st.rerun()
        if st.button("Undo its import…", key=f"{key}/manage"):
            st.session_state["data_view"] = "Manage"
            st.switch_page("pages/data.py", query_params={"dataset": cause})


def link_to_evaluate(old: str, new: str) -> None:
    """The older version may have been deleted since."""
    if old in {card.version for card in versions.cards()}:
        st.page_link(
            "pages/evaluate.py",
            label="Compare old and new on any dataset",
            icon=":material/compare_arrows:",
            query_params={"old": old, "new": new},
        )


def flips(comparison: Comparison) -> None:
    """The verdicts stand before the text, which may be wider than the page."""
    if not comparison.flipped:
        st.caption("No validation row changed its verdict.")
        return
    flipped = pd.DataFrame([flip.model_dump() for flip in comparison.flipped])
    flipped = flipped.rename(columns={"old": "before", "new": "now"})
    height = _FLIPS_HEIGHT if len(flipped) > 5 else "auto"
    tables.show(flipped[["before", "now", "label", "text"]], text_width=700, height=height)
