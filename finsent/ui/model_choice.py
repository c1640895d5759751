"""The models that Words and Evaluate offer: versions, by the names that they are shown under."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import streamlit as st

from finsent.inference import dataset_models
from finsent.models import versions
from finsent.models.registry import Recipe, recipe
from finsent.store.datasets import Dataset


def recipe_of(version: str) -> Recipe:
    return recipe(versions.card(version).model)


def own(dataset: Dataset) -> dict[str, str]:
    return {f"own {name}": version for name, version in dataset_models.active(dataset).items()}


def every() -> dict[str, str]:
    """The general models, then each dataset's own."""
    models = versions.active()
    for name, dataset in dataset_models.with_models().items():
        models |= {f"{model} for {name}": v for model, v in dataset_models.active(dataset).items()}
    return models


def fitting(dataset: Dataset) -> dict[str, str]:
    """Those that answer with the dataset's labels, its own first."""
    return own(dataset) | versions.active_for(dataset.labels)


def box(title: str, options: Sequence[Any], width: int, **settings: Any) -> Any:
    """A select box with its title beside it, for a row of controls."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        st.markdown(title, width="content")
        return st.selectbox(title, options, label_visibility="collapsed", width=width, **settings)


def one_group(title: str, kinds: Sequence[Sequence[str]], most: int) -> list[str]:
    """Asks only if there are several groups, of at most `most` names of one kind."""
    groups = [tuple(kind[at : at + most]) for kind in kinds for at in range(0, len(kind), most)]
    if len(groups) <= 1:
        return [name for group in groups for name in group]
    return list(box(title, groups, 130 + 40 * min(most, 4), format_func=", ".join))


def a_few(models: Mapping[str, str], most: int) -> dict[str, str]:
    """As many as fit side by side, all with the same labels."""
    cards = {name: versions.card(version) for name, version in models.items()}
    has_one_label_set = len({frozenset(card.labels) for card in cards.values()}) == 1

    def kind_of(name: str) -> object:
        if cards[name].specialised:
            return "own"
        return recipe(cards[name].model).everyday, frozenset(cards[name].labels)

    kinds = [list(models)]
    if len(models) > most or not has_one_label_set:
        kinds = [list(names) for _, names in groupby(models, kind_of)]
    return {name: models[name] for name in one_group("Models", kinds, most)}
