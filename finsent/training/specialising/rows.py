"""Which of a dataset's items its own models learn from, and which they are measured on."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from finsent.arrays import Ints
from finsent.errors import FinSentError
from finsent.labelling.given import LEAST_LABELS, TooFewLabelsError
from finsent.store import items
from finsent.store.datasets import Dataset
from finsent.text import language, split
from finsent.text.split import TEST, VALIDATION

# With so many validation rows, one fit does: they calibrate it, and the test rows help measure it.
_LEAST_VALIDATION = 100
_CAN_SPARE = 8 * _LEAST_VALIDATION  # So many labels make up that number from their training rows.
_MOST_HELD_OUT = 500  # Of each of the two splits. Other validation rows are learnt from.
_HELD_OUT_CHARACTERS = 500_000
_FOLDS = 3
_ENOUGH_MEASURED = 200  # Once the folds so far have measured so many, the others are left out.
_MOST_READ = 200_000
_FIRST_OF_EACH_LABEL = 50  # Taken before any others, so that a limit never drops a rare label.


class Plan(NamedTuple):
    """Places in `rows`. Each trial is a fit on its first places, measured on its second."""

    rows: pd.DataFrame
    trials: list[tuple[Ints, Ints]]
    learnt: Ints
    held_out: Ints
    notes: list[str]


def _readable(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[rows["company"].isna() & rows["label"].notna()]
    return rows[language.readable(rows["text"].tolist())]


def _by_priority(rows: pd.DataFrame) -> pd.DataFrame:
    """A few of each label, then people's labels, then the rest, each in a fixed random order."""
    rows = rows.sample(frac=1, random_state=0)
    rank = rows.groupby("label").cumcount().clip(upper=_FIRST_OF_EACH_LABEL)
    return rows.iloc[np.lexsort((~rows["corrected"], rank))]


def _within(rows: pd.DataFrame, characters: int) -> pd.DataFrame:
    return rows[rows["text"].str.len().cumsum() <= characters]


def usable(every: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Those of `given.labelled` that a model of texts can learn from. Refuses too few."""
    rows = _readable(_by_priority(every[every["company"].isna()]).head(_MOST_READ))
    if len(rows) < LEAST_LABELS and every["company"].notna().any():
        raise FinSentError(
            f"{dataset.name} labels companies, and a dataset's own models judge whole texts. "
            "Update the general transformer, which learns the labels of companies."
        )
    if len(rows) < LEAST_LABELS:
        raise TooFewLabelsError(
            f"A model takes {LEAST_LABELS} labelled texts outside the test rows, and "
            f"{dataset.name} has {len(rows)}. Label {LEAST_LABELS - len(rows)} more."
        )
    if unseen := [label for label in dataset.labels if not rows["label"].eq(label).any()]:
        raise TooFewLabelsError(
            f"Each label takes at least 1 example outside the test rows, and {dataset.name} has "
            f"none of: {', '.join(unseen)}. Label some, or remove or merge such labels on Data."
        )
    return rows


def _trials(rows: pd.DataFrame) -> list[tuple[Ints, Ints]]:
    """Repeats of a text stay on one side, and each label is dealt evenly over the folds."""
    by_label = rows.sort_values("label", kind="stable")
    dealt = pd.Series(pd.factorize(by_label["text"].map(split.key))[0], by_label.index)
    folds = dealt[rows.index].to_numpy() % _FOLDS
    trials: list[tuple[Ints, Ints]] = []
    for fold in np.unique(folds):
        if sum(len(measured) for _, measured in trials) < _ENOUGH_MEASURED:
            trials.append((np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)))
    return trials


def _validation(rows: pd.DataFrame) -> pd.DataFrame:
    """None, if there are too few. Each label's first row is always learnt from."""
    spare = rows[rows["label"].duplicated()].sample(frac=1, random_state=0)
    chosen = spare[spare["split"] == VALIDATION].head(_MOST_HELD_OUT)
    if len(chosen) < _LEAST_VALIDATION and len(rows) >= _CAN_SPARE:
        is_repeated = rows["text"].map(split.key).duplicated(keep=False)
        others = spare[(spare["split"] != VALIDATION) & ~is_repeated[spare.index]]
        chosen = pd.concat([chosen, others]).head(_LEAST_VALIDATION)
    return _within(chosen if len(chosen) >= _LEAST_VALIDATION else rows[:0], _HELD_OUT_CHARACTERS)


def plan(every: pd.DataFrame, dataset: Dataset, most_characters: int) -> Plan:
    rows = usable(every, dataset)
    validation = _validation(rows)
    learnt = _within(rows.drop(validation.index), most_characters)
    if learnt["text"].map(split.key).nunique() < _FOLDS:
        raise TooFewLabelsError(
            f"The labelled texts of {dataset.name} repeat each other, and a model takes at least "
            f"{_FOLDS} that differ. Label others."
        )
    tested = _readable(items.of_split(dataset, TEST, 0 if dataset.train_only else _MOST_HELD_OUT))
    parts = learnt, validation, _within(tested, _HELD_OUT_CHARACTERS)
    chosen = pd.concat(parts, ignore_index=True)[["text", "label", "split"]]
    notes = []
    if left_out := len(every) - len(learnt) - len(validation):
        notes.append(
            f"Labelled items left out: {left_out:,}. A model reads only whole English texts, and "
            f"this one at most {most_characters:,} characters, with people's labels first."
        )
    places = np.arange(len(chosen))
    trials = _trials(learnt) if validation.empty else []
    return Plan(chosen, trials, places[: len(learnt)], places[len(learnt) :], notes)
