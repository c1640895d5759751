"""Training throughput on the device that Keras finds: `python -m benchmarks.training`.

Run it again with CUDA_VISIBLE_DEVICES= (empty) to compare a GPU with the same machine's CPU.
"""

import time

from finsent.models import versions, weights
from finsent.progress import Progress
from finsent.text.pieces import Pieces
from finsent.training.device import training_device
from finsent.training.drills import drills
from finsent.training.examples import Examples
from finsent.training.fit import Schedule, fit
from finsent.training.networks import NETWORKS
from finsent.training.neural import FULL

_STEPS = {"cnn": 60, "lstm": 40, "transformer": 10}


def measure(name: str, gpu: bool) -> float:
    """Rows a second in the second epoch, once everything is compiled."""
    folder, defaults = versions.folder(versions.bundled_version(name)), FULL[name]
    network = NETWORKS[name](arrays := weights.expand(weights.read(folder)), defaults.dropout)
    network.assign(arrays)
    rows = Examples.labelled(*drills(defaults.batch_size * _STEPS[name] * (20 if gpu else 1), 0))
    starts = []

    def lesson(epoch: int) -> Examples:
        starts.append(time.perf_counter())
        return rows

    schedule = Schedule(2, defaults.batch_size, defaults.learning_rate, 0, gpu)
    fit(network, Pieces.load(folder), lesson, Examples.labelled([], []), schedule, Progress())
    return len(rows) / (time.perf_counter() - starts[1])


if __name__ == "__main__":
    device = training_device()
    for model in NETWORKS:
        print(f"{model} on {device.description}: {measure(model, device.gpu):,.0f} rows a second")
