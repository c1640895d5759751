"""`cnn`, `lstm` and `transformer` for a dataset.

Each fit gives the general network a head from a regression on its own vectors, and then trains
on. One network serves all fits, since tracing it costs as much as a small fit.
"""

import math
import os
from abc import abstractmethod
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, cast

import keras
import numpy as np
from scipy import sparse

from finsent.arrays import Floats, Ints
from finsent.models import graphs, weights
from finsent.models.graphs import LABEL
from finsent.models.neural import NeuralModel
from finsent.models.regression import regress
from finsent.models.weights import Arrays
from finsent.text.pieces import PADDING, mean_by_owner
from finsent.training.device import training_device
from finsent.training.fit import Schedule
from finsent.training.networks import HEADS, NETWORKS, Network, Tensor, Transformer
from finsent.training.specialising.learner import Learner, OnShare


class Defaults(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float
    dropout: float
    # Where a fit would read more word pieces than this, epochs become fewer, down to one.
    most_pieces: int
    trained: float = 1  # The share of a transformer's blocks, the uppermost.


# For few texts, and for many. Chosen on non-test rows of fomc.
_DEFAULTS = {
    "cnn": (Defaults(5, 32, 1e-3, 0.15, 2_000_000),) * 2,
    "lstm": (Defaults(5, 32, 2e-3, 0.15, 2_000_000),) * 2,
    "transformer": (
        Defaults(3, 16, 2.5e-4, 0, 100_000, trained=1 / 3),
        Defaults(4, 16, 1.5e-4, 0, 400_000, trained=5 / 6),
    ),
}
_MANY_TEXTS = 1500
_PROBE_C = 1.0
_SMOOTHING = 0.05
_SCORING_BATCH = 32
_TOKENS_A_BATCH = 384


class _NeuralLearner(Learner):
    def prepare(self) -> None:
        keras.utils.set_random_seed(self.options.seed)
        self.progress.device = training_device().description
        self._defaults = _DEFAULTS[self.architecture][len(self.texts) >= _MANY_TEXTS]
        self._pieces = cast(NeuralModel, self.general).pieces
        self._windows = self._pieces.windows(self.texts)
        stored = weights.read(self.general.folder).items()
        self._body = {name: array for name, array in stored if self._is_kept(name)}
        self._vectors = self._read()
        blank = {f"{LABEL}.bias": np.zeros(len(self.dataset.labels), np.float32)}
        self._start = weights.expand(self._trained_part()) | blank
        self._network = self._new_network()
        self._network.compile(
            keras.optimizers.Adam(),
            {LABEL: keras.losses.CategoricalCrossentropy(True, _SMOOTHING)},
            jit_compile=False,  # Each width of batch would be compiled anew.
        )

    @staticmethod
    def _is_kept(name: str) -> bool:
        """The general heads, and an old version's pair layer, have the general labels."""
        return name.partition(".")[0] not in HEADS and not name.startswith("pairs.")

    @abstractmethod
    def _read(self) -> Floats:
        """For each text, the vector that the general model's head reads."""

    @abstractmethod
    def _trained_part(self) -> Arrays:
        """The stored weights that the network is made from."""

    @abstractmethod
    def _new_network(self) -> Network: ...

    @abstractmethod
    def _inputs(self, windows: Ints) -> Any: ...

    def _probe(self, places: Ints, targets: Floats) -> Arrays:
        vectors = self._vectors[places]
        centre = vectors.mean(axis=0)
        scale = max(np.linalg.norm(vectors - centre, axis=1).mean(), 1e-6)
        x = sparse.csr_array((vectors - centre) / scale)
        kernel, bias = regress(x, targets, np.ones(len(places)), _PROBE_C)
        # A label that these places lack must stay within the reach of training.
        bias = np.maximum(bias, bias.max() - math.log(len(places)))
        kernel = kernel / scale
        return {f"{LABEL}.kernel": kernel, f"{LABEL}.bias": bias - centre @ kernel}

    def _schedule(self, windows: Ints) -> Schedule:
        options, defaults = self.options, self._defaults
        size = options.batch_size or defaults.batch_size
        affordable = max(defaults.most_pieces // int(self._windows.lengths[windows].sum()), 1)
        epochs = options.epochs or min(defaults.epochs, affordable)
        rate = options.learning_rate or defaults.learning_rate
        self.used |= {"epochs": epochs, "batch_size": size, "learning_rate": rate}
        return Schedule(epochs, size, rate, options.seed)

    def _windows_of(self, places: Ints) -> Ints:
        return np.flatnonzero(np.isin(self._windows.owners, places))

    def _batches(self, windows: Ints, size: int, rng: np.random.Generator) -> list[Ints]:
        """Of similar length, in random order."""
        order = windows[np.argsort(self._windows.lengths[windows] + rng.random(len(windows)))]
        batches = np.array_split(order, math.ceil(len(order) / size))
        return [batches[at] for at in rng.permutation(len(batches))]

    def fit(self, places: Ints, on_share: OnShare) -> None:
        network, windows = self._network, self._windows_of(places)
        targets = np.zeros((len(self.texts), len(self.dataset.labels)), np.float32)
        targets[places] = self.targets(places)
        network.assign(self._start | self._probe(places, targets[places]))
        for variable in network.optimizer.variables:
            variable.assign(keras.ops.zeros_like(variable))
        schedule = self._schedule(windows)
        rng = np.random.default_rng(schedule.seed)
        epochs = [self._batches(windows, schedule.batch_size, rng) for _ in range(schedule.epochs)]
        batches = [batch for epoch in epochs for batch in epoch]
        # `fit` would feed them through tf.data, whose tuning thread can hold its end up a minute.
        for step, batch in enumerate(batches):
            share = (step + 0.5) / len(batches)
            network.optimizer.learning_rate = schedule.rate_at(share)
            on_share(share)
            owners = self._windows.owners[batch]
            network.train_on_batch(self._inputs(batch), {LABEL: targets[owners]})

    def logits(self, places: Ints) -> Floats:
        logits = np.zeros((len(self._windows.owners), len(self.dataset.labels)))
        rng = np.random.default_rng(0)
        for batch in self._batches(self._windows_of(places), _SCORING_BATCH, rng):
            logits[batch] = self._network.predict_on_batch(self._inputs(batch))[LABEL]
        return mean_by_owner(logits, self._windows.owners)[places]

    def write(self, folder: Path) -> int:
        variables = self._network.named_variables().items()
        trained = {name: keras.ops.convert_to_numpy(v) for name, v in variables if v.trainable}
        kept = {n: a for n, a in self._body.items() if n.removesuffix(".scale") not in trained}
        stored = kept | weights.compact(trained, fine=trained)
        self._pieces.save(folder)
        weights.write(folder, stored)
        return sum(array.size for name, array in stored.items() if not name.endswith(".scale"))


class NetworkLearner(_NeuralLearner):
    most_characters = 10_000_000

    def _read(self) -> Floats:
        output = self.general.forward(self.texts)
        assert output.embeddings is not None
        self.general_output = output.logits
        return output.embeddings

    def _trained_part(self) -> Arrays:
        return self._body

    def _new_network(self) -> Network:
        return NETWORKS[self.architecture](self._start, self._defaults.dropout)

    def _inputs(self, windows: Ints) -> Ints:
        return self._windows.matrix(windows)


class UpperBlocks(Transformer):
    """Reads the states that leave the frozen blocks, with zeros for padding."""

    def __init__(self, arrays: Arrays, dropout: float, frozen: int, depth: int) -> None:
        super().__init__(arrays, dropout)
        self.frozen, self.depth = frozen, depth

    def build(self, input_shape: object) -> None:
        """Layers are built as they are first called, which the embeddings never are."""

    def call(self, states: Tensor, training: bool = False) -> dict[str, Tensor]:
        mask = keras.ops.cast(keras.ops.any(states != 0, -1, keepdims=True), self.compute_dtype)
        pooled = self.pool(self.blocks(states, mask, training, self.frozen), mask)
        return {LABEL: self.parts[LABEL](pooled)}

    def example(self) -> Tensor:
        return np.ones((1, 2, self.pieces.output_dim), dtype=np.float32)


class TransformerLearner(_NeuralLearner):
    """The frozen blocks run once, in 8 bits, exactly as they will when the model serves."""

    most_characters = 2_500_000

    def _read(self) -> Floats:
        windows, general = self._windows, weights.read(self.general.folder)
        self._depth = graphs.depth(general)
        self._frozen = self._depth - math.ceil(self._depth * self._defaults.trained)
        graph = graphs.Graph(general)
        body = graphs.transformer(graph)
        vectors = body.pooled[-1]
        session = graph.session(body.states[self._frozen], vectors, graph.dense(vectors, LABEL))

        def run(batch: Ints) -> list[tuple[Floats, ...]]:
            states, *others = session.run(None, {"ids": windows.matrix(batch)})
            return list(zip(states.astype(np.float16), *others, strict=True))

        batches = list(windows.equal_length_batches(_TOKENS_A_BATCH))
        results: dict[int, tuple[Floats, ...]] = {}
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            for batch, outputs in zip(batches, threads.map(run, batches), strict=True):
                results.update(zip(batch.tolist(), outputs, strict=True))
                self.progress.step("Reading the texts", len(results) / len(windows.owners))
        self._states, pooled, logits = zip(*map(results.get, sorted(results)), strict=True)
        self.general_output = mean_by_owner(np.array(logits), windows.owners)
        return mean_by_owner(np.array(pooled), windows.owners)

    def _trained_part(self) -> Arrays:
        blocks = tuple(f"block{index}_" for index in range(self._frozen, self._depth))
        wanted = (*blocks, "heads", "pieces.", "positions.")
        return {name: array for name, array in self._body.items() if name.startswith(wanted)}

    def _new_network(self) -> Network:
        return UpperBlocks(self._start, self._defaults.dropout, self._frozen, self._depth)

    def _inputs(self, windows: Ints) -> Floats:
        return keras.utils.pad_sequences(
            [self._states[at] for at in windows], dtype="float32", padding="post", value=PADDING
        )
