"""The Train page's parts for starting a run and watching jobs."""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from finsent.jobs import control
from finsent.models import versions
from finsent.models.registry import leader, recipe
from finsent.progress import Epoch
from finsent.store import datasets, items, jobs
from finsent.store.schema import Job
from finsent.training import rows
from finsent.training.options import Options
from finsent.ui import charts, downloads, frame, model_views, pickers, version_view

_SPEEDS = {"Update": False, "Full rebuild": True}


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
    help_text = "An update continues from the active version. A rebuild starts again."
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


def start(model: str) -> None:
    present = pickers.in_use()
    if missing := [name for name in recipe(model).corpora if name not in present]:
        st.info(f"{model} needs {' and '.join(missing)}.")
        for name in missing:
            pickers.add_corpus(name, f"Add {name}")
        return
    options = _options(model)
    if recipe(model).updatable and model in versions.active():
        seen = versions.card(versions.active()[model]).last_event
        unseen = items.corrected_since(rows.usable().values(), seen)
        missed = f"not seen **{unseen:,}** {'correction' if unseen == 1 else 'corrections'}"
        st.markdown(f"The active version has {missed if unseen else 'seen every correction'}.")
    activate = st.checkbox("Activate it, unless it is clearly worse", True)
    seconds = control.estimate_seconds(model, options)
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button("Start training", type="primary", icon=":material/play_arrow:")
        st.caption(f"About {seconds} s" if seconds < 120 else f"About {round(seconds / 60)} min")
    if pressed:
        with frame.plain_errors():
            control.train(model, options, activate=activate)


def _job(job: Job, stored: set[str]) -> None:
    if job.device:
        st.text(f"Device: {job.device}")
    if job.state in jobs.OPEN:
        st.progress(
            min(job.fraction, 1.0), frame.plain(job.stage or "Starting, or waiting its turn")
        )
        st.button("Cancel", key=f"cancel{job.id}", on_click=control.cancel, args=(job.id,))
    elif job.state == jobs.FAILED:
        st.error(frame.plain(job.message or ""))
        if (log := control.log_file(job.id)).exists():
            downloads.button("Download the log", log.read_bytes, log.name, key=f"log{job.id}")
    elif job.version in stored:
        card = versions.card(job.version)
        st.markdown(f"Made `{card.version}` in {card.seconds:.0f} s.")
        if card.comparison:
            model_views.before_and_after(card.comparison, f"flips{job.id}")
        version_view.activation(card, f"activate{job.id}")
    if epochs := [Epoch(**point) for point in json.loads(job.curves)]:
        charts.show_curves(epochs, f"job{job.id}")


def watch() -> None:
    def open_ids() -> list[int]:
        return [job.id for job in control.unfinished() if job.kind == jobs.TRAIN]

    running = open_ids()

    @st.fragment(run_every=1 if running else None)
    def draw() -> None:
        if open_ids() != running:
            st.rerun()
        recent = jobs.recent(jobs.TRAIN, limit=len(running) + 3)
        stored = {card.version for card in versions.cards()}
        if not recent:
            st.info("No job yet. Jobs run on a GPU if there is one, and go on if you leave.")
        for job in recent:
            expanded = job.state in jobs.OPEN or job is recent[0]
            with st.expander(f"Job {job.id}: {job.subject}, {job.state}", expanded):
                _job(job, stored)

    draw()
