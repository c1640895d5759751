"""Scores and their uncertainty. Most follow from the confusion matrix alone."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from finsent.arrays import Bools, Floats, Ints, softmax
from finsent.tasks.labels import Labels

_RESAMPLES = 2000
_BINS = 10


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def _estimate(value: float, resampled: Floats) -> Estimate:
    low, high = np.quantile(resampled, [0.025, 0.975])
    return Estimate(float(value), float(low), float(high))


def confusion(truth: Ints, predicted: Ints, classes: int) -> Ints:
    """True labels down, predicted labels across."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def _resampled(counts: Ints) -> Ints:
    """Drawing rows with replacement is a multinomial draw over the cells that they fall in."""
    total = int(counts.sum())
    draws = np.random.default_rng(0).multinomial(total, counts.ravel() / total, _RESAMPLES)
    return draws.reshape(-1, *counts.shape)


def _accuracy(matrix: Ints) -> Floats:
    return np.asarray(np.trace(matrix, axis1=-2, axis2=-1) / matrix.sum(axis=(-2, -1)))


def _macro_f1(matrix: Ints) -> Floats:
    mentions = matrix.sum(axis=-1) + matrix.sum(axis=-2)
    f1 = 2 * np.diagonal(matrix, axis1=-2, axis2=-1) / np.maximum(mentions, 1)
    return np.asarray(f1.sum(axis=-1) / (mentions > 0).sum(axis=-1))


def accuracy(matrix: Ints) -> Estimate:
    return _estimate(float(_accuracy(matrix)), _accuracy(_resampled(matrix)))


def macro_f1(matrix: Ints) -> Estimate:
    return _estimate(float(_macro_f1(matrix)), _macro_f1(_resampled(matrix)))


def majority_share(matrix: Ints) -> float:
    return float(matrix.sum(axis=1).max() / matrix.sum())


def kappa(matrix: Ints) -> float:
    chance = float(matrix.sum(axis=0) @ matrix.sum(axis=1)) / float(matrix.sum()) ** 2
    return (float(_accuracy(matrix)) - chance) / (1 - chance) if chance < 1 else math.nan


def per_class(matrix: Ints, labels: Labels) -> pd.DataFrame:
    right, true, predicted = np.diagonal(matrix), matrix.sum(axis=1), matrix.sum(axis=0)
    with np.errstate(invalid="ignore"):
        figures = {"precision": right / predicted, "recall": right / true}
        figures["F1"] = 2 * right / (true + predicted)
    return pd.DataFrame({"label": labels, **figures, "rows": true})


def mean(values: Floats | Bools) -> Estimate:
    draws = np.random.default_rng(0).integers(len(values), size=(_RESAMPLES, len(values)))
    return _estimate(float(values.mean()), values[draws].mean(axis=1))


def proportion(is_true: Bools) -> Estimate:
    """With Wilson's interval, which unlike the bootstrap's is not empty when all are true."""
    from scipy.stats import binomtest

    test = binomtest(int(is_true.sum()), len(is_true))
    return Estimate(test.statistic, *map(float, test.proportion_ci(method="wilson")))


class Paired(NamedTuple):
    """The second model against the first, on the same rows."""

    difference: Estimate
    only_first: int
    only_second: int
    p_value: float


def paired(first_right: Bools, second_right: Bools) -> Paired:
    """A paired bootstrap interval, and McNemar's exact test."""
    from scipy.special import bdtr

    cells = confusion(first_right.astype(int), second_right.astype(int), 2)
    only_first, only_second, draws = int(cells[1, 0]), int(cells[0, 1]), _resampled(cells)
    gains = (draws[:, 0, 1] - draws[:, 1, 0]) / len(first_right)
    difference = _estimate((only_second - only_first) / len(first_right), gains)
    tail = bdtr(min(only_first, only_second), only_first + only_second, 0.5)
    return Paired(difference, only_first, only_second, min(2 * float(tail), 1))


def reliability(probabilities: Floats, truth: Ints) -> pd.DataFrame:
    """Mean `confidence` and `accuracy`, and the `rows`, of each tenth of the confidence scale."""
    confidence = probabilities.max(axis=1)
    rows = pd.DataFrame({"confidence": confidence, "accuracy": probabilities.argmax(1) == truth})
    bins = rows.groupby(np.minimum((confidence * _BINS).astype(int), _BINS - 1))
    return bins.mean().assign(rows=bins.size())


def calibration_error(probabilities: Floats, truth: Ints) -> float:
    bins = reliability(probabilities, truth)
    return float(np.average((bins["accuracy"] - bins["confidence"]).abs(), weights=bins["rows"]))


def temperature(logits: Floats, truth: Ints) -> float:
    """The divisor of the logits that makes the true labels likeliest."""
    candidates = np.geomspace(0.25, 8, 121)
    rows = np.arange(len(truth))
    losses = [-np.log(softmax(logits / t)[rows, truth] + 1e-12).mean() for t in candidates]
    return round(float(candidates[np.argmin(losses)]), 3)
