"""Train's view for one model: a rebuild, a paper's recipe, or an update with settings."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from finsent.jobs import control
from finsent.models import versions
from finsent.models.card import Card
from finsent.models.registry import leader, recipe, trainable
from finsent.progress import Epoch
from finsent.store import datasets, jobs
from finsent.store.schema import Job
from finsent.training import rows
from finsent.training.options import Options
from finsent.ui import charts, frame, job_view, pickers

_SPEEDS = {"Update": False, "Full rebuild": True}
_ENDED_JOBS = 3


def _settings(model: str, *, full: bool) -> dict[str, object]:
    """Only those that the recipe takes."""
    takes = set(recipe(model).settings)
    if not full:  # An update keeps its encoder, and the leading model has no teacher but itself.
        takes -= {"base", "distil"} if recipe(model).leads else {"base"}
    own: dict[str, Any] = {"value": None, "placeholder": "The recipe's own"}
    widgets: dict[str, Callable[[], object]] = {
        "epochs": lambda: st.number_input("Epochs", 1, 200, **own),
        "batch_size": lambda: st.number_input("Batch size", 1, 8192, **own),
        "learning_rate": lambda: st.number_input("Learning rate", 1e-7, 1.0, format="%g", **own),
        "distil": lambda: st.checkbox(f"Learn from the {leader()}'s labels too", True),
        "base": lambda: st.text_input("Encoder (Hugging Face name or folder)") or None,
        "vectors": lambda: st.text_input("Path of a word2vec file") or None,
    }
    seed = st.number_input("Seed", 0, 2**31 - 1)
    return {"seed": seed} | {name: widget() for name, widget in widgets.items() if name in takes}


def _options(model: str) -> Options:
    help_text = "An update adds your labels to what the model knows. A rebuild starts again."
    full, chosen = True, None
    if recipe(model).updatable:
        full = _SPEEDS[st.radio("How", _SPEEDS, horizontal=True, help=help_text)]
    if full and not recipe(model).corpora:
        names = list(rows.usable())
        real = [name for name in names if name != datasets.SAMPLE]
        chosen = st.multiselect("Datasets", names, real if len(real) > 1 else names)
    with st.expander("Settings"):
        given = _settings(model, full=full)
    return Options.model_validate({"full": full, "datasets": chosen, **given})


def _start(model: str) -> None:
    present = pickers.in_use()
    if missing := [name for name in recipe(model).corpora if name not in present]:
        st.info(f"{model} needs {' and '.join(missing)}.")
        for name in missing:
            pickers.add_corpus(name, f"Add {name}")
        return
    options = _options(model)
    activate = st.checkbox("Activate it, unless it is clearly worse", True)
    seconds = control.estimate_seconds(model, options, job_view.standing_labels())
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button("Start training", type="primary", icon=":material/play_arrow:")
        st.caption(job_view.about(seconds).capitalize())
    if pressed:
        control.train(model, options, activate=activate)


def _result(job: Job, card: Card) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Made `{card.version}` in {card.seconds:.0f} s.", width="content")
        job_view.activation(card, f"activate{job.id}")
    if not (comparison := card.comparison):
        return
    st.markdown("\n".join(f"- {frame.plain(line)}" for line in comparison.lines()))
    if comparison.objection and card.version != versions.active().get(card.model):
        job_view.refusal([card], Options.model_validate_json(job.options), f"without{job.id}")
    job_view.link_to_evaluate(comparison.previous, card.version)
    if comparison.flipped and st.toggle("Show the verdicts that flipped", key=f"flips{job.id}"):
        job_view.flips(comparison)


def _job(job: Job, stored: set[str]) -> None:
    if job.device:
        st.text(f"Device: {job.device}")
    if job.state in jobs.OPEN:
        job_view.progress(job)
        st.button("Cancel", key=f"cancel{job.id}", on_click=control.cancel, args=(job.id,))
    elif job.state == jobs.FAILED:
        job_view.failure(job)
    elif job.version in stored:
        _result(job, versions.card(job.version))
    if epochs := [Epoch(**point) for point in json.loads(job.curves)]:
        charts.show_curves(epochs, f"job{job.id}")


def _recent_jobs(*, running: bool) -> None:
    recent = job_view.open_jobs()
    if not running:
        ended = jobs.recent(jobs.TRAIN, limit=len(recent) + _ENDED_JOBS)
        recent = [job for job in ended if job.state not in jobs.OPEN]
    stored = {card.version for card in versions.cards()}
    for job in recent:
        with st.expander(f"Job {job.id}: {job.subject}, {job.state}", running or job is recent[0]):
            _job(job, stored)


def show() -> None:
    left, right = st.columns([2, 3], gap="large")
    with left, frame.plain_errors():
        model = st.selectbox("Model", trainable())
        st.caption(recipe(model).summary)
        _start(model)
    with right:
        job_view.watch(partial(_recent_jobs, running=True))
        _recent_jobs(running=False)
        if not jobs.recent(jobs.TRAIN, limit=1):
            st.info("No job yet. Jobs run on a GPU if there is one, and go on if you leave.")
