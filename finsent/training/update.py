"""What an update learns from: corrections, their rewordings, new rows, and replayed answers."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from finsent.arrays import Bools, softmax
from finsent.models import companies
from finsent.models.base import Model
from finsent.tasks.labels import most_likely
from finsent.training import annotations, distillation, mix
from finsent.training.augmentation.edits import blends, edited_copies
from finsent.training.augmentation.renaming import renamed
from finsent.training.augmentation.rewording import Kinds, company_names
from finsent.training.augmentation.synthetic_replay import synthetic_texts
from finsent.training.examples import Examples
from finsent.training.run import Run

_FEW_IMPORTED = 300  # So few imported labels would be lost in the replay, and count as corrections.
# More corrections than this show their kinds without help, and finding kinds takes 8 ms each.
_MOST_REWORDED = 100
_LONGEST_REWORDED = 60  # Words.
# Shares of the replayed texts. Synthetic ones make up the rest.
_OLD_ROWS, _TEMPLATES, _BLENDS, _RIVALS = 2 / 3, 1 / 12, 1 / 24, 1 / 6
_EDITED = 1 / 3  # Of what the old rows leave of their share.
# Corrections that the parent gets wrong come round more often, and the fewer they are the more
# each weighs, but never so much that it forgets.
_MOST_REPEATS, _MOST_CORRECTION_WEIGHT = 4, 4
_REPLAYED_A_REPEAT = 10
_MOST_COMPANY_ROWS = 240  # Repeats in an epoch, which keeps an update within its time.
_COMPANY_REPEATS = 8
# With more of them renamed, or more weight, verdicts on unrelated companies lean their way.
_COMPANIES_RENAMED = 0.12


class Sizes(NamedTuple):
    """How many texts a model has time for, and how firmly it is held to its old answers."""

    replayed: int
    copies_each: int
    copies: int
    taught: int
    replay_weight: float = 1


class Mix(NamedTuple):
    corrections: Examples
    misjudged: Examples
    reworded: Examples
    new: Examples
    replay: Examples


def _where(examples: Examples, chosen: Bools) -> Examples:
    return examples.take(np.flatnonzero(chosen))


def replayed(parent: Model, texts: list[str]) -> Examples:
    """The parent's answers before calibration, so that these rows ask for no change at all."""
    output = parent.forward(texts)
    marked = annotations.of_model(parent, texts, output)
    return replace(Examples.soft(texts, softmax(output.logits)), annotations=marked)


def _replay_texts(run: Run, corrected: list[str], count: int) -> list[str]:
    train, named, seed = run.rows.train, run.rows.companies, run.options.seed
    old = pd.concat([train, named]).query("not (new or corrected)")["text"].drop_duplicates()
    texts = old.sample(min(len(old), int(count * _OLD_ROWS)), random_state=run.rng()).tolist()
    texts += edited_copies(texts, int((count * _OLD_ROWS - len(texts)) * _EDITED), seed)
    texts += mix.templates(run, int(count * _TEMPLATES)).texts
    if run.parent and run.parent.card.finds_companies and named["corrected"].any():
        texts += mix.rival_templates(run, company_names(), int(count * _RIVALS)).texts
    texts += synthetic_texts(int(count * (1 - _BLENDS)) - len(texts), seed)
    # Scraps of the corrected texts keep their old answers, so that stray words take no blame.
    texts += blends(corrected, texts, count - len(texts), seed)
    relabelled = {*corrected, *named.query("corrected or new")["text"]}
    return [text for text in texts if text not in relabelled]


def _taught(run: Run, count: int) -> Examples:
    fresh = run.rows.unlabelled.loc[run.rows.unlabelled["new"], "text"]
    if not run.teachers or fresh.empty:
        return run.labelled([], [])
    chosen = fresh.sample(min(len(fresh), count), random_state=run.rng()).tolist()
    names = distillation.teacher_names(run)
    run.notes.append(f"{names} labelled {len(chosen):,} unlabelled texts.")
    return distillation.answers(run.teachers, chosen)


def _kinds(run: Run, corrections: Examples, is_wrong: Bools) -> Kinds | None:
    """Those that the parent gets wrong go first. The others help to tell what a kind is."""
    if not is_wrong.any():
        return None
    order = np.argsort(~is_wrong + run.rng().random(len(corrections)))
    short = [row for row in order if len(corrections.texts[row].split()) <= _LONGEST_REWORDED]
    return Kinds(corrections.take(np.array(short[:_MOST_REWORDED]))) if short else None


def gather(run: Run, parent: Model, sizes: Sizes) -> Mix:
    train = run.rows.train
    is_imported = train["new"] & ~train["corrected"]
    is_correction = train["corrected"] | (is_imported & (is_imported.sum() <= _FEW_IMPORTED))
    corrections = run.examples(train[is_correction])
    is_wrong = parent.best_guess(corrections.texts).argmax(axis=1) != corrections.targets.argmax(1)
    run.progress.step("Asking the model what it knows", 0)
    taught = _taught(run, sizes.taught)
    replay = replayed(parent, _replay_texts(run, corrections.texts, sizes.replayed))
    reworded = run.labelled([], [])
    if kinds := _kinds(run, corrections, is_wrong):
        run.progress.step("Rewording the corrections", 0)
        reworded = kinds.reworded(sizes.copies_each, sizes.copies, run.rng())
        replay, taught = (_where(rows, ~kinds.contradict(rows)) for rows in (replay, taught))
    new = run.examples(train[is_imported & ~is_correction]) + taught
    return Mix(corrections, _where(corrections, is_wrong), reworded, new, replay)


def _company_rows(run: Run, parent: Model) -> tuple[Examples, Examples]:
    """Corrected companies, and new ones. The rest of each text keeps the parent's answers."""
    rows = run.rows.companies.query("corrected or new")
    labelled = annotations.of_companies(rows, run.labels)
    given = replayed(parent, list(labelled)) if labelled else run.labelled([], [])
    by_people = set(rows.loc[rows["corrected"], "text"])
    merged = [
        (annotations.corrected if text in by_people else annotations.completed)(labelled[text], own)
        for text, own in zip(given.texts, given.annotations, strict=True)
    ]
    # Where the text has a label of its own, another example teaches that.
    given.targets[pd.Index(given.texts).isin(run.rows.train["text"])] = 0
    given = replace(given, annotations=merged)
    is_correction = np.array([text in by_people for text in given.texts], dtype=bool)
    return _where(given, is_correction), _where(given, ~is_correction)


def _misjudged_companies(run: Run, parent: Model, corrections: Examples) -> Examples:
    """The texts in which the parent gets a corrected company wrong, repeated."""
    rows = run.rows.companies.query("corrected")
    given = companies.judge(parent, rows["text"].tolist(), rows["company"].tolist())
    wrong = set(rows["text"][most_likely(given, run.labels) != rows["label"].to_numpy()])
    misjudged = _where(corrections, pd.Index(corrections.texts).isin(wrong))
    repeats = min(math.ceil(_MOST_COMPANY_ROWS / max(len(misjudged), 1)), _COMPANY_REPEATS)
    return misjudged * repeats


def epochs(run: Run, parent: Model, count: int, sizes: Sizes) -> Callable[[int], Examples]:
    """What a network reads in each epoch: the corrections, and half of the replayed texts."""
    corrections, misjudged, reworded, new, replay = gather(run, parent, sizes)
    replay, an_epoch = replay.weighted(sizes.replay_weight), sizes.replayed // 2
    stress = an_epoch / _REPLAYED_A_REPEAT / max(len(misjudged), 1)
    repeats = min(math.ceil(stress), _MOST_REPEATS)
    weight = float(np.clip(stress / repeats, 1, _MOST_CORRECTION_WEIGHT))
    corrections += misjudged.weighted(weight) * repeats
    of_companies = run.labelled([], [])
    if parent.card.finds_companies:
        by_people, imported = _company_rows(run, parent)
        of_companies = _misjudged_companies(run, parent, by_people)
        corrections += by_people
        new += imported

    def examples_of(epoch: int) -> Examples:
        seed = run.options.seed * 1000 + epoch
        return (
            corrections
            + reworded.share(epoch, count)
            + renamed(of_companies, company_names(), _COMPANIES_RENAMED, seed)
            + (new.share(epoch, count) if len(new) > an_epoch else new)
            + replay.sample(an_epoch, run.rng(epoch))
        )

    return examples_of
