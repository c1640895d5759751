"""Chooses the examples that an everyday model learns from, for a rebuild or for an update."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from finsent.labels import LABELS, Floats, softmax
from finsent.models.base import Model
from finsent.settings import settings
from finsent.training.altered import altered, blends
from finsent.training.babble import babble
from finsent.training.drills import drills
from finsent.training.examples import Examples
from finsent.training.run import Run, examples

_CHUNK = 2048
_ROWS_COUNTED = 20_000


def practice(run: Run, count: int, stream: int = 0) -> Examples:
    return Examples.labelled(*drills(count, run.options.seed * 1000 + stream))


def opinions(run: Run, model: Model, texts: Sequence[str]) -> Examples:
    """The texts with the model's probabilities as their targets."""
    parts: list[Floats] = [np.empty((0, len(LABELS)))]
    for start in range(0, len(texts), _CHUNK):
        run.progress.step(f"{model.card.model} labels {len(texts):,} texts", start / len(texts))
        parts.append(model.probabilities(texts[start : start + _CHUNK]))
    return Examples.soft(texts, np.concatenate(parts))


def distilled(run: Run, *, most_unlabelled: int = 130_000, altered_a_row: float = 4.5) -> Examples:
    """The teacher's labels for unlabelled text and for altered copies of the training rows."""
    if run.teacher is None:
        return Examples.labelled([], [])
    known = run.rows.train["text"].tolist()
    unlabelled = run.rows.unlabelled["text"].drop_duplicates()
    texts = unlabelled.sample(min(len(unlabelled), most_unlabelled), random_state=0).tolist()
    copies = altered(known, int(altered_a_row * min(len(known), _ROWS_COUNTED)), run.options.seed)
    run.notes.append(
        f"Distilled from {run.teacher.card.version}, which labelled {len(texts):,} unlabelled "
        f"texts and {len(copies):,} altered training rows."
    )
    texts += copies
    # Labelling takes longer than learning, and the three fast models need the same labels.
    identity = "\n".join([run.teacher.card.model_dump_json(include={"version", "created"}), *texts])
    saved = settings().folder("cache") / f"{hashlib.sha256(identity.encode()).hexdigest()}.npy"
    if not saved.exists():
        targets = opinions(run, run.teacher, texts).targets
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
    if run.teacher is not None and len(fresh):
        chosen = fresh.sample(min(len(fresh), taught), random_state=rng).tolist()
        run.notes.append(f"{run.teacher.card.version} labelled {len(chosen):,} unlabelled texts.")
        new += opinions(run, run.teacher, chosen)
    old = train.loc[~train["new"] & ~train["corrected"], "text"]
    texts = old.sample(min(len(old), replay * 2 // 3), random_state=rng).tolist()
    texts += practice(run, replay // 12).texts
    texts += babble(replay * 5 // 6 - len(texts), run.options.seed)
    # Pieces of the corrected texts keep their old answers, so a correction stays specific.
    corrections = examples(train[train["corrected"]])
    texts += blends(corrections.texts, texts, replay - len(texts), run.options.seed)
    corrected = set(corrections.texts)
    kept = [text for text in texts if text not in corrected]
    run.progress.step("Asking the active version what it knows", 0)
    # Before calibration, so that these rows ask for no change at all.
    return Update(corrections, new, Examples.soft(kept, softmax(parent.read(kept).logits)))
