"""The training loop of the everyday networks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np
from pydantic import TypeAdapter

from finsent.models import weights
from finsent.progress import Epoch, Progress
from finsent.text.pieces import Pieces
from finsent.training.batches import Batcher
from finsent.training.examples import Examples
from finsent.training.networks import Network

_WARM_UP = 0.06
_CURVES = TypeAdapter(list[Epoch])


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int
    compiled: bool = False


def fit(
    network: Network,
    pieces: Pieces,
    lesson: Callable[[int], Examples],
    validation: Examples,
    schedule: Schedule,
    progress: Progress,
    checkpoint: Path | None = None,
) -> None:
    """Train on `lesson(epoch)` for each epoch, resuming from `checkpoint` if it holds one."""
    compiles = schedule.compiled or keras.backend.backend() == "jax"
    batches = Batcher(pieces, few_shapes=compiles)
    network.compile(
        keras.optimizers.Adam(schedule.learning_rate),
        keras.losses.CategoricalCrossentropy(from_logits=True),
        weighted_metrics=["accuracy"],
        jit_compile=compiles and "auto",
    )
    done = _resume(network, progress, checkpoint) if checkpoint else 0
    for epoch in range(done, schedule.epochs):
        rng = np.random.default_rng([schedule.seed, epoch])
        examples = lesson(epoch)
        steps = math.ceil(len(examples) / schedule.batch_size)
        scores = []
        for step, batch in enumerate(batches(examples, schedule.batch_size, rng)):
            share = (epoch + min((step + 0.5) / steps, 1)) / schedule.epochs
            rate = min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
            network.optimizer.learning_rate = schedule.learning_rate * rate
            scores.append(network.train_on_batch(*batch))
            progress.step(f"Epoch {epoch + 1} of {schedule.epochs}", share)
        loss, accuracy = np.mean(scores, axis=0)
        point = Epoch(loss=loss, accuracy=accuracy)
        if len(validation):
            held_out = [
                (network.predict_on_batch(ids)[counted > 0], targets[counted > 0])
                for ids, targets, counted in batches(validation, 128, rng)
            ]
            logits, targets = map(np.concatenate, zip(*held_out, strict=True))
            point.validation_loss = float(keras.ops.convert_to_numpy(network.loss(targets, logits)))
            point.validation_accuracy = float(np.mean(logits.argmax(1) == targets.argmax(1)))
        progress.epoch(point)
        if checkpoint:
            _save(network, progress, checkpoint)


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
