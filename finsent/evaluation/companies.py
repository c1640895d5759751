"""Measures the two jobs of a company head apart: finding companies, and judging given ones."""

import tomllib
from functools import cache
from itertools import cycle

import numpy as np
import pandas as pd

from finsent.arrays import Bools
from finsent.corpora.catalogue import CORPORA
from finsent.evaluation import metrics
from finsent.models import companies
from finsent.models.base import Model, has_verdict
from finsent.models.card import CompanyFigures, Finding
from finsent.settings import BUNDLED
from finsent.store.datasets import Dataset
from finsent.tasks.labels import most_likely, to_indices
from finsent.tasks.sentiment import NEGATIVE, POSITIVE

_RESAMPLES = 2000


def names_every_company(dataset: Dataset) -> bool:
    """Only then does a company that the model finds, and nobody labelled, count as wrong."""
    return dataset.corpus and CORPORA[dataset.name].names_every_company


def finding(model: Model, named: dict[str, set[str]]) -> Finding:
    """A company is found only if it is spelt exactly as labelled. Each name counts once a text."""
    texts, counts = list(named), []
    for text, verdicts in zip(texts, companies.find(model, texts), strict=True):
        guessed = {verdict.name for verdict in verdicts}
        counts.append((len(guessed & named[text]), len(guessed), len(named[text])))
    by_text = np.array(counts)
    right, guesses, labelled = by_text.sum(axis=0)
    rng = np.random.default_rng(0)
    draws = np.array([rng.choice(by_text, len(texts)).sum(axis=0) for _ in range(_RESAMPLES)])
    low, high = np.quantile(2 * draws[:, 0] / draws[:, 1:].sum(axis=1).clip(1), [0.025, 0.975])
    f1 = 2 * right / (guesses + labelled), low, high
    return Finding(right=right, guessed=guesses, labelled=labelled, f1=f1)


def evaluate(model: Model, rows: pd.DataFrame, *, complete: bool) -> CompanyFigures:
    """On rows of `text`, `company` and `label`.

    Finding is measured only if they are `complete`: they hold every company of their texts.
    There, a row without a company stands for a text that names none.
    """
    given = rows.dropna(subset="company")
    probabilities = companies.judge(model, given["text"].tolist(), given["company"].tolist())
    truth, judged = to_indices(given["label"], model.labels), has_verdict(probabilities)
    conflicts = (given.groupby("text")["label"].transform("nunique") > 1).to_numpy()

    def matrix(chosen: Bools) -> list[list[int]]:
        predicted = probabilities[chosen].argmax(axis=1)
        return list(metrics.confusion(truth[chosen], predicted, len(model.labels)).tolist())

    figures = CompanyFigures(judged=matrix(judged), conflicting=matrix(judged & conflicts))
    if judged.any():
        figures.calibration_error = metrics.calibration_error(probabilities[judged], truth[judged])
    if complete and len(given):
        named = {str(text): set(part.dropna()) for text, part in rows.groupby("text")["company"]}
        figures.finding = finding(model, named)
    return figures


@cache
def _swaps() -> dict[str, list]:
    return tomllib.loads((BUNDLED / "swaps.toml").read_text(encoding="utf-8"))


def swap_checks(model: Model) -> pd.DataFrame:
    """Each headline with a winner and a loser, asked both ways round, for each `kind` of name.

    The verdicts `swapped` if the two differ, and change places with the companies. They are
    `right` if, both times, the winner's is positive and the loser's negative.
    """
    rows = [
        (kind, template, *pair)
        for kind in ("names", "cashtags")
        for template, pair in zip(_swaps()["texts"], cycle(_swaps()[kind]))
    ]
    kinds, templates, firsts, seconds = map(list, zip(*rows, strict=True))
    answers = []
    for winners, losers in ((firsts, seconds), (seconds, firsts)):
        parts = zip(templates, winners, losers, strict=True)
        texts = [template.format(winner=winner, loser=loser) for template, winner, loser in parts]
        labels = most_likely(companies.judge(model, texts * 2, winners + losers), model.labels)
        answers.append(labels.reshape(2, -1))
    (winner, loser), unchanged = answers[0], (answers[0] == answers[1]).all(axis=0)
    return pd.DataFrame(
        {
            "kind": kinds,
            "text": texts,
            "swapped": unchanged & (winner != loser),
            "right": unchanged & (winner == POSITIVE) & (loser == NEGATIVE),
        }
    )
