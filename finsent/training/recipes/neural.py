"""The `cnn`, `lstm` and `transformer` recipes."""

from typing import NamedTuple

import keras

from finsent.models import pairs, untuned, versions, weights
from finsent.models.base import Model
from finsent.models.graphs import ASPECT, COMPANY, LABEL, TAG_COUNT, TAGS
from finsent.models.neural import NeuralModel
from finsent.models.registry import BEST
from finsent.models.weights import Arrays
from finsent.tasks.sentiment.aspects import ASPECTS
from finsent.text.pieces import Pieces
from finsent.training import epochs, pretrained, update
from finsent.training.device import begin
from finsent.training.fit import Schedule, fit
from finsent.training.networks import NETWORKS, Network, Transformer, new_head
from finsent.training.run import Run, Trained

_WIDTH = 128  # Of `cnn` and `lstm`.
_BASE_WIDTH = 768  # An encoder this wide needs a gentler schedule.
# With few rows, batches shrink as far as this, to make that many steps.
_LEAST_BATCH, _LEAST_STEPS = 32, 300
_UPDATE_VALIDATION_SHARE = 1 / 24  # Of the replayed rows: only the curve needs them.


class Defaults(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float
    dropout: float
    frozen: float = 0  # The share of an encoder's blocks that is left as it is.
    kept: float = 0  # The share of its starting weights that the result is averaged with.
    epsilon: float = Schedule.epsilon


FULL = {
    "cnn": Defaults(4, 256, 3e-3, 0.15),
    "lstm": Defaults(3, 256, 5e-3, 0.15),
    "transformer": Defaults(3, 48, 1.2e-4, 0.1, frozen=1 / 6),
}
_BASE_ENCODER = Defaults(2, 48, 1e-4, 0, frozen=1 / 2)
_CONTINUED = {
    "cnn": Defaults(4, 256, 2e-3, 0.15, kept=0.25),
    "lstm": Defaults(2, 256, 3e-3, 0.15, kept=0.25),
    "transformer": Defaults(1, 32, 1e-4, 0, frozen=1 / 3, kept=0.45),
}
# The sizes and rates of updates were chosen on benchmarks/conventions/tuning.toml.
UPDATE = {
    "cnn": Defaults(4, 64, 4e-3, 0, epsilon=1e-3),
    "lstm": Defaults(5, 64, 2e-2, 0, kept=0.15, epsilon=1e-3),
    "transformer": Defaults(3, 32, 2e-4, 0, frozen=1 / 2, kept=0.05),
}
_UPDATE_SIZES = {
    "cnn": update.Sizes(14_000, copies_each=120, copies=6000, taught=3000, replay_weight=3),
    "lstm": update.Sizes(14_000, copies_each=120, copies=6000, taught=2500, replay_weight=3),
    "transformer": update.Sizes(2000, copies_each=10, copies=500, taught=0, replay_weight=4),
}


def train(run: Run) -> Trained:
    device = begin(run)
    pieces, arrays = _start(run)
    defaults = _defaults(run, arrays)
    count = run.options.epochs or defaults.epochs
    keras.config.set_dtype_policy("mixed_bfloat16" if run.options.bfloat16 else "float32")
    network = NETWORKS[run.model](arrays, defaults.dropout)
    network.assign(arrays)
    if isinstance(network, Transformer):
        network.freeze(defaults.frozen)
    finds_companies = (
        run.parent.card.finds_companies if run.parent else COMPANY in network.head_names
    )
    if run.model == BEST and not finds_companies:
        run.notes.append(
            "It has no company head, and so learnt no company's label. The bundled transformer "
            "judges companies; an update of that one learns their labels."
        )
    validation = run.examples(run.rows.validation)
    if run.parent:
        sizes = _UPDATE_SIZES[run.model]
        examples_of = update.epochs(run, _without_pair_layer(run.parent), count, sizes)
        validation = validation.sample(int(sizes.replayed * _UPDATE_VALIDATION_SHARE), run.rng())
    elif run.model == BEST:
        examples_of = epochs.of_transformer(run, count, companies=finds_companies)
    else:
        examples_of = epochs.of_fast_network(run)
    fitting_batch = max(len(examples_of(0)) * count // _LEAST_STEPS, _LEAST_BATCH)
    schedule = Schedule(
        count,
        run.options.batch_size or min(defaults.batch_size, fitting_batch),
        run.options.learning_rate or defaults.learning_rate,
        run.options.seed,
        compiled=device.gpu and not run.parent,  # An update ends before compiling would pay.
        epsilon=defaults.epsilon,
    )
    run.used |= {
        name: getattr(schedule, name) for name in ("epochs", "batch_size", "learning_rate")
    }
    fit(network, pieces, examples_of, validation, schedule, run.progress, run.checkpoint)
    if kept := defaults.kept:
        trained = network.arrays()
        network.assign({name: arrays[name] * kept + trained[name] * (1 - kept) for name in trained})
    return Trained(run.model, _store(run, network, pieces), finds_companies)


def _defaults(run: Run, arrays: Arrays) -> Defaults:
    if run.parent:
        return UPDATE[run.model]
    if arrays["pieces.embeddings"].shape[1] >= _BASE_WIDTH:
        return _BASE_ENCODER
    return (_CONTINUED if run.options.start else FULL)[run.model]


def _without_pair_layer(parent: Model) -> Model:
    """What the network itself answers, since an earlier release's pair layer is not passed on."""
    arrays = weights.read(parent.folder)
    if arrays.pop(pairs.CODES, None) is None:
        return parent
    del arrays[pairs.WEIGHTS]
    return NeuralModel(parent.folder, parent.card, arrays)


def _store(run: Run, network: Network, pieces: Pieces) -> int:
    """Returns the number of parameters."""
    arrays = network.arrays()
    updated = [name for name, v in network.named_variables().items() if run.parent and v.trainable]
    pieces.save(run.folder)
    weights.write(run.folder, weights.compact(arrays, updated))
    return sum(array.size for array in arrays.values())


def _weights_of(run: Run, earlier: Model) -> tuple[Pieces, Arrays]:
    if "base" in earlier.card.options:
        run.used["base"] = earlier.card.options["base"]
    return Pieces.load(earlier.folder), weights.expand(weights.read(earlier.folder))


def _pretrained(run: Run) -> tuple[Pieces, Arrays]:
    if run.model != BEST:
        pieces, vectors = untuned.piece_vectors(_WIDTH)
        return pieces, {"pieces.embeddings": vectors}
    base = run.used["base"] = run.options.base or pretrained.DEFAULT_BASE
    run.progress.step(f"Loading {base}", 0)
    return pretrained.load(base)


def _start(run: Run) -> tuple[Pieces, Arrays]:
    if run.parent:
        return _weights_of(run, run.parent)
    if start := run.options.start:
        run.notes.append("It started from the weights of an earlier version.")
    pieces, arrays = _weights_of(run, versions.load(start)) if start else _pretrained(run)
    heads = {LABEL: len(run.labels)}
    taught = any(teacher.card.finds_companies for teacher in run.teachers)
    if run.model == BEST and (taught or run.rows.companies["complete"].any()):
        heads |= {ASPECT: len(ASPECTS), TAGS: TAG_COUNT, COMPANY: len(run.labels)}
    width, rng = arrays["pieces.embeddings"].shape[1] * NETWORKS[run.model].directions, run.rng()
    for name, outputs in heads.items():
        arrays = new_head(name, width, outputs, rng) | arrays
    return pieces, arrays
