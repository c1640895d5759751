"""Choices that several pages share."""

from collections.abc import Mapping

import streamlit as st

from finsent.corpora.catalogue import CORPORA
from finsent.errors import FinSentError
from finsent.store.datasets import Dataset
from finsent.ui import frame

SAMPLE_NOTE = "The sample is model-written and model-labelled, with invented companies."


def dataset(options: Mapping[str, Dataset]) -> Dataset:
    """The choice follows the user from page to page, and stands in the address."""

    def remember() -> None:
        st.session_state["dataset"] = st.query_params["dataset"] = st.session_state["dataset_box"]

    linked = st.query_params.get("dataset")
    if linked and linked not in options:
        del st.query_params["dataset"]
        raise FinSentError(f"There is no dataset {linked}. Choose from: {', '.join(options)}.")
    wanted = st.session_state["dataset"] = linked or st.session_state.get("dataset")
    st.session_state["dataset_box"] = wanted if wanted in options else next(iter(options))
    return options[st.selectbox("Dataset", list(options), key="dataset_box", on_change=remember)]


def add_corpus(name: str, label: str) -> None:
    if st.button(label, key=f"add_{name}", icon=":material/download:", help=CORPORA[name].licence):
        from finsent.corpora import fetch

        with frame.plain_errors():
            with st.spinner("Adding"):
                fetch.add(name)
            st.session_state["dataset"] = name
            st.rerun()
