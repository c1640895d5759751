"""Correcting a label where it is seen, with undo."""

from collections.abc import Callable, Hashable
from functools import partial

import pandas as pd
import streamlit as st

from finsent.store import corrections, datasets, events, items
from finsent.tasks import sentiment
from finsent.tasks.labels import Labels, folded
from finsent.ui import actions, frame, identity, palette
from finsent.ui.actions import Outcome, Slot

HELD_OUT = "On a held-out item, a correction sharpens the measurement and is not trained on."
_QUOTED_CHARACTERS = 70


def quoted(text: str, company: object = None) -> str:
    """Names a text, or a company in it, in a message."""
    start = " ".join(text[:_QUOTED_CHARACTERS].split())
    shown = f"“{start}…”" if len(text) > _QUOTED_CHARACTERS else f"“{start}”"
    return f"{company} in {shown}" if isinstance(company, str) else shown


def label_buttons(
    slot: Slot,
    labels: Labels,
    subject: Hashable,
    apply: Callable[[str], Outcome],
    *,
    disabled: bool = False,
) -> None:
    """Each button belongs to its `subject`, so a late click cannot reach another."""
    for label, style in palette.of(labels).items():
        st.button(
            frame.plain(style.shown),
            key=f"{slot.key}/{hash(subject)}/{label}",
            on_click=slot.run,
            args=((subject, label), partial(apply, label)),
            disabled=disabled,
            size="medium",
        )


def stored_label(labelled: pd.DataFrame, company: str | None = None) -> pd.Series | None:
    if labelled.empty:
        return None
    own = labelled[labelled["company"] == company if company else labelled["company"].isna()]
    return own.iloc[0] if len(own) else None


def _now(text: str, company: str | None) -> str:
    if (stored := stored_label(corrections.of_texts([text]), company)) is None:
        return f"{quoted(text, company)} has the models' verdict again."
    return f"{quoted(text, company)} is {stored['label']} again, as {stored['annotator']} said."


def _undo(text: str, company: str | None, author: str, batch: str) -> Outcome:
    events.revert(author, batch=batch)
    return Outcome(f"Undone. {_now(text, company)}")


def _correct(
    text: str, company: str | None, author: str, suggestion: str | None, label: str
) -> Outcome:
    batch = corrections.correct(text, label, author, company=company, suggestion=suggestion)
    if not batch.size:
        return Outcome(f"You have labelled {quoted(text, company)} {label} already.")
    then = "The next training on the Train page learns it."
    if items.is_held_out(text, datasets.stored().values()):
        then = f"This text is held out in a dataset. {HELD_OUT}"
    undo = partial(_undo, text, company, author, batch.id)
    return Outcome(f"Saved as {label}: {quoted(text, company)}. {then}", undo)


def _withdraw(text: str, company: str | None, author: str) -> Outcome:
    batch = corrections.withdraw(text, author, company=company)
    undo = partial(_undo, text, company, author, batch.id) if batch.size else None
    return Outcome(f"Your label is removed. {_now(text, company)}", undo)


def text_slot() -> Slot:
    return actions.slot("text")


def buttons_for(
    slot: Slot,
    text: str,
    suggestion: str | None,
    labelled: pd.DataFrame,
    company: str | None = None,
) -> None:
    """For the text, or for one company in it. They report to the `slot`."""
    author, subject = identity.author(), (text, company)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if not company:
            st.caption("Correct it to", width="content")
        correct = partial(_correct, text, company, author, suggestion)
        label_buttons(slot, sentiment.LABELS, subject, correct)
        stored = stored_label(labelled, company)
        is_own = stored is not None and folded(stored["annotator"]) == folded(author)
        if stored is not None and is_own and stored["dataset"] == datasets.CORRECTIONS:
            st.button(
                "Remove my label",
                key=f"withdraw/{hash(subject)}",
                type="tertiary",
                size="medium",
                on_click=slot.run,
                args=(subject, partial(_withdraw, text, company, author)),
            )


def for_text(
    text: str, suggestion: str | None, labelled: pd.DataFrame, company: str | None = None
) -> None:
    """The buttons, with what they did below them."""
    slot = actions.slot(f"company/{hash((text, company))}") if company else text_slot()
    buttons_for(slot, text, suggestion, labelled, company)
    slot.show()
