"""`lr` and `quick` for a dataset."""

import shutil
from collections import Counter
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd
from scipy import sparse

from finsent.arrays import Floats, Ints
from finsent.labelling import embeddings, pool
from finsent.models import weights
from finsent.models.base import Model
from finsent.models.linear import Lexicon, LinearModel
from finsent.models.quick import ENCODER_FOLDER
from finsent.models.regression import matrix, regress, stems_of
from finsent.text.features import features
from finsent.text.split import TEST, TRAIN
from finsent.text.tokens import tokens
from finsent.training.specialising.learner import Learner, OnShare

_C = 10.0
_ANSWER_SCALE = 0.1  # Of the general logits, which would otherwise escape the penalty.
_MOST_FEATURES = 100_000
# `quick` finds the main directions among so many texts; unlabelled ones make up the number.
_TEXTS_FOR_FEATURES = 1000


class LinearLearner(Learner):
    """A regression on the general model's logits and the texts' own features, folded into one."""

    most_characters = 20_000_000

    def prepare(self) -> None:
        self._parent = cast(LinearModel, self.general)
        self._tokenised = [tokens(text) for text in self.texts]
        self._stems = stems_of(self._tokenised, self._parent.lexicon.stems)
        self._features = [features(row, self._stems) for row in self._tokenised]

    def _x(self, places: Ints) -> sparse.csr_array:
        answers = sparse.csr_array(self.general_output[places] * _ANSWER_SCALE)
        own = matrix([self._features[at] for at in places], self._names)
        return sparse.hstack([answers, own], format="csr")

    def fit(self, places: Ints, on_share: OnShare) -> None:
        counts = Counter(chain.from_iterable(self._features[at] for at in places))
        self._names = [name for name, _ in counts.most_common(_MOST_FEATURES)]
        x, targets = self._x(places), self.targets(places)
        self._kernel, self._bias = regress(x, targets, np.ones(len(places)), _C)

    def logits(self, places: Ints) -> Floats:
        return np.asarray(self._x(places) @ self._kernel + self._bias)

    def write(self, folder: Path) -> int:
        parent = self._parent
        blend, own = np.split(self._kernel, [len(parent.labels)])
        blend = blend * _ANSWER_SCALE
        names = pd.Index(dict.fromkeys([*parent.lexicon.features, *self._names]))
        kernel = np.zeros((len(names), len(self._bias)))
        kernel[: len(parent.lexicon.features)] = parent.weights[:-1] @ blend
        kernel[names.get_indexer(self._names)] += own
        bias = parent.bias @ blend + self._bias
        Lexicon(features=names.tolist(), stems=self._stems).write(folder)
        arrays: weights.Arrays = {"weights": kernel.astype(np.float16), "bias": bias}
        weights.write(folder, arrays)
        return kernel.size + bias.size


class QuickLearner(Learner):
    """The keyboard loop's model, on the embeddings that the loop keeps."""

    most_characters = 2_500_000

    def start_from(self, model: str) -> Model:
        return embeddings.encoder()

    def prepare(self) -> None:
        self.architecture = "quick"
        rows = self.rows.assign(split=np.where(self.rows["split"] == TEST, TEST, TRAIN))
        others = pool.unlabelled(self.dataset, max(_TEXTS_FOR_FEATURES - len(rows), 0))
        rows = pd.concat([rows, others], ignore_index=True)
        stored = embeddings.Stored(self.dataset, self.general)
        stored.add(rows["text"].tolist(), self.progress)
        self._pool = pool.Pool(self.dataset, rows, self.general)
        self._in_pool = self._pool.rows.index.get_indexer(self.rows.index)

    def general_answers(self) -> Floats | None:
        return None if self._pool.general is None else self._pool.general[self._in_pool]

    def fit(self, places: Ints, on_share: OnShare) -> None:
        self._quick = self._pool.fit(self._in_pool[places])

    def logits(self, places: Ints) -> Floats:
        return self._quick.logits(self._pool.x[self._in_pool[places]])

    def write(self, folder: Path) -> int:
        shutil.copytree(self.general.folder, folder / ENCODER_FOLDER)
        weights.write(folder, asdict(self._pool.features) | self._quick._asdict())
        return self._quick.kernel.size + self._quick.bias.size
