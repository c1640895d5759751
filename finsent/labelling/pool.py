"""The items of a dataset that `quick` learns from and chooses among."""

import numpy as np
import pandas as pd
from scipy import sparse

from finsent.arrays import Floats, Ints, softmax
from finsent.inference.dataset_models import shared_columns
from finsent.labelling import embeddings
from finsent.labelling.choosing import most_instructive
from finsent.labelling.given import LEAST_LABELS, TooFewLabelsError
from finsent.models.base import Model
from finsent.models.quick import Encoded, Features, Quick
from finsent.store import items
from finsent.store.datasets import Dataset
from finsent.tasks.labels import one_hot
from finsent.text import language
from finsent.text.split import TRAIN

# More would make each refit slow, and add little to a linear model.
_MOST_LABELLED, _MOST_UNLABELLED = 5000, 5000
_NEXT_IN_ORDER = 600  # What the queue Unreviewed will offer two tabs.
# Where the general model has the dataset's labels, its answers on this many texts weigh as much as
# so many labels. So `quick` starts out as good as it, and leaves it as labels come in.
_ANCHOR_TEXTS, _ANCHOR_WEIGHT = 300, 30
# One item in so many of the least-confident queue is a held-out one, drawn at random, so that the
# accuracy can be measured on items that were not chosen for being hard.
_MEASURED_EVERY = 5


def _usable(rows: pd.DataFrame) -> pd.DataFrame:
    """A text's embedding cannot tell what it says of one company."""
    rows = rows[rows["company"].isna()].drop_duplicates("id")
    return rows[language.readable(rows["text"].tolist())].set_index("id")


def _latest(dataset: Dataset) -> pd.DataFrame:
    upcoming = items.find(dataset, status="unlabelled", limit=_NEXT_IN_ORDER)
    return pd.concat([items.touched(dataset, _MOST_LABELLED), upcoming])


def drawn(dataset: Dataset) -> pd.DataFrame:
    """By id: what people have worked on, what comes next, and a fixed draw of the rest."""
    labelled = items.spread(dataset, _MOST_LABELLED, items.STATUSES["labelled"])
    unlabelled = items.spread(dataset, _MOST_UNLABELLED, items.STATUSES["unlabelled"])
    return _usable(pd.concat([_latest(dataset), labelled, unlabelled]))


def unlabelled(dataset: Dataset, most: int) -> pd.DataFrame:
    """A fixed draw of the training items."""
    rows = _usable(items.spread(dataset, most, items.STATUSES["unlabelled"]))
    return rows[rows["split"] == TRAIN]


class Pool:
    """`rows`, `x` and `general` share one order."""

    def __init__(self, dataset: Dataset, rows: pd.DataFrame, encoder: Model | None = None) -> None:
        self.dataset, self.labels = dataset, dataset.labels
        self.encoder = encoder or embeddings.encoder()
        self.rows = rows.sample(frac=1, random_state=0)
        training = self.rows[self.is_training]
        if len(training) < LEAST_LABELS:
            raise TooFewLabelsError(
                f"{dataset.name} has {len(training)} readable training texts, and learning takes "
                f"{LEAST_LABELS}. Import more."
            )
        encoded = embeddings.Stored(dataset, self.encoder).read(self.rows["text"].tolist())
        chosen = self.is_training
        self.features = Features.fitted(
            Encoded(training["text"].tolist(), encoded.embeddings[chosen], encoded.logits[chosen])
        )
        self.x, self.general = self.features(encoded), self._general(encoded)

    def _general(self, encoded: Encoded) -> Floats | None:
        columns = shared_columns(self.encoder, self.labels)
        return None if columns is None else softmax(encoded.logits[:, columns])

    @property
    def is_training(self) -> np.ndarray:
        """In a train-only dataset too, whose other buckets may hold another's test rows."""
        return (self.rows["split"] == TRAIN).to_numpy()

    @property
    def is_labelled(self) -> np.ndarray:
        return self.rows["label"].notna().to_numpy()

    @property
    def learnable(self) -> Ints:
        return np.flatnonzero(self.is_training & self.is_labelled)

    def catch_up(self) -> None:
        """Take in the labels as they now stand, and the items that have come into play."""
        latest = _usable(_latest(self.dataset))
        known = latest.index.intersection(self.rows.index)
        self.rows.loc[known, "label"] = latest.loc[known, "label"]
        if len(new := latest.drop(known)):
            encoded = embeddings.encode(self.encoder, new["text"].tolist())
            self.rows = pd.concat([self.rows, new])
            self.x = sparse.vstack([self.x, self.features(encoded)], format="csr")
            if self.general is not None:
                self.general = np.vstack([self.general, self._general(encoded)])  # type: ignore[list-item]

    def check(self) -> None:
        given = self.rows["label"].iloc[self.learnable]
        if len(given) < LEAST_LABELS:
            raise TooFewLabelsError(
                f"Learning takes {LEAST_LABELS} labelled training items; there are {len(given)}."
            )
        if self.general is None and given.nunique() < 2:
            raise TooFewLabelsError("Learning takes one example each of at least two labels.")

    def fit(self, chosen: Ints) -> Quick:
        """On the labels of the rows in these places."""
        targets, weights = (
            one_hot(self.rows["label"].iloc[chosen], self.labels),
            np.ones(len(chosen)),
        )
        if self.general is not None:
            anchors = np.flatnonzero(self.is_training)[:_ANCHOR_TEXTS]
            chosen, targets = (
                np.append(chosen, anchors),
                np.vstack([targets, self.general[anchors]]),
            )
            weights = np.append(weights, np.full(len(anchors), _ANCHOR_WEIGHT / len(anchors)))
        return Quick.fitted(self.x[chosen], targets, weights)

    def most_useful(self, probabilities: Floats) -> Ints:
        """The places of the unlabelled rows, with the most instructive first."""
        is_open = ~self.is_labelled & ~self.rows["text"].duplicated().to_numpy()
        directions = self.features.directions(self.x)
        training = np.flatnonzero(is_open & self.is_training)
        order = most_instructive(
            probabilities[training], directions[training], directions[self.learnable]
        )
        training = training[order]
        held_out = np.flatnonzero(is_open & ~self.is_training)
        # Counted from the labels so far, so that each new order goes on with the same rhythm.
        gap, labelled = _MEASURED_EVERY - 1, self.is_training[self.is_labelled]
        owed = labelled.sum() - (~labelled).sum() * gap
        turns = np.arange(len(held_out)) * gap + max(gap - owed, 0) - 0.5
        return np.append(training, held_out)[np.argsort(np.append(np.arange(len(training)), turns))]
