"""The Train page's list of a model's versions: activating, comparing and deleting them."""

from functools import partial

import pandas as pd
import streamlit as st

from finsent.models import versions
from finsent.models.card import Card
from finsent.training import rows
from finsent.training.options import Options
from finsent.ui import actions, frame, model_views
from finsent.ui.actions import Outcome, Slot

_COMPARED_ROWS = 1000  # What the slowest model scores while a user waits.


def activation(card: Card, key: str) -> None:
    active = versions.active().get(card.model)
    if card.version == active:
        st.badge("Active", icon=":material/check:", color="green")
        return
    label = "Activate"
    if is_worse := bool(card.comparison and card.comparison.objection):
        label = "Activate all the same"
    elif (
        active and active not in versions.broken() and card.created < versions.card(active).created
    ):
        label = "Roll back to this"
    if st.button(label, key=f"{key}/{card.version}", type="secondary" if is_worse else "primary"):
        versions.activate(card.version, force=True)
        st.rerun()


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


def _comparison(card: Card, active: str, *, asked: bool) -> None:
    if asked:
        from finsent.training import gate

        with st.spinner("Scoring the validation rows"):
            old, new = versions.load(active), versions.load(card.version)
            result = gate.compare(old, new, rows.gather(card.model, Options()), most=_COMPARED_ROWS)
        st.session_state["compared"] = card.version, result
    compared, result = st.session_state.get("compared", (None, None))
    if compared == card.version and result.previous == active:
        model_views.before_and_after(result, "flips_chosen")


def show(model: str) -> None:
    cards, slot = {card.version: card for card in versions.cards(model)}, actions.slot("versions")
    if not cards:
        st.caption("None yet.")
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
        activation(card, "activate_chosen")
        is_other = card.version != active
        asked = is_other and active in cards and st.button("Compare with the active one")
        if is_other and not versions.is_bundled(card.version):
            _delete_button(card.version, slot, card.version)
    slot.show(card.version)
    _comparison(card, active, asked=asked)
    model_views.card_details(card)
