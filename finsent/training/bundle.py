"""Rebuilds the bundled models with the same recipes that users train with."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA, NEWS
from finsent.errors import FinSentError
from finsent.files.reader import Reader
from finsent.models import score_aspect, untuned, versions
from finsent.models.registry import BEST, EVERYDAY
from finsent.progress import Progress
from finsent.settings import BUNDLED
from finsent.store import events, importing
from finsent.training import pretrained
from finsent.training.build import build
from finsent.training.options import Options

_PREFIX = "unlabelled: "
_TEACHERS: list[dict[str, Any]] = [
    {"base": pretrained.DEFAULT_BASE, "epochs": 4, "batch_size": 32, "learning_rate": 1e-4},
    {"base": "FacebookAI/roberta-base"},
]


def _add_unlabelled(path: Path) -> str:
    texts = (pd.DataFrame(chunk.read["text"]) for chunk in Reader.open(path).chunks())
    importing.add(name := _PREFIX + path.stem, texts)
    return name


def replace(model: str, options: Options, progress: Progress) -> None:
    progress.curves = []
    card = build(model, options, progress, judged=False)
    target = BUNDLED / versions.bundled_version(model)
    shutil.rmtree(target, ignore_errors=True)
    shutil.move(versions.folder(card.version), target)
    card.model_copy(update={"version": target.name, "last_item": 0}).write(target)
    versions.forget()


def _teacher(settings: dict[str, Any], progress: Progress) -> str:
    """Its version, which a rebuild that was interrupted may have left already."""
    for card in versions.cards(BEST):
        if card.last_item and card.options.get("base") == settings["base"]:
            return card.version
    progress.curves = []
    options = Options(full=True, datasets=list(NEWS), distil=False, **settings)
    return build(BEST, options, progress, judged=False).version


def rebuild(unlabelled: Path, only: Sequence[str] | None, progress: Progress) -> None:
    own = [card for card in versions.cards() if card.last_item]
    if events.latest() or any(card.version in versions.active().values() for card in own):
        raise FinSentError("This workspace has labels or versions. Set FINSENT_HOME to a new one.")
    for name in CORPORA:
        fetch.add(name)
    extra = [_add_unlabelled(path) for path in sorted(unlabelled.iterdir())]
    options = Options(full=True, datasets=[*NEWS, *extra])
    if not only or BEST in only:
        teachers = [_teacher(settings, progress) for settings in _TEACHERS]
        replace(BEST, options.model_copy(update={"teachers": teachers, "thorough": True}), progress)
        untuned.save(pretrained.load(pretrained.DEFAULT_BASE)[1])
    for model in EVERYDAY:
        if model != BEST and (not only or model in only):
            replace(model, options, progress)
    if not only or {BEST, score_aspect.NAME} & {*only}:
        from finsent.training.recipes.score_aspect import train

        train(BUNDLED / score_aspect.NAME, progress)
