"""Chooses the examples that an everyday model learns from in a rebuild."""

import random
from typing import NamedTuple

from finsent.models.registry import BEST
from finsent.tasks.labels import one_hot
from finsent.tasks.sentiment import rivals
from finsent.tasks.sentiment.templates import from_templates
from finsent.training import distillation
from finsent.training.augmentation.edits import edited_copies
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
