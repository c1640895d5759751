"""Training throughput on the device that Keras finds: `python -m benchmarks.training TEXTS`.

On a GPU it also tries other settings. CUDA_VISIBLE_DEVICES= (empty) times the same machine's CPU.
"""

import sys
import time
from dataclasses import replace

import keras
import numpy as np
import pandas as pd

from benchmarks.workspace import headlines
from finsent.models import versions, weights
from finsent.progress import Progress
from finsent.tasks.sentiment import LABELS
from finsent.text.pieces import Pieces
from finsent.training.device import training_device
from finsent.training.examples import Examples
from finsent.training.fit import Schedule, fit
from finsent.training.networks import NETWORKS, Transformer
from finsent.training.recipes.neural import FULL

_ROWS = {"cnn": 20_000, "lstm": 10_000, "transformer": 500}


def measure(name: str, texts: pd.DataFrame, schedule: Schedule, precision: str) -> float:
    """Rows a second in the second epoch, once everything is tokenised and compiled."""
    keras.config.set_dtype_policy(precision)
    folder, defaults = versions.folder(versions.bundled_version(name)), FULL[name]
    network = NETWORKS[name](arrays := weights.expand(weights.read(folder)), defaults.dropout)
    network.assign(arrays)
    if isinstance(network, Transformer):
        network.freeze(defaults.frozen)
    rows, starts = Examples.labelled(texts["text"], texts["label"], LABELS), []

    def examples_of(epoch: int) -> Examples:
        starts.append(time.perf_counter())
        return rows

    fit(
        network,
        Pieces.load(folder),
        examples_of,
        rows.sample(0, np.random.default_rng(0)),
        schedule,
        Progress(),
    )
    return len(rows) / (time.perf_counter() - starts[1])


def main(source: str) -> None:
    device = training_device()
    print(device.description)
    for name, count in _ROWS.items():
        texts = headlines(source, count * (10 if device.gpu else 1))
        usual = Schedule(2, FULL[name].batch_size, FULL[name].learning_rate, 0, device.gpu)
        trials = {"as shipped": (usual, "float32")}
        if device.gpu:
            trials["not compiled"] = replace(usual, compiled=False), "float32"
            trials["batches of 4x"] = replace(usual, batch_size=usual.batch_size * 4), "float32"
            trials["mixed precision"] = usual, "mixed_float16"
        for title, trial in trials.items():
            print(f"{name}, {title}: {measure(name, texts, *trial):,.0f} rows a second", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
