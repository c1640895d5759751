"""The Train page's three parts: starting a run, watching jobs, and choosing versions."""

import json

import pandas as pd
import streamlit as st

from finsent.jobs import control
from finsent.models import versions
from finsent.models.card import Card
from finsent.models.registry import BEST, recipe
from finsent.progress import Epoch
from finsent.store import datasets, items, jobs
from finsent.store.schema import Job
from finsent.training import rows
from finsent.training.options import Options
from finsent.ui import charts, frame, model_views, pickers

_SPEEDS = {"Update": False, "Full rebuild": True}


def _options(model: str) -> Options:
    everyday = recipe(model).everyday
    help_text = "An update continues from the active version. A rebuild starts again."
    full = not everyday or _SPEEDS[st.radio("How", _SPEEDS, horizontal=True, help=help_text)]
    chosen = None
    if full and everyday:
        names = list(rows.usable())
        real = [name for name in names if name != datasets.SAMPLE]
        chosen = st.multiselect("Datasets", names, real if len(real) > 1 else names)
    with st.expander("Settings"):
        given: dict[str, object] = {"seed": st.number_input("Seed", 0, 2**31 - 1)}
        if "lr" not in model.split("-"):
            own = {"value": None, "placeholder": "The recipe's own"}
            given["epochs"] = st.number_input("Epochs", 1, 200, **own)  # type: ignore[call-overload]
            given["batch_size"] = st.number_input("Batch size", 1, 8192, **own)  # type: ignore[call-overload]
            given["learning_rate"] = st.number_input("Learning rate", 1e-7, 1.0, format="%g", **own)  # type: ignore[call-overload]
        if everyday and (full or model != BEST):
            given["distil"] = st.checkbox("Learn from the transformer's labels too", True)
        if full and model == BEST:
            given["base"] = st.text_input("Encoder (Hugging Face name or folder)") or None
        if model == "paper-cnn":
            given["vectors"] = st.text_input("Path of a word2vec file") or None
    return Options.model_validate({"full": full, "datasets": chosen, **given})


def start(model: str) -> None:
    present = datasets.every()
    if missing := [name for name in recipe(model).corpora if name not in present]:
        st.info(f"{model} needs {' and '.join(missing)}.")
        for name in missing:
            pickers.add_corpus(name, f"Add {name}")
        return
    options = _options(model)
    if recipe(model).everyday:
        seen = versions.card(versions.active()[model]).last_event
        unseen = items.corrected_since(rows.usable().values(), seen)
        missed = f"not seen **{unseen:,}** correction{'s' * (unseen != 1)}"
        st.markdown(f"The active version has {missed if unseen else 'seen every correction'}.")
    activate = st.checkbox("Activate it, unless it is clearly worse", True)
    seconds = control.estimate_seconds(model, options)
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button("Start training", type="primary", icon=":material/play_arrow:")
        st.caption(f"About {seconds} s" if seconds < 120 else f"About {round(seconds / 60)} min")
    if pressed:
        with frame.plain_errors():
            control.train(model, options, activate=activate)


def _activation(card: Card, key: str) -> None:
    active = versions.active().get(card.model)
    if card.version == active:
        st.badge("Active", icon=":material/check:", color="green")
        return
    worse = bool(card.comparison and card.comparison.objection)
    older = active is not None and card.created < versions.card(active).created
    label = "Activate all the same" if worse else "Roll back to this" if older else "Activate"
    if st.button(label, key=key, type="secondary" if worse else "primary"):
        versions.activate(card.version, force=True)
        st.rerun()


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
            st.download_button("Download the log", log.read_bytes, log.name, key=f"log{job.id}")
    elif job.version in stored:
        card = versions.card(job.version)
        st.markdown(f"Made `{card.version}` in {card.seconds:.0f} s.")
        if card.comparison:
            model_views.before_and_after(card.comparison, f"flips{job.id}")
        _activation(card, f"activate{job.id}")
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


def choose_version(model: str) -> None:
    cards = {card.version: card for card in versions.cards(model)}
    if not cards:
        st.caption("None yet.")
        return
    active = versions.active().get(model)
    listing = [
        {
            "version": card.version,
            "active": card.version == active,
            "created (UTC)": f"{card.created:%Y-%m-%d %H:%M}",
            "made by": "update" if card.parent else "full build",
        }
        for card in cards.values()
    ]
    st.dataframe(pd.DataFrame(listing), hide_index=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        card = cards[st.selectbox("Version", list(cards))]
        _activation(card, "activate_chosen")
        compare = active and card.version != active and st.button("Compare with the active one")
        if card.version not in (active, versions.bundled_version(model)):
            with st.popover("Delete"):
                if st.button("Delete this version for good"):
                    versions.delete(card.version)
                    st.rerun()
    if compare:
        from finsent.training import gate

        with st.spinner("Scoring the validation rows"):
            found = rows.gather(model, Options())
            result = gate.compare(
                versions.load(model), versions.load(card.version), found, most=1000
            )
        st.session_state["compared"] = card.version, result
    compared, result = st.session_state.get("compared", (None, None))
    if compared == card.version and result.previous == active:
        model_views.before_and_after(result, "flips_chosen")
    model_views.card_details(card)
