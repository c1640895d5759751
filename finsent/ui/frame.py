"""What all pages share: their style, and messages in which users' text stays text."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from finsent.errors import FinSentError, cause
from finsent.ui import memory

_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
_PRELOAD = Path(__file__).with_name("preload.js").read_text(encoding="utf-8")
_STATIC = Path(st.__file__).with_name("static")
_HEAVY = [
    path.relative_to(_STATIC).as_posix()
    for part in ("PlotlyChart", "DataFrame")
    for path in _STATIC.glob(f"static/js/{part}.*.js")
]
# Streamlit swaps these for emoji and symbols even when they are escaped.
_SWAPPED = re.compile(r":(?=[\w/+-]+:)|-(?=[->]\s)|<(?=[-=])|[>~](?==)")


def style() -> None:
    st.html(f"<style>{_STYLE}</style>")
    with st.container(key="preload"):
        st.html(
            f"<script>({_PRELOAD})({json.dumps(_HEAVY)})</script>", unsafe_allow_javascript=True
        )


def plain(text: str) -> str:
    """Markdown that shows the text as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", _SWAPPED.sub("\\g<0>\u2060", text))


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except FinSentError as error:
        st.error(plain(str(error)))


def unexpected(error: Exception) -> bool:
    st.error(plain(cause(error)))
    return True


def dataset_to_choose() -> list[str]:
    """Long work puts its dataset's name here, since the user may have left its page by then."""
    waiting: list[str] = st.session_state.setdefault("dataset_to_choose", [])
    return waiting


def _keep_dataset_in_address() -> None:
    """A page's link clears the address, and a reload clears the session: each mends the other."""
    while waiting := dataset_to_choose():
        st.query_params["dataset"] = waiting.pop(0)
    linked, chosen = st.query_params.get("dataset"), st.session_state.get("dataset")
    if linked and linked != chosen:
        st.session_state.update(dataset=linked, dataset_id=None)
    elif chosen and not linked:
        st.query_params["dataset"] = chosen


def heading(title: str, purpose: str) -> None:
    """Every page starts with this."""
    memory.enter_page(title)
    _keep_dataset_in_address()
    st.html(f'<div class="fs-heading"><h1>{title}</h1><span>{purpose}</span></div>')


def views(names: Sequence[str], key: str) -> str:
    """Like tabs, but only the chosen one is computed."""
    if st.session_state.get(key) not in names:
        st.session_state[key] = names[0]
    chosen = st.segmented_control(
        "View", names, key=key, required=True, label_visibility="collapsed"
    )
    return chosen or names[0]
