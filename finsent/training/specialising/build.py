"""One run, from a dataset's labels to a new active version of its own, or to nothing."""

import shutil
import time
from pkgutil import resolve_name

import numpy as np

from finsent.arrays import Floats, Ints, softmax
from finsent.errors import FinSentError
from finsent.evaluation import metrics
from finsent.inference import dataset_models
from finsent.labelling import given
from finsent.models import registry, versions
from finsent.models.card import Card, Specialised
from finsent.progress import Progress
from finsent.store import datasets
from finsent.store.datasets import Dataset
from finsent.tasks.labels import to_indices
from finsent.text.split import TEST
from finsent.training.options import Options
from finsent.training.rows import sources
from finsent.training.specialising import rows
from finsent.training.specialising.learner import Learner
from finsent.training.turns import turn

_SETTINGS = ("epochs", "batch_size", "learning_rate")
# A few rows that all happen to be right, or wrong, must not make a model certain, or say nothing.
_TEMPERATURES = 0.5, 4


def _check(model: str, options: Options) -> None:
    dataset_models.check_specialisable(model)
    takes = {"seed", *(name for name in _SETTINGS if name in registry.recipe(model).settings)}
    if extra := options.model_dump(exclude_defaults=True).keys() - takes:
        allowed = ", ".join(f"--{name.replace('_', '-')}" for name in sorted(takes))
        raise FinSentError(
            f"With --for, {model} has no use for {', '.join(sorted(extra))}. It takes: {allowed}."
        )


def _fit(model: str, learner: Learner, plan: rows.Plan) -> tuple[Ints, Floats]:
    """The trials, then the real fit. Returns places, and logits by fits that left them out."""
    fits = [*plan.trials, (plan.learnt, plan.held_out)]
    edges = np.cumsum([0, *(len(learnt) for learnt, _ in fits)])
    logits = []
    for number, (learnt, measured) in enumerate(fits):
        stage = f"Cross-validating {model}" if number < len(plan.trials) else f"Training {model}"

        def on_share(share: float, number: int = number, stage: str = stage) -> None:
            done = np.interp(share, (0, 1), edges[number : number + 2]) / edges[-1]
            learner.progress.step(stage, float(done))

        on_share(0)
        learner.fit(learnt, on_share)
        if len(measured):
            logits.append(learner.logits(measured))
    return np.concatenate([measured for _, measured in fits]), np.vstack(logits)


def _trained(
    model: str, dataset: Dataset, options: Options, progress: Progress
) -> tuple[Learner, Card]:
    progress.step("Reading the rows", 0)
    every = given.labelled(dataset)
    rows.usable(every, dataset)  # Refuses before the seconds that importing a learner can take.
    kind: type[Learner] = resolve_name(str(registry.recipe(model).specialiser))
    plan = rows.plan(every, dataset, kind.most_characters)
    learner = kind(model, dataset, plan.rows, options, progress)
    places, logits = _fit(model, learner, plan)
    if not np.isfinite(logits).all():
        raise FinSentError("Training diverged. Lower the learning rate.")

    truth = to_indices(plan.rows["label"].iloc[places], dataset.labels)
    decides = (plan.rows["split"].iloc[places] != TEST).to_numpy()
    temperature = np.clip(metrics.temperature(logits[decides], truth[decides]), *_TEMPERATURES)
    probabilities = softmax(logits / temperature)
    losses = -np.log(probabilities[np.arange(len(truth)), truth] + 1e-12)
    is_right, general = probabilities.argmax(axis=1) == truth, learner.general_answers()
    figures = Specialised(
        dataset_id=dataset.id,
        label_origins=dataset.label_origins,
        digest=given.digest(every, dataset),
        learnt=len(plan.learnt),
        is_cross_validated=bool(plan.trials),
        accuracy=metrics.proportion(is_right),
        majority=np.bincount(truth).max() / len(truth),
        general=None if general is None else np.mean(general[places].argmax(axis=1) == truth),
        validation_loss=losses[decides].mean(),
        confidence=probabilities.max(axis=1).round(4).tolist(),
        is_right=is_right.tolist(),
    )
    learnt = plan.rows.iloc[plan.learnt].assign(dataset=dataset.name)
    return learner, Card(
        model=model,
        version=versions.new_version(model),
        architecture=learner.architecture,
        labels=dataset.labels,
        parent=learner.general.card.version,
        options=learner.used,
        sources=sources([learnt], learner.general.card.sources),
        notes=plan.notes,
        device=progress.device,
        temperature=temperature,
        specialised=figures,
    )


def _store(learner: Learner, card: Card) -> None:
    """Besides the new version, only the one that it replaces is kept."""
    holder = learner.dataset.models_folder
    staging = holder / ".staging"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    card.parameters = learner.write(staging)
    card.write(staging)
    kept = card.version, versions.active_in(holder).get(card.model)
    staging.replace(holder / card.version)
    versions.activate(card.version)
    for earlier in versions.cards_in(holder):
        if earlier.model == card.model and earlier.version not in kept:
            versions.delete(earlier.version)


def specialise(model: str, dataset: Dataset, options: Options, progress: Progress) -> Card:
    _check(model, options)
    with turn(f"specialising-{dataset.id}", progress):  # The last to end has the latest labels.
        started = time.monotonic()
        learner, card = _trained(model, datasets.by_id(dataset.id), options, progress)
        card.seconds = round(time.monotonic() - started, 1)
        progress.step("Saving", 1)
        with datasets.models_lock():
            datasets.by_id(dataset.id)  # Nothing may be left behind of one that has been deleted.
            _store(learner, card)
        return card
