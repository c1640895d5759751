"""Whether more labelling is worth it, by `quick`'s learning curve."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from finsent.arrays import Floats, Ints
from finsent.evaluation import metrics
from finsent.labelling.given import LEAST_LABELS
from finsent.labelling.pool import Pool
from finsent.labelling.the_rest import QUICK, Record
from finsent.tasks.labels import to_indices
from finsent.text import split

# With fewer labelled held-out items, the training items take turns at being measured on.
_LEAST_HELD_OUT = 40
_FOLDS = 4
_DRAWS = 3  # Of each smaller number of labels, since one draw's luck would bend the curve.
_MOST_POINTS = 6


@dataclass(frozen=True)
class Outlook:
    """Everything is measured on items that the fit did not see."""

    is_cross_validated: bool
    # Accuracy by the number of labels learnt from; the last is all of them.
    curve: dict[int, metrics.Estimate]
    last_doubling: metrics.Estimate | None
    general: metrics.Estimate | None
    majority: float
    record: Record


def _folds(pool: Pool) -> list[tuple[Ints, Ints]]:
    """Places to learn from, and places to measure on. Repeats of a text stay on one side."""
    held_out = np.flatnonzero(pool.is_labelled & ~pool.is_training)
    if len(held_out) >= _LEAST_HELD_OUT:
        return [(pool.learnable, held_out)]
    places = pool.learnable
    fold = pd.factorize(pool.rows["text"].iloc[places].map(split.key))[0] % _FOLDS
    return [(places[fold != number], places[fold == number]) for number in np.unique(fold)]


def of(pool: Pool) -> Outlook:
    pool.check()
    folds, rng = _folds(pool), np.random.default_rng(0)
    measured = np.concatenate([places for _, places in folds])
    truth = to_indices(pool.rows["label"].iloc[measured], pool.labels)

    def answers(size: int | None) -> Floats:
        fits = ((pool.fit(rng.permutation(learnt)[:size]), places) for learnt, places in folds)
        return np.vstack([fit.probabilities(pool.x[places]) for fit, places in fits])

    most, final = min(len(learnt) for learnt, _ in folds), answers(None)
    sizes = [most >> halvings for halvings in range(1, _MOST_POINTS)]
    right = {
        size: np.mean([answers(size).argmax(axis=1) == truth for _ in range(_DRAWS)], axis=0)
        for size in reversed(sizes)
        if size >= LEAST_LABELS
    }
    right[most] = is_right = final.argmax(axis=1) == truth
    general = None if pool.general is None else pool.general[measured].argmax(axis=1) == truth
    return Outlook(
        is_cross_validated=len(folds) > 1,
        curve={size: metrics.mean(each) for size, each in right.items()},
        last_doubling=metrics.mean(is_right - right[most >> 1]) if most >> 1 in right else None,
        general=None if general is None else metrics.mean(general),
        majority=float(np.bincount(truth).max() / len(truth)),
        record=Record(QUICK, final.max(axis=1), is_right),
    )
