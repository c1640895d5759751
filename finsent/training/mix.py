"""Chooses the examples that an everyday model learns from, for a rebuild or for an update."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from finsent.arrays import Floats, softmax
from finsent.models.base import Model
from finsent.models.registry import BEST
from finsent.settings import settings
from finsent.tasks.sentiment import LABELS
from finsent.tasks.sentiment.templates import from_templates
from finsent.training.augmentation.edits import blends, edited_copies
from finsent.training.augmentation.synthetic_replay import synthetic_texts
from finsent.training.examples import Examples
from finsent.training.run import Run, examples
from finsent.training.selection import select_unlabelled

_CHUNK = 2048
_ROWS_COUNTED = 20_000


def practice(run: Run, count: int, stream: int = 0) -> Examples:
    return Examples.labelled(*from_templates(count, run.options.seed * 1000 + stream))


def _named(teachers: Sequence[Model]) -> str:
    return " and ".join(teacher.card.version for teacher in teachers)


def opinions(run: Run, texts: Sequence[str]) -> Examples:
    """The texts with the teachers' mean probabilities as their targets."""
    parts: list[Floats] = [np.empty((0, len(LABELS)))]
    for start in range(0, len(texts), _CHUNK):
        run.progress.step(f"Labelling {len(texts):,} texts to learn from", start / len(texts))
        chunk = texts[start : start + _CHUNK]
        parts.append(np.mean([teacher.best_guess(chunk) for teacher in run.teachers], axis=0))
    return Examples.soft(texts, np.concatenate(parts))


def distilled(run: Run, most_unlabelled: int = 130_000, altered_a_row: float = 4.5) -> Examples:
    """The teachers' labels for unlabelled text and for altered copies of the training rows."""
    if not run.teachers:
        return Examples.labelled([], [])
    known = run.rows.train["text"].tolist()
    unlabelled = run.rows.unlabelled["text"].drop_duplicates()
    if run.model == BEST:
        run.progress.step("Choosing texts to learn from", 0)
        texts = select_unlabelled(unlabelled.tolist(), known, most_unlabelled)
    else:
        texts = unlabelled.sample(min(len(unlabelled), most_unlabelled), random_state=0).tolist()
    copies = edited_copies(
        known, int(altered_a_row * min(len(known), _ROWS_COUNTED)), run.options.seed
    )
    run.notes.append(
        f"Distilled from {_named(run.teachers)}, which labelled {len(texts):,} unlabelled "
        f"texts and {len(copies):,} altered training rows."
    )
    texts += copies
    # Labelling takes longer than learning, and the three fast models need the same labels.
    cards = [t.card.model_dump_json(include={"version", "created"}) for t in run.teachers]
    identity = "\n".join([*cards, *texts])
    saved = settings().folder("cache") / f"{hashlib.sha256(identity.encode()).hexdigest()}.npy"
    if not saved.exists():
        targets = opinions(run, texts).targets
        for stale in saved.parent.glob("*.npy"):
            stale.unlink()
        np.save(scratch := saved.with_name("partial.npy"), targets)
        scratch.replace(saved)
    return Examples.soft(texts, np.load(saved))


class Update(NamedTuple):
    corrections: Examples
    new: Examples
    replay: Examples


def update(run: Run, parent: Model, *, replay: int, taught: int) -> Update:
    """What is to be learnt, and the parent's own answers on other texts so as not to forget."""
    train, unlabelled, rng = run.rows.train, run.rows.unlabelled, run.rng()
    new = examples(train[train["new"] & ~train["corrected"]])
    fresh = unlabelled.loc[unlabelled["new"], "text"]
    if run.teachers and len(fresh):
        chosen = fresh.sample(min(len(fresh), taught), random_state=rng).tolist()
        run.notes.append(f"{_named(run.teachers)} labelled {len(chosen):,} unlabelled texts.")
        new += opinions(run, chosen)
    old = train.loc[~train["new"] & ~train["corrected"], "text"]
    texts = old.sample(min(len(old), replay * 2 // 3), random_state=rng).tolist()
    texts += practice(run, replay // 12).texts
    texts += synthetic_texts(replay * 5 // 6 - len(texts), run.options.seed)
    # Pieces of the corrected texts keep their old answers, so a correction stays specific.
    corrections = examples(train[train["corrected"]])
    texts += blends(corrections.texts, texts, replay - len(texts), run.options.seed)
    corrected = set(corrections.texts)
    kept = [text for text in texts if text not in corrected]
    run.progress.step("Asking the active version what it knows", 0)
    # Before calibration, so that these rows ask for no change at all.
    return Update(corrections, new, Examples.soft(kept, softmax(parent.forward(kept).logits)))
