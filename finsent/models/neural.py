"""Serves `cnn`, `lstm` and `transformer`."""

import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from finsent.arrays import Floats, Ints
from finsent.models import graphs, pairs, weights
from finsent.models.base import MAX_EXPLAINED_WORDS, Model, ModelOutput
from finsent.models.card import Card
from finsent.models.doubt import Entries
from finsent.text.pieces import Pieces, Windows, mean_by_owner

_TOKENS_A_BATCH = {"transformer": 384, "cnn": 2048, "lstm": 2048}
# Only Linux can confine a process to some of the cores.
_THREADS = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()


def _bag(windows: Windows) -> Entries:
    sizes = np.bincount(windows.owners, windows.lengths).astype(int)
    return Entries.of(sizes, windows.ids[: sizes.sum()])


class NeuralModel(Model):
    def __init__(self, folder: Path, card: Card, arrays: weights.Arrays | None = None) -> None:
        super().__init__(folder, card)
        self.pieces = Pieces.load(folder)
        arrays = arrays or weights.read(folder)
        self._session = graphs.session(card.architecture, arrays)
        self._pairs = {
            name: arrays[name] for name in (pairs.CODES, pairs.WEIGHTS) if name in arrays
        }
        self._latest: dict[tuple[str, ...], ModelOutput] = {}

    def bag(self, texts: Sequence[str]) -> Entries:
        return _bag(self.pieces.windows(texts))

    def forward(self, texts: Sequence[str]) -> ModelOutput:
        """Two small passes are kept: a page's text, and its copies that explain each company."""
        if len(texts) > MAX_EXPLAINED_WORDS + 1:
            return self._pass(texts)
        if (output := self._latest.get(key := tuple(texts))) is None:
            output = self._pass(texts)
            self._latest = dict([*self._latest.items()][-1:]) | {key: output}
        return output

    def _pass(self, texts: Sequence[str]) -> ModelOutput:
        windows = self.pieces.windows(texts)

        def run(rows: Ints) -> list[Floats]:
            ids = windows.matrix(rows)
            logits, *others = self._session.run(None, {"ids": ids})
            return [logits + pairs.logits(ids, self._pairs) if self._pairs else logits, *others]

        batches = list(windows.equal_length_batches(_TOKENS_A_BATCH[self.card.architecture]))
        with ThreadPoolExecutor(_THREADS) as pool:
            results = list(pool.map(run, batches)) if len(batches) > 1 else [run(batches[0])]
        logits, embeddings, *company_heads = zip(*results, strict=True)
        order = np.concatenate(batches).argsort()

        def by_text(parts: Sequence[Floats]) -> Floats:
            values = np.concatenate(parts)[order]
            return mean_by_owner(values, windows.owners) if len(order) > len(texts) else values

        output = ModelOutput(by_text(logits), windows.readable, by_text(embeddings))
        if self.doubt:
            output = output._replace(doubts=self.doubt.of_texts(_bag(windows), output.logits))
        if not company_heads:
            return output
        aspects, by_piece = company_heads
        return output._replace(aspects=by_text(aspects), by_piece=windows.joined(batches, by_piece))
