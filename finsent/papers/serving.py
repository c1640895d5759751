"""Serves the papers' recipes through the common model interface."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from finsent.arrays import Bools, Floats
from finsent.models import weights
from finsent.models.base import Model, ModelOutput
from finsent.models.card import Card
from finsent.models.graphs import Graph
from finsent.models.linear import Entries, LinearModel, entries
from finsent.papers import headline_text, posts_text
from finsent.papers.sequences import HEADLINE_LENGTH, POST_LENGTH, Vocabulary
from finsent.text import figures
from finsent.text.features import Spans
from finsent.text.pieces import mean_by_owner

_BATCH = 256
_NEVER = -30.0


class PaperLinear(LinearModel):
    def tokens(self, text: str, origins: list[int] | None = None) -> list[str]:
        return headline_text.content_words(text, origins)

    def features(self, tokens: list[str], spans: Spans | None = None) -> list[str]:
        if spans is not None:
            spans[:] = zip(range(len(tokens)))
        return headline_text.stems(tokens)

    def entries(self, feature_rows: Sequence[list[str]]) -> Entries:
        rows, columns, _ = entries(feature_rows, self.index)
        if "idf" not in self.arrays:
            return Entries(rows, columns, np.ones(len(rows)))
        idf = np.append(self.arrays["idf"], 0)[columns]
        cells = rows.astype(np.int64) * (len(self.index) + 1) + columns
        _, cell, counts = np.unique(cells, return_inverse=True, return_counts=True)
        norms = np.sqrt(np.bincount(rows, counts[cell] * idf**2, len(feature_rows)))
        return Entries(rows, columns, idf / np.maximum(norms, 1e-9)[rows])


def _words(graph: Graph, *order: int) -> str:
    return graph.op(
        "Transpose", graph.op("Gather", graph.weights["words.embeddings"], "ids"), perm=order
    )


def _at(graph: Graph, states: str, position: int, way: int = 0) -> str:
    return graph.op("Gather", graph.op("Gather", states, np.int64(position)), np.int64(way))


def _hidden(graph: Graph, x: str) -> str:
    return graph.op("Relu", graph.dense(x, "hidden"))


def _headline_cnn(graph: Graph) -> str:
    x = graph.convolution(_words(graph, 0, 2, 1), "convolution0")
    for name in ("convolution1", "convolution2"):
        x = graph.convolution(graph.op("MaxPool", x, kernel_shape=[2], strides=[2]), name)
    return _hidden(graph, graph.op("Flatten", graph.op("Transpose", x, perm=[0, 2, 1])))


def _headline_lstm(graph: Graph) -> str:
    lower = graph.op("Squeeze", graph.lstm(_words(graph, 1, 0, 2), "lower"), [1])
    return _at(graph, graph.lstm(lower, "upper"), -1)


def _sign(graph: Graph) -> str:
    x = graph.convolution(_words(graph, 0, 2, 1), "convolution0")
    return _hidden(graph, graph.op("ReduceMax", x, axes=[2], keepdims=0))


def _size(graph: Graph) -> str:
    states = graph.lstm(_words(graph, 1, 0, 2), "forward_lstm", "backward_lstm")
    return _hidden(
        graph, graph.op("Concat", _at(graph, states, -1), _at(graph, states, 0, 1), axis=1)
    )


def _session(arrays: weights.Arrays, body: Callable[[Graph], str]) -> onnxruntime.InferenceSession:
    graph = Graph(arrays)
    return graph.session(graph.dense(body(graph), "head"))


class _WordNetwork(Model):
    def __init__(self, folder: Path, card: Card) -> None:
        super().__init__(folder, card)
        self._vocabulary = Vocabulary.load(folder)

    def _run(
        self, session: onnxruntime.InferenceSession, rows: list[list[str]], length: int, left: bool
    ) -> tuple[Floats, Bools]:
        ids, owners = self._vocabulary.windows(rows, length, left=left)
        parts = [
            session.run(None, {"ids": ids[at : at + _BATCH]})[0]
            for at in range(0, len(ids), _BATCH)
        ]
        return mean_by_owner(np.concatenate(parts), owners), np.bincount(
            owners, ids.any(axis=1)
        ) > 0


class PaperNetwork(_WordNetwork):
    def __init__(self, folder: Path, card: Card) -> None:
        super().__init__(folder, card)
        self._is_lstm = card.architecture == "paper-lstm"
        body = _headline_lstm if self._is_lstm else _headline_cnn
        self._session = _session(weights.read(folder), body)

    def forward(self, texts: Sequence[str]) -> ModelOutput:
        prepare = headline_text.all_words if self._is_lstm else headline_text.content_words
        rows = [prepare(text) for text in texts]
        return ModelOutput(*self._run(self._session, rows, HEADLINE_LENGTH, self._is_lstm))


class TwoStep(_WordNetwork):
    """Bullish or bearish: it never answers neutral."""

    def __init__(self, folder: Path, card: Card) -> None:
        super().__init__(folder, card)
        arrays = weights.read(folder)
        self._sessions = {
            task: _session({name.removeprefix(f"{task}/"): a for name, a in arrays.items()}, body)
            for task, body in (("sign", _sign), ("size", _size))
        }

    def _step(self, task: str, texts: Sequence[str]) -> tuple[Floats, Bools]:
        return self._run(
            self._sessions[task], list(map(posts_text.opinion, texts)), POST_LENGTH, True
        )

    def forward(self, texts: Sequence[str]) -> ModelOutput:
        logits, readable = self._step("sign", texts)
        return ModelOutput(np.insert(logits, 1, _NEVER, axis=1), readable)

    def scores(self, texts: Sequence[str]) -> Floats:
        (logits, readable), (sizes, _) = self._step("sign", texts), self._step("size", texts)
        return np.asarray(
            np.sign(logits[:, 1] - logits[:, 0]) / (1 + np.exp(-sizes[:, 0])) * readable
        )

    def remark(self, text: str) -> str:
        return f"Sign times size: {figures.signed(self.scores([text])[0])}"
