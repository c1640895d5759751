"""A model's figures on a dataset's held-out rows."""

from typing import Any

import numpy as np
import pandas as pd

from finsent.arrays import Floats, Ints
from finsent.corpora.catalogue import CORPORA
from finsent.errors import FinSentError
from finsent.evaluation import metrics
from finsent.models.base import Model, has_verdict
from finsent.store import datasets, items
from finsent.store.datasets import Dataset
from finsent.tasks import sentiment
from finsent.tasks.labels import Labels, same, to_indices
from finsent.text.split import TEST

MOST_ROWS = 10_000
AGAINST = {"original": "original_label", "corrected": "label"}


def evaluable(labels: Labels = sentiment.LABELS) -> dict[str, Dataset]:
    """Datasets with these labels and with labelled test texts, the sample last."""
    ordered = sorted(datasets.every().values(), key=lambda dataset: dataset.name == datasets.SAMPLE)
    return {
        dataset.name: dataset
        for dataset in ordered
        if same(dataset.labels, labels) and not dataset.train_only
        if items.has_labels(dataset, TEST)
    }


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


def matrix_of(probabilities: Floats, truth: pd.Series, labels: Labels) -> Ints:
    """Of the rows that have a verdict."""
    judged = has_verdict(probabilities)
    predicted = probabilities[judged].argmax(axis=1)
    return metrics.confusion(to_indices(truth[judged], labels), predicted, len(labels))


def evaluate(model: Model, dataset: Dataset, against: str | None = None) -> dict[str, Any]:
    """Against the original labels by default, or the annotators' where there were none."""
    labels = model.labels
    if not same(labels, dataset.labels):
        raise FinSentError(
            f"{model.card.model} has the labels {', '.join(labels)}, and {dataset.name} has "
            f"{', '.join(dataset.labels)}. Choose a dataset with the model's labels."
        )
    rows = held_out(dataset)
    against = against or ("original" if rows["original_label"].notna().any() else "corrected")
    rows = rows[rows[AGAINST[against]].notna() & rows["company"].isna()]
    truth, probabilities = rows[AGAINST[against]], model.probabilities(rows["text"].tolist())
    if not (judged := has_verdict(probabilities)).any():
        raise FinSentError(
            f"{dataset.name} has no readable test text with {against} labels. Label some."
        )
    matrix = matrix_of(probabilities, truth, labels)
    report: dict[str, Any] = {
        "version": model.card.version,
        "dataset": dataset.name,
        "against": against,
    }
    for name, figure in figures(matrix).items():
        if isinstance(figure, metrics.Estimate):
            report |= {name: figure.value, f"{name}_interval": [figure.low, figure.high]}
        else:
            report[name] = figure
    true_indices = to_indices(truth[judged], labels)
    return report | {
        "rows_without_verdict": int((~judged).sum()),
        "calibration_error": metrics.calibration_error(probabilities[judged], true_indices),
        "per_class": metrics.per_class(matrix, labels).replace({np.nan: None}).to_dict("records"),
        "labels": labels,
        "confusion_matrix": matrix.tolist(),
    }
