"""One run, from the workspace's rows to a whole new version or to nothing."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd
from filelock import FileLock, Timeout

from finsent.errors import FinSentError
from finsent.evaluation import metrics, report
from finsent.models import versions
from finsent.models.base import Model
from finsent.models.card import Card
from finsent.models.registry import BEST, recipe
from finsent.progress import Progress
from finsent.settings import settings
from finsent.store import datasets, events
from finsent.tasks.labels import to_indices
from finsent.tasks.sentiment import LABELS
from finsent.training import gate, rows
from finsent.training.options import Options
from finsent.training.run import Run, Trained

_LEAST_TO_CALIBRATE = 200
# An update of the transformer has two minutes, and scoring a row takes it 4 ms.
_UPDATE_ROWS = {BEST: 800}


def _lock() -> FileLock:
    return FileLock(settings().folder("locks") / "training")


@contextmanager
def _turn(progress: Progress) -> Iterator[None]:
    """One run at a time. Whatever a killed run left half written goes first."""
    lock = _lock()
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress.step("Waiting for another run to finish", 0)
    try:
        shutil.rmtree(settings().folder("staging"))
        yield
    finally:
        shutil.rmtree(settings().folder("staging"), ignore_errors=True)
        lock.release()


def _checkpoint(run: Run) -> Path:
    """Named after everything that decides the result, so that only the same run resumes from it."""
    frames = (run.rows.train[["text", "label"]], run.rows.unlabelled[["text"]])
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
    if not (options.distil and recipe(model).everyday) or rows.parent_of(model, options):
        raise FinSentError(
            "Only a distilled rebuild of an everyday model takes a teacher. "
            "Add --full, leave out --no-distil, or leave out --teacher."
        )
    for name in options.teachers:
        versions.card(versions.active().get(name, name))


def build(model: str, options: Options, progress: Progress, *, judged: bool = True) -> Card:
    """Train and store a version, without activating it."""
    rows.chosen(model, options)  # An unknown name is refused before any waiting.
    _check_teachers(model, options)
    with _turn(progress):
        started, version = time.monotonic(), versions.new_version(model)
        progress.step("Reading the rows", 0)
        last_event = events.latest()
        last_item = max(dataset.last_item for dataset in datasets.every().values())
        found, parent = rows.gather(model, options), rows.parent_of(model, options)
        run = Run(model, options, found, settings().folder(f"staging/{version}"), progress)
        run.parent = versions.load(parent.version) if parent else None
        if options.distil and recipe(model).everyday:
            needed = not parent or (model != BEST and found.unlabelled["new"].any())
            run.teachers = [versions.load(name) for name in options.teachers or [BEST] if needed]
        run.checkpoint = None if parent else _checkpoint(run)
        trained: Trained = resolve_name(recipe(model).trainer)(run)
        inherited = [s for old in (*run.teachers, run.parent) if old for s in old.card.sources]
        card = Card(
            model=model,
            version=version,
            architecture=trained.architecture,
            parent=parent.version if parent else None,
            options=options.model_dump(include={"seed", "distil"}) | run.used,
            sources=rows.sources(found, inherited, unlabelled=bool(run.teachers)),
            notes=run.notes,
            device=progress.device,
            parameters=trained.parameters,
            last_event=last_event,
            last_item=last_item,
            curves=progress.curves,
        )
        _measure(run, versions.open_folder(run.folder, card), judged=judged)
        card.seconds = round(time.monotonic() - started, 1)
        progress.step("Saving", 1)
        card.write(run.folder)
        run.folder.replace(settings().folder("models") / version)
        if run.checkpoint:
            shutil.rmtree(run.checkpoint, ignore_errors=True)
        return card


def _measure(run: Run, new: Model, *, judged: bool) -> None:
    """Calibrate and judge on validation rows; then read the test rows, only to report."""
    card, validation = new.card, run.rows.validation
    most = _UPDATE_ROWS.get(run.model, gate.MOST_ROWS) if run.parent else gate.MOST_ROWS
    validation = validation.sample(min(len(validation), most), random_state=0)
    run.progress.step("Calibrating", 0)
    card.temperature = run.parent.card.temperature if run.parent else 1
    if len(validation):
        logits, truth = (
            new.forward(validation["text"].tolist()).logits,
            to_indices(validation["label"], LABELS),
        )
        card.validation_accuracy = float((logits.argmax(axis=1) == truth).mean())
        if len(validation) >= _LEAST_TO_CALIBRATE and recipe(run.model).everyday:
            card.temperature = metrics.temperature(logits, truth)
    if judged and run.model in versions.active():
        run.progress.step("Comparing with the active version", 0.3)
        card.comparison = gate.compare(versions.load(run.model), new, run.rows, most=most)
    if not run.parent:
        run.progress.step("Measuring", 0.6)
        for name, dataset in report.evaluable().items():
            if name in set(run.rows.train["dataset"]):
                card.test_matrices[name] = report.evaluate(new, dataset)["confusion_matrix"]
