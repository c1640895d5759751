"""Compares a new version with the one it would replace, and objects if it is clearly worse."""

import pandas as pd

from finsent.evaluation import metrics, phrasing
from finsent.models.base import Model
from finsent.models.card import Comparison, Flip
from finsent.tasks.labels import most_likely, to_indices
from finsent.tasks.sentiment import LABELS
from finsent.training.run import Rows

MOST_ROWS = 3000
_NOTICEABLE_DROP = 0.015
_CHANCE_KAPPA = 0.15
_LEAST_TO_TELL = 60
_MOST_FLIPS = 200


def _answered(rows: pd.DataFrame, most: int, old: Model, new: Model) -> pd.DataFrame:
    rows = rows.sample(min(len(rows), most), random_state=0)
    texts = rows["text"].tolist()
    answers = {"old": old, "new": new}
    return rows.assign(**{k: most_likely(m.best_guess(texts), LABELS) for k, m in answers.items()})


def _gain(rows: pd.DataFrame) -> metrics.Estimate:
    old, new = ((rows[side] == rows["label"]).to_numpy() for side in ("old", "new"))
    return metrics.paired(old, new).difference


def _is_drop(gain: metrics.Estimate) -> bool:
    return gain.high < 0 and gain.value < -_NOTICEABLE_DROP


def _kappa(rows: pd.DataFrame, side: str) -> float:
    return metrics.kappa(
        metrics.confusion(to_indices(rows["label"], LABELS), to_indices(rows[side], LABELS))
    )


def _random_labels(rows: Rows, validation: pd.DataFrame, old: Model) -> str | None:
    """Shuffled validation labels cannot show a drop, so the labels themselves are examined."""
    imported = rows.train[rows.train["new"] & ~rows.train["corrected"]]
    for name, group in imported.groupby("dataset"):
        if len(group) < _LEAST_TO_TELL or group["label"].value_counts().iloc[1:].sum() < 20:
            continue
        group = group.sample(min(len(group), 400), random_state=0)
        group = group.assign(old=most_likely(old.best_guess(group["text"].tolist()), LABELS))
        held_out = validation[validation["dataset"] == name]
        learnt = len(held_out) >= 30 and _kappa(held_out, "new") > 2 * _CHANCE_KAPPA
        if abs(_kappa(group, "old")) < _CHANCE_KAPPA + len(group) ** -0.5 and not learnt:
            return f"the labels of {name} look random: neither version predicts them above chance"
    return None


def compare(old: Model, new: Model, rows: Rows, *, most: int = MOST_ROWS) -> Comparison:
    validation = _answered(rows.validation, most, old, new)
    before, after = (phrasing.run(model)["passed"].to_numpy() for model in (old, new))
    corrections = _answered(rows.train[rows.train["corrected"]], most, old, new)
    objections = [_random_labels(rows, validation, old)]
    groups = [("validation rows", validation)] * bool(len(validation))
    groups += [(f"validation rows of {name}", part) for name, part in validation.groupby("dataset")]
    for name, part in groups:
        if _is_drop(gain := _gain(part)):
            objections.append(f"its accuracy on the {name} is {-gain.value:.1%} lower")
    # Phrasing checks are few and not the goal, so only a large drop counts.
    if (gain := metrics.paired(before, after).difference).high < 0 and gain.value < -0.06:
        objections.append(f"it passes {-gain.value:.0%} fewer of the phrasing checks")
    flipped = validation[validation["old"] != validation["new"]].head(_MOST_FLIPS)
    overall = _gain(validation) if len(validation) else metrics.Estimate(0, 0, 0)
    old_right, new_right = ((validation[side] == validation["label"]) for side in ("old", "new"))
    return Comparison(
        previous=old.card.version,
        rows=len(validation),
        measured_on=sorted(set(validation["dataset"])),
        old_accuracy=old_right.sum() / max(len(validation), 1),
        new_accuracy=new_right.sum() / max(len(validation), 1),
        low=overall.low,
        high=overall.high,
        old_phrasing=before.mean(),
        new_phrasing=after.mean(),
        corrections=len(corrections),
        corrections_right=(corrections["new"] == corrections["label"]).sum(),
        flipped=[Flip.model_validate(row) for row in flipped.to_dict("records")],
        objection=next(filter(None, objections), None),
    )
