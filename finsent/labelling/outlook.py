"""Whether more labelling is worth it, and labelling the rest with `quick`."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from finsent.arrays import Bools, Floats, Ints
from finsent.evaluation import metrics
from finsent.labelling import embeddings
from finsent.labelling.pool import LEAST_LABELS, Pool
from finsent.store import items, transfer
from finsent.tasks.labels import most_likely, to_indices
from finsent.text import language, split

# With fewer labelled held-out items, the training items take turns at being measured on.
_LEAST_HELD_OUT = 40
_FOLDS = 4
_DRAWS = 3  # Of each smaller number of labels, since one draw's luck would bend the curve.
_MOST_POINTS = 6
_TEXTS_A_PASS = 2000


@dataclass(frozen=True)
class Outlook:
    """Everything is measured on items that the fit did not see."""

    is_cross_validated: bool
    # Accuracy by the number of labels learnt from; the last is all of them.
    curve: dict[int, metrics.Estimate]
    last_doubling: metrics.Estimate | None
    general: metrics.Estimate | None
    majority: float
    confidence: Floats
    is_right: Bools

    def at_threshold(self, threshold: float) -> str:
        """How much `quick` labels at this confidence, and how well."""
        reached = self.confidence >= threshold
        if not reached.any():
            return f"No measured item reaches {threshold:.0%}, so the accuracy there is not known."
        accuracy = metrics.proportion(self.is_right[reached])
        return (
            f"{reached.sum():,} of {len(reached):,} measured items reach {threshold:.0%}, and "
            f"quick is right on {accuracy.value:.0%} of those (95% interval {accuracy.low:.0%} "
            f"to {accuracy.high:.0%})."
        )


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
        confidence=final.max(axis=1),
        is_right=is_right,
    )


def label_the_rest(pool: Pool, threshold: float) -> Iterator[pd.DataFrame]:
    """The dataset's export, in which `label` stays as it is, with four more columns.

    `quick_label` and `quick_confidence` are given for unlabelled items. `final_label` is the
    item's own, or else `quick`'s if it reaches the threshold, and `final_label_by` says whose.
    """
    pool.check()
    quick, dataset = pool.fit(pool.learnable), pool.dataset
    for frame, page in zip(transfer.export_frames(dataset), items.pages(dataset), strict=True):
        is_open = frame["label"].isna() & page["company"].isna()
        places = np.flatnonzero(is_open & language.readable(page["text"].tolist()))
        probabilities = np.full((len(page), len(pool.labels)), np.nan)
        for start in range(0, len(places), _TEXTS_A_PASS):
            part = places[start : start + _TEXTS_A_PASS]
            encoded = embeddings.encode(pool.encoder, page["text"].iloc[part].tolist())
            probabilities[part] = quick.probabilities(pool.features(encoded))
        guess = pd.Series(most_likely(probabilities, pool.labels), dtype=str)
        is_sure, has_label = probabilities.max(axis=1) >= threshold, frame["label"].notna()
        whose = np.select(
            [has_label & (page["votes"] > 0), has_label, is_sure], ["person", "file", "model"], ""
        )
        added = {
            "quick_label": guess,
            "quick_confidence": probabilities.max(axis=1).round(4),
            "final_label": frame["label"].fillna(guess.where(is_sure)),
            "final_label_by": whose,
        }
        yield frame.rename(columns={name: f"input_{name}" for name in added}).assign(**added)
