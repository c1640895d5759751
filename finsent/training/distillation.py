"""The teachers' answers, which a student learns from."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from finsent.models.base import Model, ModelOutput
from finsent.models.neural import NeuralModel
from finsent.settings import settings
from finsent.training import annotations
from finsent.training.examples import Annotation, Examples, Mention
from finsent.training.run import Run

_CHUNK = 2048


def teacher_names(run: Run) -> str:
    return " and ".join(teacher.card.version for teacher in run.teachers)


def _mean_output(outputs: Sequence[ModelOutput]) -> ModelOutput:
    by_text = zip(*(output.by_piece or () for output in outputs), strict=True)
    aspects = np.mean([output.aspects for output in outputs if output.aspects is not None], axis=0)
    return outputs[0]._replace(aspects=aspects, by_piece=[np.mean(each, 0) for each in by_text])


def answers(teachers: Sequence[Model], texts: Sequence[str]) -> Examples:
    """The teachers' mean. For companies, of those that cut words as the first finder does."""
    outputs = {teacher: teacher.forward(texts) for teacher in teachers}
    targets = np.mean([teacher.calibrated(output) for teacher, output in outputs.items()], axis=0)
    taught = Examples.soft(texts, targets)
    finders = [cast(NeuralModel, each) for each in teachers if each.card.finds_companies]
    if not finders:
        return taught
    alike = [each for each in finders if each.pieces.vocabulary == finders[0].pieces.vocabulary]
    mean = _mean_output([outputs[finder] for finder in alike])
    return replace(taught, annotations=annotations.of_model(finders[0], texts, mean))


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


def _cache(run: Run) -> Path:
    """Only the answers for the latest run's teachers are kept."""
    cards = [each.card.model_dump_json(include={"version", "created"}) for each in run.teachers]
    folder = settings().folder(f"cache/answers/{_digest(cards)}")
    for stale in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(stale)
    return folder


def labelled_by(run: Run, teachers: Sequence[Model], texts: Sequence[str]) -> Examples:
    """Labelling takes longer than learning, so it is kept for a resumed run and other students."""
    folder, taught = _cache(run), run.labelled([], [])
    names = [teacher.card.version for teacher in teachers]
    for start in range(0, len(texts), _CHUNK):
        run.progress.step(f"Labelling {len(texts):,} texts to learn from", start / len(texts))
        chunk = texts[start : start + _CHUNK]
        if not (path := folder / f"{_digest([*names, *chunk])}.npz").exists():
            _write(path, answers(teachers, chunk))
        taught += _read(path, chunk)
    return taught
