"""The one chosen dataset, which follows the user from page to page and stands in the address."""

from collections.abc import Mapping

import streamlit as st

from finsent.corpora import sample
from finsent.corpora.catalogue import CORPORA
from finsent.errors import FinSentError
from finsent.store import datasets
from finsent.store.datasets import Dataset
from finsent.ui import frame

SAMPLE_NOTE = "The sample is model-written and model-labelled, with invented companies."


def in_use() -> dict[str, Dataset]:
    sample.ensure()
    return datasets.every()


def choose(name: str | None) -> None:
    st.session_state.update(dataset=name, dataset_id=None, figures=None)
    if name:
        st.query_params["dataset"] = name
    else:
        st.query_params.pop("dataset", None)


def chosen_name(options: Mapping[str, Dataset]) -> str | None:
    """A dataset that someone has renamed stays the chosen one."""
    by_id = {dataset.id: name for name, dataset in options.items()}
    return by_id.get(st.session_state.get("dataset_id", 0)) or st.session_state.get("dataset")


def confirm(dataset: Dataset) -> None:
    if st.query_params.get("dataset") != dataset.name:
        choose(dataset.name)
    st.session_state["dataset_id"] = dataset.id


def not_found(name: str) -> FinSentError:
    return FinSentError(f"There is no dataset {name} in use. Choose another.")


def dataset(options: Mapping[str, Dataset]) -> Dataset:
    """If the chosen one is gone, no other takes its place unasked."""
    name = chosen_name(options) or next(iter(options))
    st.session_state["dataset_box"] = name if name in options else None
    st.selectbox(
        "Dataset",
        list(options),
        key="dataset_box",
        on_change=lambda: choose(st.session_state["dataset_box"]),
    )
    if name not in options:
        raise not_found(name)
    confirm(options[name])
    return options[name]


def add_corpus(name: str, label: str) -> None:
    if st.button(label, key=f"add_{name}", icon=":material/download:", help=CORPORA[name].licence):
        from finsent.corpora import fetch

        with frame.plain_errors():
            with st.spinner("Adding"):
                fetch.add(name)
            choose(name)
            st.rerun()
