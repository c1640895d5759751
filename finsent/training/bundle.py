"""Rebuilds the bundled models with the same recipes that users train with."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA, NEWS
from finsent.errors import FinSentError
from finsent.files.reader import Reader
from finsent.models import insight, untuned, versions
from finsent.models.registry import BEST, EVERYDAY
from finsent.progress import Progress
from finsent.settings import BUNDLED
from finsent.store import events, importing
from finsent.training import pretrained
from finsent.training.build import build
from finsent.training.options import Options

_PREFIX = "unlabelled: "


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


def rebuild(unlabelled: Path, only: Sequence[str] | None, progress: Progress) -> None:
    if events.latest() or any(card.parent or card.last_item for card in versions.cards()):
        raise FinSentError("This workspace has labels or versions. Set FINSENT_HOME to a new one.")
    for name in CORPORA:
        fetch.add(name)
    extra = [_add_unlabelled(path) for path in sorted(unlabelled.iterdir())]
    if not only or BEST in only:
        # The first transformer only serves as the teacher of the second.
        first = Options(full=True, datasets=list(NEWS), distil=False, epochs=4, batch_size=32)
        replace(BEST, first.model_copy(update={"learning_rate": 1e-4}), progress)
    for model in sorted(EVERYDAY, key=lambda name: name != BEST):
        if not only or model in only:
            replace(
                model, Options(full=True, datasets=[*NEWS, *extra], average=model == BEST), progress
            )
    if not only or BEST in only:
        untuned.save(pretrained.load(pretrained.DEFAULT_BASE)[1])
    if not only or {BEST, insight.NAME} & {*only}:
        from finsent.training.insight import train

        train(BUNDLED / insight.NAME, progress)
