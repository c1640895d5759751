"""The teachers' answers, which a student learns from."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from finsent.models.base import Model
from finsent.settings import settings
from finsent.training import annotations
from finsent.training.examples import Annotation, Examples, Mention
from finsent.training.run import Run

_CHUNK = 2048


def teacher_names(run: Run) -> str:
    return " and ".join(teacher.card.version for teacher in run.teachers)


def answers(teachers: Sequence[Model], texts: Sequence[str]) -> Examples:
    """The teachers' mean label, with companies and aspects from the first that has them."""
    outputs = {teacher: teacher.forward(texts) for teacher in teachers}
    targets = np.mean([teacher.calibrated(output) for teacher, output in outputs.items()], axis=0)
    finder = max(teachers, key=lambda teacher: teacher.card.finds_companies)
    marked = annotations.of_model(finder, texts, outputs[finder])
    return replace(Examples.soft(texts, targets), annotations=marked)


def _write(path: Path, taught: Examples) -> None:
    mentions = [
        (row, *span, *target)
        for row, annotation in enumerate(taught.annotations)
        for span, target in annotation.judged
    ]
    aspects = [notes.aspect for notes in taught.annotations if notes.aspect is not None]
    scratch = path.with_name("partial.npz")
    np.savez(scratch, targets=taught.targets, mentions=mentions, aspects=aspects)
    scratch.replace(path)


def _read(path: Path, texts: Sequence[str]) -> Examples:
    with np.load(path) as saved:
        taught, aspects = Examples.soft(texts, saved["targets"]), saved["aspects"]
        judged: list[list[Mention]] = [[] for _ in texts]
        for row, start, end, *target in saved["mentions"]:
            judged[int(row)].append(Mention((int(start), int(end)), np.array(target)))
    if not len(aspects):
        return taught
    marked = [
        Annotation(tuple(mentions), tuple(mention.span for mention in mentions), aspect)
        for mentions, aspect in zip(judged, aspects, strict=True)
    ]
    return replace(taught, annotations=marked)


def _digest(lines: Sequence[str]) -> str:
    return hashlib.sha256("\0".join(lines).encode(errors="replace")).hexdigest()


def _cache(teachers: Sequence[Model]) -> Path:
    """Only the latest teachers' answers are kept."""
    cards = [teacher.card.model_dump_json(include={"version", "created"}) for teacher in teachers]
    folder = settings().folder(f"cache/answers/{_digest(cards)}")
    for stale in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(stale)
    return folder


def labelled_by_teachers(run: Run, texts: Sequence[str]) -> Examples:
    """Labelling takes longer than learning, so it is kept for a resumed run and other students."""
    folder, taught = _cache(run.teachers), run.labelled([], [])
    for start in range(0, len(texts), _CHUNK):
        run.progress.step(f"Labelling {len(texts):,} texts to learn from", start / len(texts))
        chunk = texts[start : start + _CHUNK]
        if not (path := folder / f"{_digest(chunk)}.npz").exists():
            _write(path, answers(run.teachers, chunk))
        taught += _read(path, chunk)
    return taught
