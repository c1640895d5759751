"""Compares a new version with the one it would replace, and objects if it is clearly worse."""

import pandas as pd

from finsent.evaluation import metrics, phrasing
from finsent.evaluation.companies import swap_checks
from finsent.models import companies
from finsent.models.base import Model
from finsent.models.card import Comparison, Flip
from finsent.tasks.labels import Labels, most_likely, to_indices
from finsent.training.run import Rows

MOST_ROWS = 3000
_NOTICEABLE_DROP = 0.015
_NOTICEABLE_DROP_IN_CHECKS = 0.06  # Checks are few and not the goal, so only a large drop counts.
_MOST_FLIPS = 200
# Telling random labels: the agreement that chance can reach, and the rows that it takes.
_CHANCE_KAPPA = 0.15
_LEAST_TO_TELL, _MOST_TO_TELL = 60, 400
_LEAST_IN_MINORITY = 20
_LEAST_HELD_OUT = 30


def _answers(model: Model, rows: pd.DataFrame) -> pd.Series:
    """The text's label or, for rows that name a company, that company's."""
    texts = rows["text"].tolist()
    if "complete" in rows:
        probabilities = companies.judge(model, texts, rows["company"].tolist())
    else:
        probabilities = model.best_guess(texts)
    return pd.Series(most_likely(probabilities, model.labels), rows.index)


def _answered(rows: pd.DataFrame, most: int, old: Model, new: Model) -> pd.DataFrame:
    rows = rows.sample(min(len(rows), most), random_state=0)
    return rows.assign(old=_answers(old, rows), new=_answers(new, rows))


def _gain(rows: pd.DataFrame) -> metrics.Estimate:
    if rows.empty:
        return metrics.Estimate(0, 0, 0)
    old, new = ((rows[side] == rows["label"]).to_numpy() for side in ("old", "new"))
    return metrics.paired(old, new).difference


def _is_drop(gain: metrics.Estimate, noticeable: float = _NOTICEABLE_DROP) -> bool:
    return gain.high < 0 and gain.value < -noticeable


def _kappa(truth: pd.Series, answers: pd.Series, labels: Labels) -> float:
    indices = to_indices(truth, labels), to_indices(answers, labels)
    return metrics.kappa(metrics.confusion(*indices, len(labels)))


def _random_labels(rows: Rows, validation: pd.DataFrame, old: Model) -> str | None:
    """Shuffled validation labels cannot show a drop, so the labels themselves are examined."""
    imported = rows.train[rows.train["new"] & ~rows.train["corrected"]]
    for name, group in imported.groupby("dataset"):
        in_minority = group["label"].value_counts().iloc[1:].sum()
        if len(group) < _LEAST_TO_TELL or in_minority < _LEAST_IN_MINORITY:
            continue
        group = group.sample(min(len(group), _MOST_TO_TELL), random_state=0)
        before = _kappa(group["label"], _answers(old, group), rows.labels)
        held_out = validation[validation["dataset"] == name]
        learnt = (
            len(held_out) >= _LEAST_HELD_OUT
            and _kappa(held_out["label"], held_out["new"], rows.labels) > 2 * _CHANCE_KAPPA
        )
        if abs(before) < _CHANCE_KAPPA + len(group) ** -0.5 and not learnt:
            return f"the labels of {name} look random: neither version predicts them above chance"
    return None


def _accuracy_drop(validation: pd.DataFrame, what: str) -> str | None:
    groups = {f"{what} of {name}": part for name, part in validation.groupby("dataset")}
    for name, part in ({what: validation} | groups).items():
        if _is_drop(gain := _gain(part)):
            return f"its accuracy on the {name} is {-gain.value:.1%} lower"
    return None


def company_objection(old: Model, new: Model, rows: Rows, most: int) -> str | None:
    """Why the new company head should not take over from the old one, if there is a reason."""
    before, after = (swap_checks(model)["right"].to_numpy() for model in (old, new))
    if _is_drop(gain := metrics.paired(before, after).difference, _NOTICEABLE_DROP_IN_CHECKS):
        return f"it passes {-gain.value:.0%} fewer of the company checks"
    validation = _answered(rows.validation_companies.dropna(subset="company"), most, old, new)
    return _accuracy_drop(validation, "validation companies")


def compare(old: Model, new: Model, rows: Rows, *, most: int = MOST_ROWS) -> Comparison:
    validation = _answered(rows.validation, most, old, new)
    before, after = (phrasing.run(model)["passed"].to_numpy() for model in (old, new))
    objection = _random_labels(rows, validation, old)
    objection = objection or _accuracy_drop(validation, "validation rows")
    if _is_drop(gain := metrics.paired(before, after).difference, _NOTICEABLE_DROP_IN_CHECKS):
        objection = objection or f"it passes {-gain.value:.0%} fewer of the phrasing checks"
    taught = [rows.train, rows.companies] if new.card.finds_companies else [rows.train]
    corrections = [frame[frame["corrected"]].head(most) for frame in taught]
    flipped = validation[validation["old"] != validation["new"]].head(_MOST_FLIPS)
    old_right, new_right = ((validation[side] == validation["label"]) for side in ("old", "new"))
    overall = _gain(validation)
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
        corrections=sum(map(len, corrections)),
        corrections_right=sum((_answers(new, part) == part["label"]).sum() for part in corrections),
        flipped=[Flip.model_validate(row) for row in flipped.to_dict("records")],
        objection=objection,
    )
