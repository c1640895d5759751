"""The training loop of the everyday networks."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np
from pydantic import TypeAdapter

from finsent.models import weights
from finsent.models.graphs import LABEL
from finsent.progress import Epoch, Progress
from finsent.text.pieces import Pieces
from finsent.training.batches import Batch, Batcher
from finsent.training.examples import Examples
from finsent.training.networks import Network, Tensor

_WARM_UP = 0.06  # The share of a run in which the learning rate rises; then it falls to zero.
_VALIDATION_BATCH = 128
_CURVES = TypeAdapter(list[Epoch])


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int
    compiled: bool = False
    epsilon: float = 1e-7  # Adam's. A larger one leaves weights with slight gradients alone.

    def rate_at(self, share: float) -> float:
        """The learning rate once that share of the run is done."""
        return self.learning_rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))


def _cross_entropy(targets: Tensor, logits: Tensor) -> Tensor:
    """Summed over a text's pieces. A target of zeros, where nothing is known, costs nothing."""
    losses = keras.ops.multiply(-targets, keras.ops.log_softmax(logits))
    return keras.ops.sum(losses, axis=tuple(range(1, len(logits.shape))))


def fit(
    network: Network,
    pieces: Pieces,
    examples_of: Callable[[int], Examples],
    validation: Examples,
    schedule: Schedule,
    progress: Progress,
    checkpoint: Path | None = None,
) -> None:
    """Train on `examples_of(epoch)` for each epoch, resuming from `checkpoint` if it holds one."""
    compiles = schedule.compiled or keras.backend.backend() == "jax"
    batches = Batcher(pieces, network.head_sizes(), few_shapes=compiles)
    network.compile(
        keras.optimizers.Adam(schedule.learning_rate, epsilon=schedule.epsilon),
        dict.fromkeys(network.head_names, _cross_entropy),
        weighted_metrics={LABEL: [keras.metrics.CategoricalAccuracy("accuracy")]},
        jit_compile=compiles and "auto",
    )
    done = _resume(network, progress, checkpoint) if checkpoint else 0
    for epoch in range(done, schedule.epochs):
        rng = np.random.default_rng([schedule.seed, epoch])
        examples = examples_of(epoch)
        steps = math.ceil(len(examples) / schedule.batch_size)
        scores = []
        for step, batch in enumerate(batches(examples, schedule.batch_size, rng)):
            share = (epoch + min((step + 0.5) / steps, 1)) / schedule.epochs
            network.optimizer.learning_rate = schedule.rate_at(share)
            logs = network.train_on_batch(*batch, return_dict=True)
            accuracy = next(value for name, value in logs.items() if name.endswith("accuracy"))
            scores.append((logs.get(f"{LABEL}_loss", logs["loss"]), accuracy))
            progress.step(f"Epoch {epoch + 1} of {schedule.epochs}", share)
        loss, accuracy = np.mean(scores, axis=0)
        point = Epoch(loss=loss, accuracy=accuracy)
        if len(validation):
            point.validation_loss, point.validation_accuracy = _validate(
                network, batches(validation, _VALIDATION_BATCH, rng)
            )
        progress.epoch(point)
        if checkpoint:
            _save(network, progress, checkpoint)


def _validate(network: Network, batches: Iterable[Batch]) -> tuple[float, float]:
    """The loss and the accuracy of the text's label."""
    parts = [
        (network.predict_on_batch(ids)[LABEL], targets[LABEL], counted[LABEL] > 0)
        for ids, targets, counted in batches
    ]
    logits, targets, real = map(np.concatenate, zip(*parts, strict=True))
    losses = keras.ops.convert_to_numpy(_cross_entropy(targets[real], logits[real]))
    return float(losses.mean()), float(np.mean((logits.argmax(1) == targets.argmax(1))[real]))


def _save(network: Network, progress: Progress, checkpoint: Path) -> None:
    scratch = checkpoint / "next"
    scratch.mkdir(parents=True, exist_ok=True)
    curves = np.frombuffer(_CURVES.dump_json(progress.curves), dtype=np.uint8)
    weights.write(scratch, network.arrays() | {"curves": curves})
    (scratch / weights.WEIGHTS_FILE).replace(checkpoint / weights.WEIGHTS_FILE)


def _resume(network: Network, progress: Progress, checkpoint: Path) -> int:
    if not (checkpoint / weights.WEIGHTS_FILE).exists():
        return 0
    arrays = weights.read(checkpoint)
    network.assign(arrays)
    curves = _CURVES.validate_json(arrays["curves"].tobytes())
    for point in curves:
        progress.epoch(point)
    return len(curves)
