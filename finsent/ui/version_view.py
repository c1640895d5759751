"""The Train page's list of a model's versions: activating, switching off and deleting them."""

from functools import partial

import pandas as pd
import streamlit as st

from finsent.models import registry, versions
from finsent.models.card import Card
from finsent.ui import actions, frame, job_view, model_views
from finsent.ui.actions import Outcome, Slot


def _delete(version: str) -> Outcome:
    versions.delete(version)
    return Outcome(f"Deleted {version}.")


def _delete_button(version: str, slot: Slot, subject: str) -> None:
    question = f"Delete {version}? It cannot be brought back."
    asking = subject, question, f"Delete {version} for good", partial(_delete, version)
    st.button("Delete…", key=f"delete/{version}", on_click=slot.ask, args=asking)


def broken() -> None:
    slot = actions.slot("broken")
    for version, message in versions.broken().items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.error(frame.plain(message))
            _delete_button(version, slot, "")
    slot.show("")


def _switch_off(model: str) -> Outcome:
    versions.switch_off(model)
    return Outcome(f"{model} is off. Activating a version switches it on again.")


def _actions(card: Card, active: str, slot: Slot) -> None:
    """Switch off keeps its place when it is done, so that a second click meets no other button."""
    is_active = card.version == active
    if not registry.recipe(card.model).bundled:
        switching = ("off", card.version), partial(_switch_off, card.model)
        st.button(
            "Switch off",
            key=f"off/{card.version}",
            disabled=not is_active,
            on_click=slot.run,
            args=switching,
        )
    job_view.activation(card, "activate_chosen")
    if not is_active and not versions.is_bundled(card.version):
        _delete_button(card.version, slot, card.version)
    if not is_active:
        job_view.link_to_evaluate(active, card.version)


def show() -> None:
    model = st.selectbox("Model", registry.trainable(), width=300)
    cards, slot = {card.version: card for card in versions.cards(model)}, actions.slot("versions")
    if not cards:
        slot.show()
        st.caption("It has no version yet. Train one under One model.")
        return
    active = versions.active().get(model, "")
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
        card = cards[st.selectbox("Version", list(cards), key=f"version/{model}")]
        _actions(card, active, slot)
    slot.show(card.version)
    if comparison := card.comparison:
        objection = [f"Clearly worse: {comparison.objection}."] if comparison.objection else []
        st.text(" ".join([f"Against {comparison.previous}:", *comparison.lines(), *objection]))
    model_views.card_details(card)
