"""HTML whose parts can be picked: the rows of a list, or the sentences of a document.

Streamlit's own table gives all rows one height, and so either cuts long texts or shows few rows.
"""

from collections.abc import Callable, Hashable
from pathlib import Path

import streamlit as st

_FOLDER = Path(__file__).with_name("picking")
_CSS, _JS = ((_FOLDER / f"picking.{kind}").read_text(encoding="utf-8") for kind in ("css", "js"))
_BOX = '<div class="fs-picking" role="group" tabindex="0"></div>'


def show(
    name: str,
    html: str,
    picked: int | None,
    choose: Callable[[int], None],
    *,
    subject: Hashable,
    order: str = "",
    ask: Callable[[str], None] = lambda request: None,
) -> None:
    """`html` holds an `.fs-scroll`, which goes back to its top when `order` changes.

    A click gives `choose` a part's `data-pick`, or `ask` a control's `data-ask`. A late click on
    another `subject` gives nothing.
    """
    key = f"picking{abs(hash((name, subject)))}"

    def note_the_pick() -> None:
        if isinstance(part := st.session_state[key].get("picked"), int):
            choose(part)

    def note_the_request() -> None:
        if isinstance(request := st.session_state[key].get("asked"), str):
            ask(request)

    component = st.components.v2.component(
        "finsent_picking", html=_BOX, css=_CSS, js=_JS, isolate_styles=False
    )
    component(
        key=key,
        data={"name": name, "html": html, "picked": picked, "order": order},
        on_picked_change=note_the_pick,
        on_asked_change=note_the_request,
    )
