"""What a recipe is given, and what it hands back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from finsent.models.base import Model
from finsent.progress import Progress
from finsent.tasks.labels import Labels
from finsent.training.examples import Examples
from finsent.training.options import Options


@dataclass(frozen=True)
class Rows:
    """Frames of `text`, `label`, `dataset`, `corrected` and `new`. No test row is among them.

    `new` marks what `parent`, the version that an update starts from, has not learnt, and `unseen`
    what the active one has not. The last two frames label a `company` in a text, and say whether
    the text's rows are `complete`, naming all of them.
    """

    labels: Labels
    train: pd.DataFrame
    validation: pd.DataFrame
    unlabelled: pd.DataFrame
    companies: pd.DataFrame
    validation_companies: pd.DataFrame
    parent: str | None = None


@dataclass
class Run:
    model: str
    options: Options
    rows: Rows
    folder: Path
    progress: Progress
    parent: Model | None = None
    checkpoint: Path | None = None
    teachers: list[Model] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    used: dict[str, str | float | bool | None] = field(default_factory=dict)

    @property
    def labels(self) -> Labels:
        return self.rows.labels

    def rng(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.options.seed, *stream])

    def labelled(self, texts: Iterable[str], values: Iterable[str], weight: float = 1) -> Examples:
        return Examples.labelled(texts, values, self.labels, weight)

    def examples(self, rows: pd.DataFrame, weight: float = 1) -> Examples:
        return self.labelled(rows["text"], rows["label"], weight)


@dataclass(frozen=True)
class Trained:
    architecture: str
    parameters: int
    finds_companies: bool = False
