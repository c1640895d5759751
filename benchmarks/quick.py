"""How well `quick` learns. Needs the corpora: `python -m benchmarks.quick`."""

import time

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.workspace import scratch
from finsent.arrays import Ints
from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA
from finsent.labelling import pool
from finsent.labelling.pool import Pool
from finsent.store import datasets, importing
from finsent.tasks.labels import to_indices
from finsent.text.split import TEST, TRAIN

_SEEDS, _SIZES, _MOST_TEXTS = 3, (50, 200, 1000), 4000
_START, _STEP, _BUDGET = 20, 10, 600
_FOMC_TRAINING_ROWS = 1984


def _pool(name: str) -> Pool:
    rows = fetch.read(CORPORA[name])[["text", "label"]]
    drawn = rows if len(rows) <= _MOST_TEXTS else rows.sample(_MOST_TEXTS, random_state=0)
    importing.add(name, [drawn], labels=tuple(sorted(set(rows["label"]))))
    dataset = datasets.get(name)
    return Pool(dataset, pool.drawn(dataset))


def _accuracy(known: Pool, learnt: Ints, tested: Ints, truth: pd.Series) -> float:
    answers = known.fit(learnt).probabilities(known.x[tested]).argmax(axis=1)
    return float((answers == to_indices(truth.iloc[tested], known.labels)).mean())


def _simulate(known: Pool, seed: int, *, by_queue: bool) -> list[float]:
    """Test accuracy as an annotator labels training rows; test rows are never offered."""
    truth, splits = known.rows["label"].copy(), known.rows["split"].to_numpy()
    tested = np.flatnonzero(splits == TEST)
    order = np.random.default_rng(seed).permutation(np.flatnonzero(splits == TRAIN))
    given, curve = order[:_START], []
    while len(given) <= _BUDGET:
        known.rows["label"] = truth.where(np.isin(np.arange(len(truth)), given))
        curve.append(_accuracy(known, given, tested, truth))
        if by_queue:
            order = known.most_useful(known.fit(given).probabilities(known.x))
            order = order[known.is_training[order]]
        given = np.append(given, order[~np.isin(order, given)][:_STEP])
    known.rows["label"] = truth
    return curve


def _published_split(known: Pool) -> float:
    """fomc's own split. The features are fitted on its training texts alone."""
    in_training = known.rows.index - known.rows.index.min() < _FOMC_TRAINING_ROWS
    resplit = Pool(known.dataset, known.rows.assign(split=np.where(in_training, TRAIN, TEST)))
    tested = np.flatnonzero(~resplit.is_training)
    answers = resplit.fit(resplit.learnable).probabilities(resplit.x[tested]).argmax(axis=1)
    truth = to_indices(resplit.rows["label"].iloc[tested], resplit.labels)
    return float(f1_score(truth, answers, average="weighted"))


def main() -> None:
    with scratch():
        for name in ("fomc", "stocktwits"):
            known = _pool(name)
            tested = np.flatnonzero(known.rows["split"] == TEST)
            for size in _SIZES:
                started = time.perf_counter()
                draws = [
                    np.random.default_rng(s).permutation(known.learnable) for s in range(_SEEDS)
                ]
                mean = np.mean(
                    [_accuracy(known, d[:size], tested, known.rows["label"]) for d in draws]
                )
                seconds = (time.perf_counter() - started) / _SEEDS
                print(f"{name}, {size} labels: accuracy {mean:.3f}, refit {seconds:.2f} s")
            random, queued = (
                np.mean([_simulate(known, seed, by_queue=active) for seed in range(_SEEDS)], axis=0)
                for active in (False, True)
            )
            goal = random[-5:].mean()
            needed = [
                _START + _STEP * int(np.argmax(curve >= goal)) if curve.max() >= goal else None
                for curve in (random, queued)
            ]
            print(
                f"{name}, training labels to reach {goal:.3f}, at random and by the queue: {needed}"
            )
            if name == "fomc":
                print(f"fomc, published split: weighted F1 {_published_split(known):.3f}")


if __name__ == "__main__":
    main()
