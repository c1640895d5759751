"""The figures of docs/models.md: `python -m benchmarks.accuracy MODEL_LABELLED`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.workspace import scratch
from finsent.arrays import Floats
from finsent.evaluation import companies, metrics, phrasing, report
from finsent.models import score_aspect, versions
from finsent.models.base import Model, has_verdict
from finsent.models.registry import EVERYDAY
from finsent.tasks.labels import to_indices
from finsent.text.split import TEST
from finsent.training import bundle_data

_DRAWS = 200


def _accuracy(matrix: list[list[int]]) -> str:
    return f"{metrics.accuracy(np.array(matrix))} on {np.sum(matrix):,}"


def _chance_error(probabilities: Floats) -> str:
    """The calibration error that so few rows would show if every probability were true."""
    rng = np.random.default_rng(0)
    truths = rng.multinomial(1, probabilities, (_DRAWS, len(probabilities))).argmax(axis=-1)
    errors = [metrics.calibration_error(probabilities, truth) for truth in truths]
    return f"by chance {np.mean(errors):.3f}, up to {np.quantile(errors, 0.95):.3f}"


def _texts(model: Model, texts: pd.DataFrame) -> None:
    for name, rows in texts.groupby("dataset", sort=False):
        probabilities = model.probabilities(rows["text"].tolist())
        matrix = report.matrix_of(probabilities, rows["label"], model.labels).tolist()
        judged, truth = has_verdict(probabilities), to_indices(rows["label"], model.labels)
        error = metrics.calibration_error(probabilities[judged], truth[judged])
        print(f"  {name}: {_accuracy(matrix)}, calibration error {error:.3f}")
        print(f"    {_chance_error(probabilities[judged])}")
    print(f"  phrasing checks: {phrasing.run(model)['passed'].mean():.0%}")


def _companies(model: Model, named: pd.DataFrame) -> None:
    for name, rows in named.groupby("dataset", sort=False):
        figures = companies.evaluate(model, rows, complete=rows["complete"].all())
        print(f"  companies of {name}: {_accuracy(figures.judged)}")
        print(f"    where they conflict: {_accuracy(figures.conflicting)}")
        print(f"    calibration error: {figures.calibration_error:.3f}")
        if figures.finding:
            print(f"    finding, F1: {metrics.Estimate(*figures.finding.f1)}")
    print(companies.swap_checks(model).groupby("kind")[["swapped", "right"]].mean())


def _score_and_aspect() -> None:
    card = score_aspect.card()
    for kind, error in card.errors.items():
        print(f"score MSE, {kind}: {metrics.Estimate(*error)}")
    for kind, matrix in card.aspect_matrices.items():
        print(f"aspect, FiQA's {kind}: {_accuracy(matrix)}")
    if card.news_accuracy:
        print(f"aspect, model-labelled news: {metrics.Estimate(*card.news_accuracy)}")


def main(model_labelled: str) -> None:
    with scratch():
        texts, named = bundle_data.labelled(Path(model_labelled), pd.Series(dtype=str))
        for name in EVERYDAY:
            print(name)
            _texts(model := versions.load(name), texts[texts["split"] == TEST])
            if model.card.finds_companies:
                _companies(model, named[named["split"] == TEST])
        _score_and_aspect()


if __name__ == "__main__":
    main(*sys.argv[1:])
