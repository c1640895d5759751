"""Fits a version's temperature, and how it rises for the kinds of text on which it errs more."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression

from finsent.arrays import Bools, Floats, Ints, softmax
from finsent.models.doubt import Doubt
from finsent.models.linear import LinearModel
from finsent.models.neural import NeuralModel

_LEAST_OF_A_KIND = 200  # Validation rows. Fewer cannot show that a dataset is harder.
_MOST_ROWS = 20_000
_MOST_COLUMNS = 31_000  # Every word piece, or the commonest features of `lr`.
_C = 10.0
_LOG_BOUNDS = (np.log(0.25), np.log(8))


def hard_datasets(datasets: pd.Series, right: Bools) -> set[str]:
    """Those on which the model is right less often than on all. None, unless others are easier."""
    by_dataset = pd.Series(right).groupby(datasets.to_numpy()).agg(["mean", "size"])
    accuracy = by_dataset.loc[by_dataset["size"] >= _LEAST_OF_A_KIND, "mean"]
    hard = accuracy[accuracy < right.mean()]
    return set(hard.index) if len(hard) < len(accuracy) else set()


def _classifier(model: LinearModel | NeuralModel, train: pd.DataFrame, hard: set[str]) -> Doubt:
    train = train.sample(min(len(train), _MOST_ROWS), random_state=0)
    rows, columns, values = model.bag(train["text"].tolist())
    kept = (columns >= 0) & (columns < _MOST_COLUMNS)
    x = sparse.csr_array((values[kept], (rows[kept], columns[kept])), (len(train), _MOST_COLUMNS))
    fitted = LogisticRegression(C=_C, solver="newton-cg").fit(x, train["dataset"].isin(hard))
    return Doubt(fitted.coef_[0], float(fitted.intercept_[0]), ratio=1)


def _temperatures(logits: Floats, truth: Ints, hardness: Floats) -> tuple[float, float]:
    """The easy kinds' temperature and the hard kinds' ratio to it, by the Brier score.

    The likelihood would leave the top label too sure, on every kind of validation text.
    """
    targets = np.eye(logits.shape[1])[truth]

    def brier(logarithms: Floats) -> float:
        temperatures = np.exp(logarithms[0] + logarithms[1] * hardness)
        return float(((softmax(logits / temperatures[:, None]) - targets) ** 2).sum())

    temperature, ratio = np.exp(optimize.minimize(brier, [0, 0], bounds=[_LOG_BOUNDS] * 2).x)
    return round(float(temperature), 3), round(float(ratio), 3)


def by_kind(
    model: LinearModel | NeuralModel,
    train: pd.DataFrame,
    validation: pd.DataFrame,
    logits: Floats,
    truth: Ints,
) -> None:
    """Training rows teach what the hard datasets look like, and validation rows how hard."""
    hard = hard_datasets(validation["dataset"], logits.argmax(axis=1) == truth)
    if train["dataset"].isin(hard).nunique() < 2:
        return
    doubt = _classifier(model, train, hard)
    hardness = doubt.hardness(model.bag(validation["text"].tolist()), len(validation))
    model.card.temperature, ratio = _temperatures(logits, truth, hardness)
    replace(doubt, ratio=ratio).write(model.folder)
    model.doubt = Doubt.read(model.folder)
