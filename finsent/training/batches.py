"""Batches of similar length, in random order."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from finsent.arrays import Floats, Ints
from finsent.models.graphs import ASPECT, BEGIN, COMPANY, INSIDE, LABEL, OUTSIDE, TAGS
from finsent.text.pieces import Pieces, Windows
from finsent.training.examples import Annotation, Examples

_WIDTHS = (16, 32, 64, 128)
# Beside a text's label, which counts 1, as each of its companies' labels does.
_TAG_WEIGHT = 0.2  # For each piece.
_ASPECT_WEIGHT = 0.5


class Batch(NamedTuple):
    """Targets and weights by head. Rows that only fill a batch have no weight."""

    ids: Ints
    targets: dict[str, Floats]
    weights: dict[str, Floats]


class Batcher:
    """Tokenises each text once in a run: a GPU learns faster than a CPU can tokenise.

    With `few_shapes`, batches come in four widths and one height, since each shape is compiled.
    """

    def __init__(self, pieces: Pieces, heads: Mapping[str, int], *, few_shapes: bool) -> None:
        self._pieces, self._heads, self._few_shapes = pieces, heads, few_shapes
        self._ids: dict[str, list[int]] = {}

    def __call__(self, examples: Examples, size: int, rng: np.random.Generator) -> Iterator[Batch]:
        if new := [text for text in dict.fromkeys(examples.texts) if text not in self._ids]:
            self._ids.update(zip(new, self._pieces.ids(new), strict=True))
        windows = self._pieces.cut([self._ids[text] for text in examples.texts])
        order = np.argsort(windows.lengths + rng.random(len(windows.lengths)))
        for start in rng.permutation(np.arange(0, len(order), size)):
            rows, width = order[start : start + size], 0
            weights = examples.weights[windows.owners[rows]]
            if self._few_shapes:
                rows, weights = np.resize(rows, size), np.pad(weights, (0, size - len(rows)))
                width = next(w for w in _WIDTHS if w >= windows.lengths[rows].max() + 2)
            ids = windows.matrix(rows, width)
            targets = self._targets(examples, windows, rows, ids.shape[1])
            by_head = dict.fromkeys(targets, weights)
            by_head[LABEL] = weights * targets[LABEL].any(axis=1)
            yield Batch(ids, targets, by_head)

    def _targets(
        self, examples: Examples, windows: Windows, rows: Ints, width: int
    ) -> dict[str, Floats]:
        owners = windows.owners[rows]
        targets = {LABEL: examples.targets[owners]}
        if COMPANY not in self._heads:
            return targets
        targets[ASPECT] = np.zeros((len(rows), self._heads[ASPECT]), dtype=np.float32)
        for head in (TAGS, COMPANY):
            targets[head] = np.zeros((len(rows), width, self._heads[head]), dtype=np.float32)
        text_starts = windows.starts[np.searchsorted(windows.owners, owners)]
        offsets, lengths = windows.starts[rows] - text_starts, windows.lengths[rows]
        for at, (owner, offset, length) in enumerate(zip(owners, offsets, lengths, strict=True)):
            annotation = examples.annotations[owner]
            if annotation.aspect is not None:
                targets[ASPECT][at] = annotation.aspect * _ASPECT_WEIGHT
            for head, values in self._by_piece(examples.texts[owner], annotation).items():
                targets[head][at, 1 : length + 1] = values[offset : offset + length]
        return targets

    def _by_piece(self, text: str, annotation: Annotation) -> dict[str, Floats]:
        if annotation.companies is None and not annotation.judged:
            return {}
        layout = self._pieces.layout(text)
        verdicts = np.zeros((len(layout.starts), self._heads[COMPANY]))
        for span, target in annotation.judged:
            inside = layout.within(span)
            verdicts[inside] = target / max(len(inside), 1)
        if annotation.companies is None:
            return {COMPANY: verdicts}
        tags = np.full(len(layout.starts), OUTSIDE)
        for span in annotation.companies:
            inside = layout.within(span)
            tags[inside] = INSIDE
            tags[inside[:1]] = BEGIN
        return {COMPANY: verdicts, TAGS: np.eye(self._heads[TAGS])[tags] * _TAG_WEIGHT}
