"""One run, from the workspace's rows to a whole new version or to nothing."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd

from finsent.errors import FinSentError
from finsent.models import versions
from finsent.models.card import Card
from finsent.models.registry import BEST, recipe
from finsent.progress import Progress
from finsent.settings import settings
from finsent.store import datasets, events
from finsent.training import ledger, measuring, rows
from finsent.training.options import Options
from finsent.training.run import Rows, Run, Trained
from finsent.training.turns import turn


@contextmanager
def _turn(progress: Progress) -> Iterator[None]:
    """Whatever a killed run left half written goes first."""
    with turn("training", progress):
        try:
            shutil.rmtree(settings().folder("staging"))
            yield
        finally:
            shutil.rmtree(settings().folder("staging"), ignore_errors=True)


def _checkpoint(run: Run) -> Path:
    """Named after everything that decides the result, so that only the same run resumes from it."""
    frames = (
        run.rows.train[["text", "label"]],
        run.rows.companies[["text", "label", "company"]],
        run.rows.unlabelled[["text"]],
    )
    content = [pd.util.hash_pandas_object(frame, index=False).sum() for frame in frames]
    teachers = [teacher.card.version for teacher in run.teachers]
    identity = repr((run.options, teachers, content)).encode()
    place = settings().folder("checkpoints") / f"{run.model}.{hashlib.sha256(identity).hexdigest()}"
    for stale in set(place.parent.glob(f"{run.model}.*")) - {place}:
        shutil.rmtree(stale)
    return place


def _check_teachers(model: str, options: Options) -> None:
    if not options.teachers:
        return
    if not (options.distil and recipe(model).everyday) or rows.updated(model, options):
        raise FinSentError(
            "Only a distilled rebuild of an everyday model takes a teacher. "
            "Add --full, leave out --no-distil, or leave out --teacher."
        )
    for name in options.teachers:
        versions.card(versions.resolve(name))


def _start(model: str, options: Options, given: Rows, folder: Path, progress: Progress) -> Run:
    run = Run(model, options, given, folder, progress)
    if parent := given.parent:
        run.parent = versions.load(parent)
    needs_teachers = not parent or (model != BEST and given.unlabelled["new"].any())
    if needs_teachers and options.distil and "distil" in recipe(model).settings:
        run.teachers = [versions.load(name) for name in options.teachers or [BEST]]
    run.checkpoint = None if parent else _checkpoint(run)
    return run


def _card(run: Run, trained: Trained) -> Card:
    used = [run.rows.train]
    if trained.finds_companies:
        used.append(run.rows.companies)
    if run.teachers:
        used.append(run.rows.unlabelled)
    earlier = [model.card for model in (*run.teachers, run.parent) if model]
    if run.options.start:
        earlier.append(versions.card(run.options.start))
    inherited = [source for card in earlier for source in card.sources]
    return Card(
        model=run.model,
        version=run.folder.name,
        architecture=trained.architecture,
        labels=run.labels,
        parent=run.parent.card.version if run.parent else None,
        options=run.options.model_dump(include={"seed", "distil"}) | run.used,
        sources=rows.sources(used, inherited),
        notes=run.notes,
        device=run.progress.device,
        parameters=trained.parameters,
        finds_companies=trained.finds_companies,
        curves=run.progress.curves,
    )


def build(
    model: str,
    options: Options,
    progress: Progress,
    *,
    judged: bool = True,
    given: Rows | None = None,
) -> Card:
    """Train and store a version, without activating it. Rows not `given` are the workspace's."""
    # What cannot work is refused before any waiting.
    rows.chosen(model, options)
    rows.updated(model, options)
    _check_teachers(model, options)
    with _turn(progress):
        started, version = time.monotonic(), versions.new_version(model)
        progress.step("Reading the rows", 0)
        last_event = events.latest()
        last_item = max((dataset.last_item for dataset in datasets.every().values()), default=0)
        folder = settings().folder(f"staging/{version}")
        run = _start(model, options, given or rows.gather(model, options), folder, progress)
        card = _card(run, resolve_name(str(recipe(model).trainer))(run))
        card.last_event, card.last_item = last_event, last_item
        if not given:
            ledger.write(run, companies=card.finds_companies)
        new = versions.open_folder(folder, card)
        measuring.calibrate(run, new)
        if judged and model in versions.active():
            measuring.compare(run, new)
        if not run.parent:
            measuring.test(run, new)
        card.seconds = round(time.monotonic() - started, 1)
        progress.step("Saving", 1)
        card.write(folder)
        folder.replace(settings().folder("models") / version)
        if run.checkpoint:
            shutil.rmtree(run.checkpoint, ignore_errors=True)
        return card
