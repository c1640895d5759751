"""The models that answer on Compare: the general ones, or a dataset's own."""

from typing import NamedTuple

import streamlit as st

from finsent.errors import FinSentError
from finsent.inference import dataset_models
from finsent.models import registry, versions
from finsent.models.base import Model
from finsent.store.datasets import Dataset
from finsent.tasks import sentiment
from finsent.tasks.labels import Labels, same
from finsent.ui import frame

_CHOSEN = "compared_with"
_IN_ADDRESS = "for"
_GENERAL = "General models"


class Lineup(NamedTuple):
    # Each model's version.
    versions: dict[str, str]
    labels: Labels
    leader: str
    dataset: Dataset | None = None

    @property
    def is_sentiment(self) -> bool:
        return same(self.labels, sentiment.LABELS)

    @property
    def identity(self) -> tuple[object, ...]:
        """Changes whenever the answers may, which new items in the dataset do not bring about."""
        return *self.versions.items(), self.labels, self.leader

    def load(self, name: str) -> Model:
        return dataset_models.load(self.versions[name])


def general() -> Lineup:
    return Lineup(versions.active_for(sentiment.LABELS), sentiment.LABELS, registry.leader())


def of(dataset: Dataset) -> Lineup:
    active = dataset_models.active(dataset)
    return Lineup(active, dataset.labels, dataset_models.best(dataset) or "", dataset)


def _choose(dataset: Dataset | None) -> None:
    st.session_state.update({_CHOSEN: dataset, "choosing_models": False})
    st.query_params.pop(_IN_ADDRESS, None)


def _wanted(options: dict[str, Dataset]) -> str | None:
    """A reload keeps the address, and a visit to another page the session, which knows the id."""
    earlier: Dataset | None = st.session_state.get(_CHOSEN)
    linked = st.query_params.get(_IN_ADDRESS)
    if earlier is None or linked not in (None, earlier.name):
        return linked
    return next((name for name, each in options.items() if each.id == earlier.id), earlier.name)


def chosen() -> Lineup:
    """Offers a choice only where there is one. If the chosen models are gone, no others answer."""
    options = dataset_models.with_models()
    name = _wanted(options)
    if options or name:
        title = frame.plain(f"Models for {name}") if name else _GENERAL
        icon = ":material/tune:"
        with st.popover(title, icon=icon, size="medium", key="choosing_models", on_change="rerun"):
            st.button(_GENERAL, key="models/", type="tertiary", on_click=_choose, args=(None,))
            for each in options.values():
                label, key = frame.plain(f"Models for {each.name}"), f"models/{each.id}"
                st.button(label, key=key, type="tertiary", on_click=_choose, args=(each,))
    if not name:
        return general()
    if name not in options:
        raise FinSentError(f"{name} has no models of its own. Train some, or choose others above.")
    st.session_state[_CHOSEN] = options[name]
    if st.query_params.get(_IN_ADDRESS) != name:
        st.query_params[_IN_ADDRESS] = name
    return of(options[name])
