"""Train's view of one dataset's own models."""

from functools import partial

import pandas as pd
import streamlit as st

from finsent.errors import FinSentError
from finsent.inference import dataset_models
from finsent.jobs import control, specialising
from finsent.labelling import given
from finsent.models import registry, versions
from finsent.models.card import Card
from finsent.store import jobs
from finsent.store.datasets import Dataset
from finsent.training.specialising import rows
from finsent.ui import actions, frame, job_view, memory, model_views, pickers
from finsent.ui.actions import Outcome


def _standing(dataset: Dataset) -> tuple[str, int | FinSentError]:
    """The digest of its labels, and how many can be learnt from or why none can."""
    every = given.labelled(dataset)
    try:
        return given.digest(every, dataset), len(rows.usable(every, dataset))
    except FinSentError as error:
        return given.digest(every, dataset), error


def _start(dataset: Dataset, count: int) -> None:
    st.text(f"{count:,} labelled texts to learn from: {', '.join(dataset.labels)}.")
    models = st.multiselect("Models", registry.specialisable(), registry.specialisable())
    is_running = control.is_running(jobs.SPECIALISE, dataset)
    if st.button(
        "Train for this dataset",
        key=f"specialise/{dataset.id}",
        type="primary",
        icon=":material/play_arrow:",
        disabled=is_running or not models,
    ):
        with frame.plain_errors():
            specialising.start(dataset, registry.quickest_first(models))
            st.rerun()
    st.caption("Each starts from its general model, which stays as it is.")


def _watch(dataset: Dataset) -> None:
    def state() -> object:
        return control.is_running(jobs.SPECIALISE, dataset), dataset_models.active(dataset)

    drawn_with = state()

    @st.fragment(run_every=1 if control.is_running(jobs.SPECIALISE, dataset) else 3)
    def draw() -> None:
        if state() != drawn_with:
            st.rerun()
        job = specialising.latest(dataset)
        if job and job.state in jobs.OPEN:
            job_view.progress(job)
            st.button("Cancel", key=f"cancel{job.id}", on_click=control.cancel, args=(job.id,))
        elif job and job.state == jobs.FAILED:
            job_view.failure(job, "Training")

    draw()


def _row(card: Card, digest: str) -> dict[str, str]:
    own = card.specialised
    assert own
    value, low, high = own.accuracy
    how = "cross-validated" if own.is_cross_validated else "held out"
    return {
        "model": card.model,
        "accuracy (95% interval)": f"{value:.0%} ({low:.0%} to {high:.0%})",
        "general model": "other labels" if own.general is None else f"{own.general:.0%}",
        "commonest label": f"{own.majority:.0%}",
        "measured on": f"{len(own.is_right):,}, {how}",
        "labels learnt": f"{own.learnt:,}" + ("" if own.digest == digest else ", changed since"),
    }


def _results(dataset: Dataset, digest: str) -> None:
    active = dataset_models.active(dataset)
    outdated = [model for model in versions.active_in(dataset.models_folder) if model not in active]
    if outdated:
        st.warning(f"Labels were added or merged. Train these again: {', '.join(outdated)}.")
    if not (best := dataset_models.best(dataset)):
        st.caption("Its own models will appear here, and on Compare, Words and Evaluate.")
        return
    listing = [_row(versions.card(version), digest) for version in active.values()]
    st.dataframe(pd.DataFrame(listing), hide_index=True)
    st.markdown(f"`{best}` leads: its probabilities fit the labels best, outside the test rows.")
    own = versions.card(active[best]).specialised
    if own and not own.beats_majority:
        st.warning("It is not clearly better than the commonest label. Label more items.")


def _activate(version: str) -> Outcome:
    versions.activate(version)
    return Outcome(f"{version} is active.")


def _delete(version: str) -> Outcome:
    versions.delete(version)
    return Outcome(f"Deleted {version}.")


def _versions(dataset: Dataset, cards: dict[str, Card]) -> None:
    slot, active = actions.slot("dataset_versions"), dataset_models.active(dataset).values()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        version = st.selectbox("Version", list(cards), key=f"version/{dataset.id}")
        if version in active:
            st.badge("Active", icon=":material/check:", color="green")
        elif dataset_models.fits(cards[version], dataset):
            activating = ("activate", version), partial(_activate, version)
            st.button("Activate", key=f"activate/{version}", on_click=slot.run, args=activating)
        question = f"Delete {version}? It cannot be brought back."
        asking = version, question, f"Delete {version} for good", partial(_delete, version)
        st.button("Delete…", key=f"delete/{version}", on_click=slot.ask, args=asking)
    slot.show(version)
    if own := cards[version].specialised:
        st.text(" ".join(own.lines()))
    model_views.card_details(cards[version])


def show() -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        dataset = pickers.dataset(pickers.in_use())
        identity = dataset.id, job_view.labels_stamp()
        digest, usable = memory.remembered("own_labels", identity, partial(_standing, dataset))
        if isinstance(usable, FinSentError):
            st.info(frame.plain(str(usable)))
        else:
            _start(dataset, usable)
    with right:
        _watch(dataset)
        _results(dataset, digest)
    if cards := {card.version: card for card in dataset_models.cards(dataset)}:
        with st.expander("Versions: each model keeps its latest and the one that it replaced"):
            _versions(dataset, cards)
