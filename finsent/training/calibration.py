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
_TEMPERATURES, _EASINGS = (0.25, 8), (0.8, 1)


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
    return Doubt(fitted.coef_[0], float(fitted.intercept_[0]))


def _fitted(doubt: Doubt, hardness: Floats, logits: Floats, truth: Ints) -> tuple[float, Doubt]:
    """The temperature, ratio and easing with the best Brier score.

    The likelihood would leave the top label too sure, on every kind of validation text.
    """
    targets = np.eye(logits.shape[1])[truth]

    def brier(values: Floats) -> float:
        temperature, ratio, easing = values
        factors = replace(doubt, ratio=ratio, easing=easing).factors(hardness, logits)
        return float(((softmax(logits / (temperature * factors)[:, None]) - targets) ** 2).sum())

    best = optimize.minimize(brier, [1, 1, 1], bounds=[_TEMPERATURES, _TEMPERATURES, _EASINGS])
    temperature, ratio, easing = best.x.round(3).tolist()
    return temperature, replace(doubt, ratio=ratio, easing=easing)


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
    model.card.temperature, doubt = _fitted(doubt, hardness, logits, truth)
    doubt.write(model.folder)
    model.doubt = Doubt.read(model.folder)
