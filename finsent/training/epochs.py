"""What a network reads in each epoch of a rebuild."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from finsent.training import annotations, distillation, mix
from finsent.training.augmentation.renaming import company_names, renamed
from finsent.training.examples import Examples
from finsent.training.run import Run

Epochs = Callable[[int], Examples]

# The corpora's labellers often disagreed, so no label is taught as a certainty.
_SMOOTHING = 0.06
_RENAMED_SHARE = 0.3
_ROWS_A_RIVAL_TEMPLATE = 10


def _true_labels(run: Run) -> Examples:
    """Each training row once, and a correction three times."""
    train = run.rows.train
    true = run.examples(train) + run.examples(train[train["corrected"]]) * 2
    return replace(true, targets=true.targets * (1 - _SMOOTHING) + _SMOOTHING / len(run.labels))


def of_fast_network(run: Run) -> Epochs:
    true, taught = _true_labels(run), mix.distilled(run)
    rows = true * 2 + taught if taught else true
    return lambda epoch: rows + mix.templates(run, len(rows) // mix.ROWS_A_TEMPLATE, epoch)


def _annotated(run: Run, true: Examples) -> Examples:
    """With every known company and aspect, and a teacher's answers for what is not known."""
    known = annotations.of_companies(run.rows.companies, run.labels)
    true = true.annotated(annotations.with_aspects(known, run.rows.train))
    conflicting = np.flatnonzero([annotation.conflicts for annotation in true.annotations])
    if finder := next((each for each in run.teachers if each.card.finds_companies), None):
        taught = distillation.labelled_by(run, [finder], true.texts)
        is_labelled = true.targets.any(axis=1, keepdims=True)
        true = replace(
            true,
            targets=np.where(is_labelled, true.targets, taught.targets),
            annotations=list(map(annotations.completed, true.annotations, taught.annotations)),
        )
    # Texts whose companies differ are few, and they alone show that position matters.
    return true + true.take(conflicting)


def of_transformer(run: Run, count: int, *, companies: bool) -> Epochs:
    """Every labelled row in each epoch, but only a share of the teachers', which cost as much."""
    true = _annotated(run, _true_labels(run)) if companies else _true_labels(run)
    taught = mix.distilled(run)
    taught = taught.sample(len(taught), run.rng())
    names = company_names(true)

    def examples_of(epoch: int) -> Examples:
        rows = true + taught.share(epoch, count)
        return (
            renamed(rows, names, _RENAMED_SHARE, run.options.seed * 1000 + epoch)
            + mix.templates(run, len(rows) // mix.ROWS_A_TEMPLATE, epoch)
            + mix.rival_templates(run, names, len(rows) // _ROWS_A_RIVAL_TEMPLATE, epoch)
        )

    return examples_of
