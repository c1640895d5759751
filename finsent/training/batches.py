"""Batches of similar length, in random order."""

from collections.abc import Iterator

import numpy as np

from finsent.arrays import Floats, Ints
from finsent.text.pieces import Pieces
from finsent.training.examples import Examples

Batch = tuple[Ints, Floats, Floats]
_BUCKETS = (16, 32, 64, 128)


class Batcher:
    """Tokenises each text once in a run: a GPU learns faster than a CPU can tokenise.

    With `few_shapes`, batches come in four widths and one height, since each shape is compiled.
    """

    def __init__(self, pieces: Pieces, *, few_shapes: bool) -> None:
        self._pieces, self._few_shapes = pieces, few_shapes
        self._ids: dict[str, list[int]] = {}

    def __call__(self, examples: Examples, size: int, rng: np.random.Generator) -> Iterator[Batch]:
        """Ids, targets and weights. Rows that only fill a batch have no weight."""
        if new := [text for text in dict.fromkeys(examples.texts) if text not in self._ids]:
            self._ids.update(zip(new, self._pieces.ids(new), strict=True))
        windows = self._pieces.cut([self._ids[text] for text in examples.texts])
        order = np.argsort(windows.lengths + rng.random(len(windows.lengths)))
        for start in rng.permutation(np.arange(0, len(order), size)):
            rows, width = order[start : start + size], 0
            weights = examples.weights[windows.owners[rows]]
            if self._few_shapes:
                rows, weights = np.resize(rows, size), np.pad(weights, (0, size - len(rows)))
                width = next(w for w in _BUCKETS if w >= windows.lengths[rows].max() + 2)
            yield windows.matrix(rows, width), examples.targets[windows.owners[rows]], weights
