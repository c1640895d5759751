"""The download button. Streamlit's own can serve an older file's bytes, and hides errors."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from finsent.server import access, offers

_FOLDER = Path(__file__).with_name("download")
_HTML, _CSS, _JS = (
    (_FOLDER / f"button.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
)


def button(
    label: str,
    content: Callable[[], bytes],
    file_name: str,
    *,
    key: str | None = None,
    disabled: bool = False,
) -> None:
    """`content` runs at each click, outside the page's script, and so must not call Streamlit.

    A FinSentError that it raises is shown under the button.
    """
    held_as = f"download: {key or label}"
    # One token a button, so that a click that crosses a rerun still finds its file.
    offer = st.session_state.setdefault(held_as, offers.Offer(file_name, content))
    offer.file_name, offer.content = file_name, content
    component = st.components.v2.component(
        "finsent_download", html=_HTML, css=_CSS, js=_JS, isolate_styles=False
    )
    # With another file on offer the button is drawn anew, which clears the last one's error.
    shown = {"label": label, "disabled": disabled, "fileName": file_name}
    component(
        key=f"download-{offer.token}",
        data={"route": access.DOWNLOAD_ROUTE, "token": offer.token, **shown},
        width="content",
    )
