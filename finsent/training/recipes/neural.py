"""The `cnn`, `lstm` and `transformer` recipes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from finsent.models import untuned, weights
from finsent.models.neural import NeuralModel
from finsent.models.registry import BEST
from finsent.models.weights import Arrays
from finsent.text.pieces import Pieces
from finsent.training import mix, pairs, pretrained
from finsent.training.augmentation.synthetic_replay import synthetic_texts
from finsent.training.device import begin
from finsent.training.examples import Examples
from finsent.training.fit import Schedule, fit
from finsent.training.networks import NETWORKS, Network, Transformer
from finsent.training.run import Run, Trained, examples

_WIDTH = 128
_WIDE = 768
_LEAST_STEPS = 300
_REPLAY_WEIGHT = 3
_SMOOTHING = 0.02


class Defaults(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float
    dropout: float
    replay: int = 0
    frozen: float = 0  # The share of an encoder's blocks that is left as it is.


FULL = {
    "cnn": Defaults(4, 256, 3e-3, 0.15),
    "lstm": Defaults(3, 256, 5e-3, 0.15),
    "transformer": Defaults(3, 48, 1.2e-4, 0.1, frozen=1 / 6),
}
_WIDE_ENCODER = Defaults(2, 32, 6e-5, 0.1, frozen=1 / 3)
_THOROUGH = Defaults(2, 48, 1e-4, 0, frozen=1 / 6)
UPDATE = {
    "cnn": Defaults(4, 64, 3e-4, 0, replay=6000),
    "lstm": Defaults(4, 64, 5e-4, 0, replay=5000),
    "transformer": Defaults(2, 32, 4e-5, 0, replay=900, frozen=2 / 3),
}


def train(run: Run) -> Trained:
    device = begin(run)
    pieces, arrays = _start(run)
    defaults = _defaults(run, arrays)
    network = NETWORKS[run.model](arrays, defaults.dropout)
    network.assign(arrays)
    if isinstance(network, Transformer):
        network.freeze(defaults.frozen)
    lesson = _update(run, defaults) if run.parent else _rebuild(run, defaults)
    batch_size = run.options.batch_size or defaults.batch_size
    if not run.options.batch_size:
        batch_size = max(min(batch_size, len(lesson(0)) * defaults.epochs // _LEAST_STEPS), 32)
    schedule = Schedule(
        run.options.epochs or defaults.epochs,
        batch_size,
        run.options.learning_rate or defaults.learning_rate,
        run.options.seed,
        compiled=device.gpu and not run.parent,  # An update ends before compiling would pay.
    )
    run.used |= {
        name: getattr(schedule, name) for name in ("epochs", "batch_size", "learning_rate")
    }
    validation = examples(run.rows.validation)
    if run.parent:  # Only the curve needs these, and an update should be quick.
        validation = validation.sample(defaults.replay // 12, run.rng())
    fit(network, pieces, lesson, validation, schedule, run.progress, run.checkpoint)
    return _store(run, network, pieces)


def _defaults(run: Run, arrays: Arrays) -> Defaults:
    if run.parent:
        return UPDATE[run.model]
    if run.options.thorough:
        return _THOROUGH
    return _WIDE_ENCODER if arrays["pieces.embeddings"].shape[1] >= _WIDE else FULL[run.model]


def _store(run: Run, network: Network, pieces: Pieces) -> Trained:
    arrays = network.arrays()
    updated = [name for name, v in network.named_variables().items() if run.parent and v.trainable]
    stored = weights.compact(arrays, updated)
    pieces.save(run.folder)
    if run.parent:
        train, served = run.rows.train, NeuralModel(run.folder, run.parent.card, stored)
        stored |= pairs.fit(served, examples(train[train["corrected"]]), synthetic_texts(10_000, 0))
    weights.write(run.folder, stored)
    return Trained(run.model, sum(array.size for array in arrays.values()))


def _start(run: Run) -> tuple[Pieces, Arrays]:
    if earlier := run.teachers[0] if run.options.thorough else run.parent:
        if "base" in earlier.card.options:
            run.used["base"] = earlier.card.options["base"]
        return Pieces.load(earlier.folder), weights.expand(weights.read(earlier.folder))
    if run.model == "transformer":
        base = run.used["base"] = run.options.base or pretrained.DEFAULT_BASE
        run.progress.step(f"Loading {base}", 0)
        return pretrained.load(base)
    pieces, vectors = untuned.piece_vectors(_WIDTH)
    return pieces, {"pieces.embeddings": vectors}


def _rebuild(run: Run, defaults: Defaults) -> Callable[[int], Examples]:
    train = run.rows.train
    true = examples(train) + examples(train[train["corrected"]]) * 2
    # The corpora's labellers often disagreed, so no label is taught as a certainty.
    true = Examples.soft(true.texts, true.targets * (1 - 3 * _SMOOTHING) + _SMOOTHING)
    if run.model != BEST:
        taught = mix.distilled(run)
        rows = true * 2 + taught if taught else true
        return lambda epoch: rows + mix.practice(run, len(rows) // 16, epoch)
    # A row costs the transformer fifty times more, so it reads fewer of the teacher's, once each.
    taught = mix.distilled(run, *((50_000, 2.2) if run.options.thorough else (21_000, 0.5)))
    epochs = run.options.epochs or defaults.epochs
    return lambda epoch: (
        true
        + taught.take(np.arange(epoch, len(taught), epochs))
        + mix.practice(run, (len(true) + len(taught) // epochs) // 16, epoch)
    )


def _update(run: Run, defaults: Defaults) -> Callable[[int], Examples]:
    assert run.parent is not None
    epochs = run.options.epochs or defaults.epochs
    corrections, new, replay = mix.update(
        run, run.parent, replay=defaults.replay * 2, taught=defaults.replay // 2
    )
    replay = Examples.soft(replay.texts, replay.targets, _REPLAY_WEIGHT)
    # Those that the parent gets wrong come round more often, but not so often as to make it forget.
    answers = run.parent.best_guess(corrections.texts).argmax(axis=1)
    wrong = corrections.take(np.flatnonzero(answers != corrections.targets.argmax(axis=1)))
    repeats = min(math.ceil(defaults.replay / 30 / max(len(wrong), 1)), 4)

    def lesson(epoch: int) -> Examples:
        share = new.take(np.arange(epoch, len(new), epochs)) if len(new) > defaults.replay else new
        return (
            corrections + wrong * repeats + share + replay.sample(defaults.replay, run.rng(epoch))
        )

    return lesson
