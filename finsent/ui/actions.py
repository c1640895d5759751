"""Runs what a click asks for, says what came of it, and offers to take it back.

A second click can interrupt the first one's script at any use of `st.session_state`, so results
are kept in plain objects, which a callback is given when its button is drawn.
"""

import threading
from collections.abc import Callable, Hashable
from typing import NamedTuple

import streamlit as st

from finsent.errors import FinSentError
from finsent.ui import frame, memory


class Outcome(NamedTuple):
    message: str
    undo: "Action | None" = None
    failed: bool = False


Action = Callable[[], Outcome]


class _Confirmation(NamedTuple):
    subject: Hashable
    question: str
    verb: str
    action: Action


class Slot:
    """One place on a page where actions report."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.outcome: Outcome | None = None
        self._what: Hashable = None
        self._pending: _Confirmation | None = None
        self._count = 0
        self._running = threading.Lock()

    def run(self, what: Hashable, action: Action) -> None:
        """`what` names the action and its object. Doing it again never hides its first success."""
        with self._running:
            try:
                outcome = action()
            except FinSentError as error:
                outcome = Outcome(str(error), failed=True)
            has_succeeded = what == self._what and self.outcome and not self.outcome.failed
            if outcome.undo or not has_succeeded:
                self.outcome, self._what = outcome, what
                self._count += 1
            self._pending = None

    def ask(self, subject: Hashable, question: str, verb: str, action: Action) -> None:
        self._pending, self.outcome = _Confirmation(subject, question, verb, action), None
        self._count += 1

    def _cancel(self) -> None:
        self._pending = None

    def _show_confirmation(self, pending: _Confirmation) -> None:
        key = f"{self.key}/{self._count}"
        st.warning(frame.plain(pending.question))
        with st.container(horizontal=True):
            confirmed = {"on_click": self.run, "args": (key, pending.action)}
            st.button(frame.plain(pending.verb), key=f"{key}/yes", type="primary", **confirmed)  # type: ignore[arg-type]
            st.button("Cancel", key=f"{key}/no", on_click=self._cancel)

    def show(self, subject: Hashable = None) -> None:
        """A question that was asked about another `subject` is dropped."""
        with self._running, st.container():
            if self._pending and self._pending.subject != subject:
                self._pending = None
            if self._pending:
                self._show_confirmation(self._pending)
            elif self.outcome:
                self._show_outcome(self.outcome)

    def _show_outcome(self, outcome: Outcome) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            (st.error if outcome.failed else st.success)(frame.plain(outcome.message))
            if outcome.undo:
                key = f"{self.key}/{self._count}/undo"
                undoing = key, outcome.undo
                st.button("Undo", key=key, icon=":material/undo:", on_click=self.run, args=undoing)


def slot(key: str) -> Slot:
    return memory.on_this_page(f"actions/{key}", lambda: Slot(key))
