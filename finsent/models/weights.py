"""One compact copy of a network's weights, which both serving and retraining read.

A matrix may be stored as 8-bit integers, with its scales under the same name plus `.scale`.
"""

from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

Arrays = dict[str, NDArray[Any]]

WEIGHTS_FILE = "weights.safetensors"
# Processors without VNNI overflow when they multiply two full 8-bit ranges.
_KERNEL_LIMIT = 63


def write(folder: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    (folder / WEIGHTS_FILE).write_bytes(save(contiguous))


def read(folder: Path) -> Arrays:
    return load_file(folder / WEIGHTS_FILE)


def compact(arrays: Arrays, fine: Container[str] = ()) -> Arrays:
    """Round the word embeddings by row and the encoder's kernels by column.

    The kernels named in `fine` get 16-bit floats: 8 bits would round an update away.
    """
    stored = dict(arrays)
    for name, array in arrays.items():
        if name == "pieces.embeddings":
            axis, limit = 1, 127
        elif name.startswith("block") and name.endswith(".kernel"):
            if name in fine:
                stored[name] = array.astype(np.float16)
                continue
            axis, limit = 0, _KERNEL_LIMIT
        else:
            continue
        scale = np.maximum(np.abs(array).max(axis=axis, keepdims=True), 1e-8) / limit
        stored[name] = np.round(array / scale).astype(np.int8)
        stored[f"{name}.scale"] = scale.astype(np.float32)
    return stored


def expand(stored: Arrays) -> Arrays:
    return {
        name: array * stored[f"{name}.scale"]
        if array.dtype == np.int8
        else array.astype(np.float32)
        for name, array in stored.items()
        if not name.endswith(".scale")
    }
