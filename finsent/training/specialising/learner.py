"""What each kind of model provides, so that it can be fitted on several parts of a dataset."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import pandas as pd

from finsent.arrays import Floats, Ints, softmax
from finsent.inference.dataset_models import shared_columns
from finsent.models import versions
from finsent.models.base import Model
from finsent.progress import Progress
from finsent.store.datasets import Dataset
from finsent.tasks.labels import one_hot
from finsent.training.options import Options

# Where the general model has the dataset's labels, its answers weigh as much as so many labels,
# which keeps a handful from undoing it. They never outweigh a text's own label.
_GENERAL_WEIGHT, _MOST_GENERAL_SHARE = 30, 1 / 3

OnShare = Callable[[float], None]


class Learner(ABC):
    """Reads all the rows once. Methods then take places among them."""

    # Of the texts that it learns from. This bounds a run's time and memory.
    most_characters: int

    def __init__(
        self, model: str, dataset: Dataset, rows: pd.DataFrame, options: Options, progress: Progress
    ) -> None:
        self.dataset, self.rows, self.options, self.progress = dataset, rows, options, progress
        self.texts: list[str] = rows["text"].tolist()
        self.general = self.start_from(model)
        self.architecture = self.general.card.architecture
        self.used: dict[str, str | bool | int | float | None] = {"seed": options.seed}
        self.prepare()

    def start_from(self, model: str) -> Model:
        return versions.load(model)

    @cached_property
    def general_output(self) -> Floats:
        """The general model's logits."""
        return self.general.forward(self.texts).logits

    def general_answers(self) -> Floats | None:
        """Its probabilities for the dataset's labels, if it has them."""
        if (columns := shared_columns(self.general, self.dataset.labels)) is None:
            return None
        return softmax(self.general_output[:, columns] / self.general.card.temperature)

    def targets(self, places: Ints) -> Floats:
        own = one_hot(self.rows["label"].iloc[places], self.dataset.labels)
        if (general := self.general_answers()) is None:
            return own
        share = min(_GENERAL_WEIGHT / (_GENERAL_WEIGHT + len(places)), _MOST_GENERAL_SHARE)
        return own * (1 - share) + general[places] * share

    @abstractmethod
    def prepare(self) -> None:
        """The work that all fits share. It reads no label."""

    @abstractmethod
    def fit(self, places: Ints, on_share: OnShare) -> None:
        """Start again from the general model."""

    @abstractmethod
    def logits(self, places: Ints) -> Floats:
        """By the latest fit."""

    @abstractmethod
    def write(self, folder: Path) -> int:
        """Store the latest fit, and return its number of parameters."""
