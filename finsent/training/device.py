"""Finds the device that Keras will really train on."""

import os
import shlex
import shutil
import subprocess
import sys
from typing import NamedTuple

from finsent.training.run import Run

# Otherwise TensorFlow takes the whole card, which others may be using.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
# Otherwise it gives each step's memory back, and a third of the next step is page faults.
os.environ.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")


class Device(NamedTuple):
    description: str
    gpu: bool


def installed_card() -> str | None:
    """The NVIDIA card that the driver reports, whether or not Keras can use it."""
    if not (program := shutil.which("nvidia-smi")):
        return None
    query = [program, "--query-gpu=name", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, check=False)
    return answer.stdout.partition("\n")[0].strip() or None if answer.returncode == 0 else None


def _advice() -> str:
    if sys.platform == "win32":
        return "On Windows, TensorFlow reaches a card only from WSL2: install FinSent there."
    install = shlex.join([sys.executable, "-m", "pip", "install", "tensorflow[and-cuda]"])
    return f"Start the app with `make run`, which installs them, or run `{install}`."


def training_device() -> Device:
    import keras

    backend = keras.backend.backend()
    # Where a tensor lands is the truth; a list of devices can hold cards that are not used.
    place = str(keras.ops.ones(1).device)
    card = installed_card()
    if "gpu" in place.lower() or "cuda" in place.lower() or "mps" in place.lower():
        return Device(f"GPU: {card or place} ({backend})", gpu=True)
    if card:
        return Device(
            f"CPU ({backend}). {card} is present, but {backend} cannot use it: its CUDA libraries "
            f"are missing or the card is hidden. {_advice()}",
            gpu=False,
        )
    return Device(f"CPU ({backend})", gpu=False)


def begin(run: Run) -> Device:
    """Seed Keras for the run, and report its device."""
    import keras

    keras.utils.set_random_seed(run.options.seed)
    device = training_device()
    run.progress.device = device.description
    return device
