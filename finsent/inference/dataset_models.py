"""The models that were trained for one dataset, under the names that its labels have now."""

import copy
from types import ModuleType
from typing import TYPE_CHECKING

from finsent.errors import FinSentError
from finsent.models import registry, versions
from finsent.models.base import Model
from finsent.models.card import Card
from finsent.settings import DATASET_MODELS, settings
from finsent.tasks.labels import Labels, folded

if TYPE_CHECKING:
    from finsent.store.datasets import Dataset


def _datasets() -> ModuleType:
    from finsent.store import datasets  # Slow to import, and general models do without it.

    return datasets


def dataset_named(name: str | None) -> "Dataset | None":
    return None if name is None else _datasets().get(name)


def owners() -> "list[Dataset]":
    """The datasets, archived ones too, that have any version."""
    if not any(settings().folder(DATASET_MODELS).iterdir()):
        return []
    return [dataset for dataset in _datasets().stored().values() if cards(dataset)]


def with_models() -> "dict[str, Dataset]":
    """The datasets in use that have a model that can answer, by name."""
    return {each.name: each for each in owners() if not each.archived and active(each)}


def cards(dataset: "Dataset") -> list[Card]:
    return versions.cards_in(dataset.models_folder)


def fits(card: Card, dataset: "Dataset") -> bool:
    """Whether it was trained for the dataset, and no label was added or merged since."""
    own = card.specialised
    return bool(own and (own.dataset_id, own.label_origins) == (dataset.id, dataset.label_origins))


def active(dataset: "Dataset") -> dict[str, str]:
    """The active version of each of its models that can answer, in the order of the registry."""
    fitting = {card.version for card in cards(dataset) if fits(card, dataset)}
    chosen = versions.active_in(dataset.models_folder).items()
    return {model: version for model, version in chosen if version in fitting}


def best(dataset: "Dataset") -> str | None:
    own = {model: versions.card(each).specialised for model, each in active(dataset).items()}
    losses = {model: figures.validation_loss for model, figures in own.items() if figures}
    return min(losses, key=losses.__getitem__, default=None)


def _train_it(model: str, dataset: "Dataset") -> str:
    return f"Run `finsent train {model} --for {dataset.name}`."


def names(dataset: "Dataset") -> list[str]:
    """Those that answer when none is named. A broken one is an error, and is not passed over."""
    chosen = versions.active_in(dataset.models_folder)
    fitting = [model for model, version in chosen.items() if fits(versions.card(version), dataset)]
    if chosen:
        return fitting or list(chosen)  # Loading one that no longer fits says why.
    advice = _train_it(registry.leader(), dataset)
    raise FinSentError(f"{dataset.name} has no model of its own yet. {advice}")


def _version(name: str, dataset: "Dataset") -> str:
    if name not in registry.recipes():
        return name
    check_specialisable(name)
    if version := versions.active_in(dataset.models_folder).get(name):
        return version
    raise FinSentError(f"{dataset.name} has no {name} of its own yet. {_train_it(name, dataset)}")


def check_specialisable(model: str) -> None:
    if model not in (choices := registry.specialisable()):
        raise FinSentError(
            f"{model} cannot be trained for a dataset. Choose from: {', '.join(choices)}."
        )


def card(name: str, dataset: "Dataset | None" = None) -> Card:
    """Of a version by its name, or of a model's active one: the dataset's, or the general one."""
    stored = versions.card(_version(name, dataset) if dataset else versions.resolve(name))
    own = stored.specialised
    if dataset and (own is None or own.dataset_id != dataset.id):
        raise FinSentError(f"{name} was not trained for {dataset.name}. Name it without --for.")
    if own is None:
        return stored
    dataset = dataset or _datasets().by_id(own.dataset_id)
    if not fits(stored, dataset):
        raise FinSentError(
            f"Labels of {dataset.name} were added or merged since its {stored.model} was trained. "
            + _train_it(stored.model, dataset)
        )
    return stored.model_copy(update={"labels": dataset.labels})


def load(name: str, dataset: "Dataset | None" = None) -> Model:
    """The model that `card` describes."""
    current = card(name, dataset)
    model = versions.load(current.version)
    if model.labels != current.labels:
        model = copy.copy(model)
        model.card = current
    return model


def shared_columns(general: Model, labels: Labels) -> list[int] | None:
    """Where a general model's outputs hold each of these labels, if it has them all."""
    known = list(map(folded, general.labels))
    wanted = list(map(folded, labels))
    return list(map(known.index, wanted)) if set(wanted) <= set(known) else None
