"""A model's figures on a dataset's held-out rows."""

from typing import Any

import numpy as np
import pandas as pd

from finsent.arrays import Floats, Ints
from finsent.corpora.catalogue import CORPORA
from finsent.errors import FinSentError
from finsent.evaluation import metrics
from finsent.models.base import Model
from finsent.store import datasets, items
from finsent.store.datasets import Dataset
from finsent.tasks.labels import to_indices
from finsent.tasks.sentiment import LABELS
from finsent.text.split import TEST

MOST_ROWS = 10_000
AGAINST = {"original": "original_label", "corrected": "label"}


def evaluable() -> dict[str, Dataset]:
    """Datasets with labelled test rows, the sample last."""
    found = sorted(datasets.every().values(), key=lambda dataset: dataset.name == datasets.SAMPLE)
    return {d.name: d for d in found if not d.train_only and items.has_labels(d, TEST)}


def is_news(dataset: Dataset) -> bool:
    return not dataset.corpus or CORPORA[dataset.name].news


def held_out(dataset: Dataset, split: str = TEST) -> pd.DataFrame:
    if dataset.train_only:
        raise FinSentError(f"{dataset.name} is train-only. Choose a dataset that is evaluated on.")
    return items.of_split(dataset, split, MOST_ROWS)


def figures(matrix: Ints) -> dict[str, Any]:
    return {
        "rows": int(matrix.sum()),
        "accuracy": metrics.accuracy(matrix),
        "macro_f1": metrics.macro_f1(matrix),
        "majority_baseline": metrics.majority_share(matrix),
    }


def matrix_of(probabilities: Floats, labels: pd.Series) -> Ints:
    return metrics.confusion(to_indices(labels, LABELS), probabilities.argmax(axis=1))


def evaluate(model: Model, dataset: Dataset, against: str | None = None) -> dict[str, Any]:
    """Against the original labels by default, or the annotators' where there were none."""
    rows = held_out(dataset)
    against = against or ("original" if rows["original_label"].notna().any() else "corrected")
    rows = rows.dropna(subset=AGAINST[against])
    if rows.empty:
        raise FinSentError(f"{dataset.name} has no test row with {against} labels. Label some.")
    labels = rows[AGAINST[against]]
    probabilities = model.probabilities(rows["text"].tolist())
    matrix = matrix_of(probabilities, labels)
    report = {"version": model.card.version, "dataset": dataset.name, "against": against}
    for name, figure in figures(matrix).items():
        if isinstance(figure, metrics.Estimate):
            report |= {name: figure.value, f"{name}_interval": [figure.low, figure.high]}  # type: ignore[dict-item]
        else:
            report[name] = figure
    return report | {
        "calibration_error": metrics.calibration_error(probabilities, to_indices(labels, LABELS)),
        "per_class": metrics.per_class(matrix).replace({np.nan: None}).to_dict("records"),
        "labels": LABELS,
        "confusion_matrix": matrix.tolist(),
    }
