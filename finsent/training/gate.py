"""Compares a new version with the one it would replace, and objects if it is clearly worse."""

import numpy as np
import pandas as pd

from finsent.arrays import Bools, Floats
from finsent.evaluation import metrics, phrasing
from finsent.evaluation.companies import swap_checks
from finsent.models import companies
from finsent.models.base import Model
from finsent.models.card import Comparison, Flip
from finsent.tasks.labels import most_likely
from finsent.training import label_noise, similarity
from finsent.training.run import Rows

MOST_ROWS = 3000
_NOTICEABLE_DROP = 0.015
_NOTICEABLE_DROP_IN_CHECKS = 0.06  # Checks are few and not the goal, so only a large drop counts.
_BY_CHANCE = 0.05
# Any update tips some close calls, and those of one dataset may all fall the same way by luck.
_CLOSE_CALL = 0.2  # No probability has moved further.
_MOST_FLIPS = 200
# A changed answer follows a new label if their texts are this alike in meaning. That holds for nine
# in ten rewordings of 50 corrections, and for one in ten other news texts.
_FOLLOWS = 0.25
_MOST_ASKED, _MOST_FOLLOWED = 1000, 300
# No convention touches a larger share of all texts, but labels that were mapped wrongly do.
_WIDEST_CONVENTION, _ROWS_FOR_REACH = 0.7, 150


def _probabilities(model: Model, rows: pd.DataFrame) -> Floats:
    """Of the text's label or, for rows that name a company, of that company's."""
    texts = rows["text"].tolist()
    if "complete" in rows:
        return companies.judge(model, texts, rows["company"].tolist())
    return model.best_guess(texts)


def _answers(model: Model, rows: pd.DataFrame) -> pd.Series:
    return pd.Series(most_likely(_probabilities(model, rows), model.labels), rows.index)


def _answered(rows: pd.DataFrame, most: int, old: Model, new: Model) -> pd.DataFrame:
    """Datasets take turns, so that a small one of the user's is not lost among the corpora."""
    rows = rows.sample(frac=1, random_state=0)
    rows = rows.iloc[rows.groupby("dataset").cumcount().argsort(kind="stable")[:most]]
    before, after = _probabilities(old, rows), _probabilities(new, rows)
    return rows.assign(
        old=most_likely(before, old.labels),
        new=most_likely(after, new.labels),
        is_close_call=np.abs(after - before).max(axis=1) < _CLOSE_CALL,
    )


def _change(rows: pd.DataFrame) -> metrics.Paired:
    if rows.empty:
        return metrics.Paired(metrics.Estimate(0, 0, 0), 0, 0, 1)
    return metrics.paired(*((rows[side] == rows["label"]).to_numpy() for side in ("old", "new")))


def _clear_drop(
    change: metrics.Paired, noticeable: float = _NOTICEABLE_DROP, tests: int = 1
) -> float:
    """Or zero. The test is exact: by the bootstrap, four lost rows of 52 would be a clear drop."""
    drop = -change.difference.value
    return drop if drop > noticeable and change.p_value < _BY_CHANCE / tests else 0


def _by_convention(answered: pd.DataFrame, old: Model, rows: Rows) -> Bools:
    """The answers that changed as they were taught to: older labels of their kind now disagree."""
    follows = np.zeros(len(answered), dtype=bool)
    taught = rows.train[rows.train["unseen"] | rows.train["corrected"]]
    taught = taught.sample(min(len(taught), _MOST_ASKED), random_state=0)
    taught = taught[_answers(old, taught) != taught["label"]].head(_MOST_FOLLOWED)
    if taught.empty:
        return follows
    given = similarity.meanings(taught["text"].tolist())

    def alike(part: pd.DataFrame) -> Bools:
        return np.asarray(similarity.meanings(part["text"].tolist()) @ given.T > _FOLLOWS)

    drawn = answered.sample(min(len(answered), _ROWS_FOR_REACH), random_state=0)
    if alike(drawn).any(axis=1).mean() > _WIDEST_CONVENTION:
        return follows
    is_changed = (answered["old"] != answered["new"]).to_numpy()
    changed = answered[is_changed]
    agrees = changed["new"].to_numpy()[:, None] == taught["label"].to_numpy()
    follows[is_changed] = (alike(changed) & agrees).any(axis=1)
    return follows


def _accuracy_drop(validation: pd.DataFrame, what: str) -> str | None:
    if drop := _clear_drop(_change(validation)):
        return f"its accuracy on the {what} is {drop:.1%} lower"
    firm = validation.assign(
        new=validation["new"].mask(validation["is_close_call"], validation["old"])
    )
    for name, part in (groups := firm.groupby("dataset")):
        if drop := _clear_drop(_change(part), tests=len(groups)):
            return f"its accuracy on the {what} of {name} is {drop:.1%} lower, close calls aside"
    return None


def company_objection(old: Model, new: Model, rows: Rows, most: int) -> str | None:
    """Why the new company head should not take over from the old one, if there is a reason."""
    before, after = (swap_checks(model)["right"].to_numpy() for model in (old, new))
    if drop := _clear_drop(metrics.paired(before, after), _NOTICEABLE_DROP_IN_CHECKS):
        return f"it passes {drop:.0%} fewer of the company checks"
    validation = _answered(rows.validation_companies.dropna(subset="company"), most, old, new)
    return _accuracy_drop(validation, "validation companies")


def _phrasing_drop(before: pd.DataFrame, after: pd.DataFrame) -> str | None:
    change = metrics.paired(before["passed"].to_numpy(), after["passed"].to_numpy())
    if drop := _clear_drop(change, _NOTICEABLE_DROP_IN_CHECKS):
        return f"it passes {drop:.0%} fewer of the phrasing checks"
    return None


def _drop(
    old: Model, rows: Rows, validation: pd.DataFrame, before: pd.DataFrame, after: pd.DataFrame
) -> str | None:
    """Telling which answers follow a convention takes seconds, so it waits for a drop."""
    if _accuracy_drop(validation, "validation rows"):
        counted = validation[~_by_convention(validation, old, rows)]
        if objection := _accuracy_drop(counted, "validation rows"):
            return objection
    if not _phrasing_drop(before, after):
        return None
    checks = before.assign(old=before["answer"], new=after["answer"])
    is_counted = ~_by_convention(checks, old, rows)
    return _phrasing_drop(before[is_counted], after[is_counted])


def _likeliest_cause(old: Model, rows: Rows) -> str | None:
    """The dataset with the most new labels that the active version disagrees with."""
    unseen = rows.train[rows.train["unseen"]]
    unseen = unseen.sample(min(len(unseen), _MOST_FOLLOWED), random_state=0)
    disputed = unseen.loc[_answers(old, unseen) != unseen["label"], "dataset"]
    return str(disputed.mode()[0]) if len(disputed) else None


def compare(old: Model, new: Model, rows: Rows, *, most: int = MOST_ROWS) -> Comparison:
    validation = _answered(rows.validation, most, old, new)
    before, after = phrasing.run(old), phrasing.run(new)
    cause, objection = None, None
    if suspect := label_noise.suspect(rows, of_companies=new.card.finds_companies):
        cause, objection = suspect
    elif objection := _drop(old, rows, validation, before, after):
        cause = _likeliest_cause(old, rows)
    taught = [rows.train, rows.companies] if new.card.finds_companies else [rows.train]
    corrections = [frame[frame["corrected"]].head(most) for frame in taught]
    flipped = validation[validation["old"] != validation["new"]].head(_MOST_FLIPS)
    old_right, new_right = ((validation[side] == validation["label"]) for side in ("old", "new"))
    overall = _change(validation).difference
    return Comparison(
        previous=old.card.version,
        rows=len(validation),
        measured_on=sorted(set(validation["dataset"])),
        old_accuracy=old_right.sum() / max(len(validation), 1),
        new_accuracy=new_right.sum() / max(len(validation), 1),
        low=overall.low,
        high=overall.high,
        old_phrasing=before["passed"].mean(),
        new_phrasing=after["passed"].mean(),
        corrections=sum(map(len, corrections)),
        corrections_right=sum((_answers(new, part) == part["label"]).sum() for part in corrections),
        flipped=[Flip.model_validate(row) for row in flipped.to_dict("records")],
        objection=objection,
        cause=cause,
    )
