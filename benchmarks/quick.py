"""Simulated labelling with `quick`'s queue. Needs the corpora: `python -m benchmarks.quick`."""

import sys
import time

import numpy as np
import pandas as pd

from benchmarks.workspace import scratch
from finsent.arrays import Floats
from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA
from finsent.labelling import pool
from finsent.labelling.pool import Pool
from finsent.store import datasets, importing
from finsent.tasks.labels import to_indices
from finsent.text.split import TEST, TRAIN

_MOST_TEXTS, _ASPECTS = 4000, 11
_START, _STEP = 20, 10
# Curves are averaged over so many steps, so that one lucky step does not count as arriving.
_SMOOTHED_STEPS = 5
_BUDGETS = {"fomc": 600, "stocktwits": 600, "fiqa-aspects": 400}
_TIMED_LABELS = 200, 1000


def _rows(name: str) -> pd.DataFrame:
    if name in CORPORA:
        return fetch.read(CORPORA[name])
    rows = pd.concat(fetch.read(CORPORA[part]) for part in ("fiqa-posts", "fiqa-headlines"))
    is_common = rows["aspect"].isin(rows["aspect"].value_counts().index[:_ASPECTS])
    return rows.assign(label=rows["aspect"].where(is_common, "Other"))


def _pool(name: str) -> Pool:
    rows = _rows(name)[["text", "label"]]
    drawn = rows.sample(min(len(rows), _MOST_TEXTS), random_state=0)
    importing.add(name, [drawn], labels=tuple(sorted(set(rows["label"]))))
    dataset = datasets.get(name)
    return Pool(dataset, pool.drawn(dataset))


def _simulate(known: Pool, budget: int, seed: int, *, by_queue: bool) -> list[float]:
    """Test accuracy as an annotator labels training rows; test rows are never offered."""
    truth, splits = known.rows["label"].copy(), known.rows["split"].to_numpy()
    is_right = np.eye(len(known.labels), dtype=bool)[to_indices(truth, known.labels)]
    tested = np.flatnonzero(splits == TEST)
    order = np.random.default_rng(seed).permutation(np.flatnonzero(splits == TRAIN))
    given, curve = order[:_START], []
    while len(given) <= budget:
        known.rows["label"] = truth.where(np.isin(np.arange(len(truth)), given))
        probabilities = known.fit(given).probabilities(known.x)
        curve.append(is_right[tested, probabilities[tested].argmax(axis=1)].mean())
        if by_queue:
            order = known.most_useful(probabilities)
            order = order[known.is_training[order]]
        given = np.append(given, order[~np.isin(order, given)][:_STEP])
    known.rows["label"] = truth
    return curve


def _curve(known: Pool, budget: int, seeds: int, *, by_queue: bool) -> pd.Series:
    """Mean accuracy by the number of labels."""
    runs: Floats = np.array([_simulate(known, budget, s, by_queue=by_queue) for s in range(seeds)])
    curve = pd.Series(runs.mean(axis=0), range(_START, budget + 1, _STEP))
    return curve.rolling(_SMOOTHED_STEPS, center=True).mean().dropna()


def _refit_seconds(known: Pool, labels: int) -> float:
    """A fit, its answers for every item, and their new order."""
    truth, given = known.rows["label"].copy(), known.learnable[:labels]
    known.rows["label"] = truth.where(np.isin(np.arange(len(truth)), given))
    started = time.process_time()
    known.most_useful(known.fit(given).probabilities(known.x))
    known.rows["label"] = truth
    return time.process_time() - started


def main(seeds: str = "3") -> None:
    with scratch():
        for name, budget in _BUDGETS.items():
            known = _pool(name)
            refits = {labels: round(_refit_seconds(known, labels), 2) for labels in _TIMED_LABELS}
            print(f"{name}: processor seconds a refit, by labels: {refits}")
            random, queued = (_curve(known, budget, int(seeds), by_queue=q) for q in (False, True))
            print(f"  mean accuracy: {random.mean():.3f} at random, {queued.mean():.3f} queued")
            for goal in (random[budget // 2], random.iloc[-1]):
                needed = [curve.index[curve >= goal].min() for curve in (random, queued)]
                print(
                    f"  labels to reach {goal:.3f}: {needed[0]} at random, {needed[1]} queued",
                    flush=True,
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
