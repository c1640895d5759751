"""Chooses the examples that an everyday model learns from, for a rebuild or for an update."""

import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from finsent.arrays import softmax
from finsent.models.base import Model
from finsent.models.registry import BEST
from finsent.tasks.labels import one_hot
from finsent.tasks.sentiment import rivals
from finsent.tasks.sentiment.templates import from_templates
from finsent.training import annotations, distillation
from finsent.training.augmentation.edits import blends, edited_copies
from finsent.training.augmentation.synthetic_replay import synthetic_texts
from finsent.training.examples import Annotation, Examples, Mention
from finsent.training.run import Run
from finsent.training.selection import select_unlabelled

ROWS_A_TEMPLATE = 16  # More templates than this would teach their style.
_ROWS_COUNTED = 20_000  # Past this many labelled rows, no more edited copies are made.


class Pool(NamedTuple):
    """How much the teachers label."""

    most_unlabelled: int
    copies_a_row: float


_FAST_POOL = Pool(130_000, 4.5)
_TRANSFORMER_POOL = Pool(21_000, 0.5)  # A row costs it fifty times more.
_BUNDLE_POOL = Pool(56_000, 0.8)


def templates(run: Run, count: int, stream: int = 0) -> Examples:
    return run.labelled(*from_templates(count, run.options.seed * 1000 + stream))


def rival_templates(run: Run, names: list[str], count: int, stream: int = 0) -> Examples:
    """They label companies alone: which of two the text is mainly about is left open."""
    rng, marked = random.Random(run.options.seed * 1000 + stream), {}
    for _ in range(count if names else 0):
        text, labels = rivals.headline(names, rng)
        judged = map(Mention, labels, one_hot(labels.values(), run.labels))
        marked[text] = Annotation(tuple(judged), tuple(labels))
    return run.labelled([], []).annotated(marked)


def distilled(run: Run) -> Examples:
    """The teachers' labels for unlabelled text and for edited copies of the training rows."""
    if not run.teachers:
        return run.labelled([], [])
    pool = _TRANSFORMER_POOL if run.model == BEST else _FAST_POOL
    pool = _BUNDLE_POOL if run.options.start else pool
    known = run.rows.train["text"].tolist()
    texts = run.rows.unlabelled["text"].drop_duplicates().tolist()
    if run.model == BEST or run.options.start:
        run.progress.step("Choosing texts to learn from", 0)
        texts = select_unlabelled(texts, known, pool.most_unlabelled)
    elif len(texts) > pool.most_unlabelled:
        texts = random.Random(0).sample(texts, pool.most_unlabelled)
    count = int(pool.copies_a_row * min(len(known), _ROWS_COUNTED))
    copies = edited_copies(known, count, run.options.seed)
    run.notes.append(
        f"Distilled from {distillation.teacher_names(run)}, which labelled {len(texts):,} "
        f"unlabelled texts and {len(copies):,} edited copies of training rows."
    )
    return distillation.labelled_by(run, run.teachers, texts + copies)


class Update(NamedTuple):
    corrections: Examples
    new: Examples
    replay: Examples


def replayed(parent: Model, texts: list[str]) -> Examples:
    """The parent's answers before calibration, so that these rows ask for no change at all."""
    output = parent.forward(texts)
    marked = annotations.of_model(parent, texts, output)
    return replace(Examples.soft(texts, softmax(output.logits)), annotations=marked)


def _replay_texts(run: Run, corrected: list[str], count: int) -> list[str]:
    """Up to two thirds are old rows, a twelfth templates, and a sixth hold corrections' words."""
    train, seed = run.rows.train, run.options.seed
    old = train.loc[~train["new"] & ~train["corrected"], "text"]
    texts = old.sample(min(len(old), count * 2 // 3), random_state=run.rng()).tolist()
    texts += templates(run, count // 12).texts
    texts += synthetic_texts(count * 5 // 6 - len(texts), seed)
    # Pieces of the corrected texts keep their old answers, so a correction stays specific.
    texts += blends(corrected, texts, count - len(texts), seed)
    relabelled = {*corrected, *run.rows.companies.query("corrected or new")["text"]}
    return [text for text in texts if text not in relabelled]


def update(run: Run, parent: Model, *, replay: int, taught: int) -> Update:
    """What is to be learnt, and the parent's own answers on other texts so as not to forget."""
    train, unlabelled = run.rows.train, run.rows.unlabelled
    corrections = run.examples(train[train["corrected"]])
    new = run.examples(train[train["new"] & ~train["corrected"]])
    fresh = unlabelled.loc[unlabelled["new"], "text"]
    if run.teachers and len(fresh):
        chosen = fresh.sample(min(len(fresh), taught), random_state=run.rng()).tolist()
        names = distillation.teacher_names(run)
        run.notes.append(f"{names} labelled {len(chosen):,} unlabelled texts.")
        new += distillation.answers(run.teachers, chosen)
    run.progress.step("Asking the active version what it knows", 0)
    return Update(corrections, new, replayed(parent, _replay_texts(run, corrections.texts, replay)))


def company_update(run: Run, parent: Model) -> tuple[Examples, Examples]:
    """Corrected companies, and new ones. The rest of each text keeps the parent's answers."""
    rows, nothing = run.rows.companies.query("corrected or new"), run.labelled([], [])
    labelled = annotations.of_companies(rows, run.labels)
    given = replayed(parent, list(labelled)) if labelled else nothing
    by_people = set(rows.loc[rows["corrected"], "text"])
    merged = [
        (annotations.corrected if text in by_people else annotations.completed)(labelled[text], own)
        for text, own in zip(given.texts, given.annotations, strict=True)
    ]
    # Where the text has a label of its own, another example teaches that.
    given.targets[pd.Index(given.texts).isin(run.rows.train["text"])] = 0
    given = replace(given, annotations=merged)
    is_correction = np.array([text in by_people for text in given.texts], dtype=bool)
    return given.take(np.flatnonzero(is_correction)), given.take(np.flatnonzero(~is_correction))
