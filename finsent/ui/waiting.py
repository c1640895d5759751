"""Shows background work, and redraws the page as parts of it finish."""

import streamlit as st

from finsent.inference.background import Scoring, model_of
from finsent.models import versions


def for_scoring(scoring: Scoring, *, can_cancel: bool = False) -> None:
    shown = list(scoring.ready)

    def cancel() -> None:
        scoring.cancelled = True

    @st.fragment(run_every=0.5)
    def watch() -> None:
        scoring.wait()
        if scoring.ready != shown or not (name := scoring.waiting_for):
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            model = model_of(name)
            st.progress(
                min(scoring.fraction, 1.0), f"{model} is reading {len(scoring.texts):,} texts"
            )
            if can_cancel:
                st.button("Cancel", key=f"cancel/{id(scoring)}", on_click=cancel)

    if scoring.waiting_for:
        watch()
    elif scoring.cancelled and st.button("Cancelled. Resume", icon=":material/play_arrow:"):
        scoring.cancelled = False
        st.rerun()


def for_activation() -> None:
    """Redraw when another tab or the CLI activates a version."""
    drawn_with = versions.active()

    @st.fragment(run_every=3)
    def watch() -> None:
        if versions.active() != drawn_with:
            st.rerun()

    watch()
