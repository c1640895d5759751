"""Batches of similar length, in random order."""

from collections.abc import Iterator

import numpy as np

from finsent.labels import Floats, Ints
from finsent.text.pieces import Pieces
from finsent.training.examples import Examples

Batch = tuple[Ints, Floats, Floats]


def batches(
    examples: Examples, pieces: Pieces, size: int, multiple: int, rng: np.random.Generator
) -> Iterator[Batch]:
    """Ids, targets and weights. Widths are multiples of `multiple`, to bound recompiling."""
    windows = pieces.windows(examples.texts)
    order = np.argsort(windows.lengths + rng.random(len(windows.lengths)))
    for start in rng.permutation(np.arange(0, len(order), size)):
        rows = order[start : start + size]
        owners = windows.owners[rows]
        ids = windows.matrix(rows, multiple=multiple)
        yield ids, examples.targets[owners], examples.weights[owners]
