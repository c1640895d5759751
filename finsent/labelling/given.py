"""The labels that a dataset's own models may learn from, and whether they have changed."""

import hashlib

import numpy as np
import pandas as pd

from finsent.errors import FinSentError
from finsent.store import datasets, items
from finsent.store.datasets import Dataset

LEAST_LABELS = 10


class TooFewLabelsError(FinSentError):
    pass


def labelled(dataset: Dataset) -> pd.DataFrame:
    """No test row is among them."""
    return items.for_training(dataset, datasets.stored().values(), 0)


def digest(rows: pd.DataFrame, dataset: Dataset) -> str:
    """Of `labelled`. Renaming a label leaves it as it is."""
    numbers = pd.Index(dataset.labels).get_indexer(rows["label"])
    return hashlib.sha256(rows["id"].to_numpy(np.int64).tobytes() + numbers.tobytes()).hexdigest()
