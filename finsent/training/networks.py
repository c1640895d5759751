"""The everyday networks in plain Keras, so that any backend trains them.

`finsent.models.graphs` serves the same weights, by the layer names given here.
"""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from finsent.models.graphs import ASPECT, COMPANY, DILATIONS, LABEL, TAGS, depth
from finsent.models.weights import Arrays
from finsent.text.pieces import PADDING

Tensor = Any
HEADS = (LABEL, ASPECT, TAGS, COMPANY)
_FAR = -1e4  # Stands in for minus infinity, and fits in half precision.


class Network(keras.Model):
    """Piece ids, padded on the right, to the logits of each head that `arrays` holds."""

    directions = 1  # A head reads the pieces' width this many times over.

    def __init__(self, arrays: Arrays, dropout: float) -> None:
        super().__init__()
        self.parts: dict[str, keras.Layer] = {}
        self.pieces = self.part("pieces", layers.Embedding(*arrays["pieces.embeddings"].shape))
        self.dropout = layers.Dropout(dropout)
        self.head_names = [name for name in HEADS if f"{name}.bias" in arrays]
        for name in self.head_names:
            self.part(name, layers.Dense(len(arrays[f"{name}.bias"]), dtype="float32"))
        self.fixed: Arrays = {}

    def part(self, name: str, layer: keras.Layer) -> keras.Layer:
        self.parts[name] = layer
        return layer

    def encode(self, ids: Tensor, mask: Tensor, training: bool) -> Tensor:
        """One vector for each piece."""
        raise NotImplementedError

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        return ops.max(states + (1 - mask) * _FAR, axis=1)

    def call(self, ids: Tensor, training: bool = False) -> dict[str, Tensor]:
        mask = ops.cast(ops.not_equal(ids, PADDING), self.compute_dtype)[..., None]
        states = self.encode(ids, mask, training)
        pooled = self.dropout(self.pool(states, mask), training=training)
        return {
            name: self.parts[name](states if name in (TAGS, COMPANY) else pooled)
            for name in self.head_names
        }

    def head_sizes(self) -> dict[str, int]:
        return {name: self.parts[name].units for name in self.head_names}

    def named_variables(self) -> dict[str, keras.Variable]:
        return {
            f"{name}.{variable.name}": variable
            for name, layer in self.parts.items()
            for variable in layer.weights
        }

    def example(self) -> Tensor:
        """An input on which the layers can be built."""
        return np.ones((1, 2), dtype=np.int32)

    def assign(self, arrays: Arrays) -> None:
        """Take the weights that `arrays` holds; the others keep their random start."""
        if not self.built:
            self(self.example())
        for name, variable in self.named_variables().items():
            if name in arrays:
                variable.assign(arrays[name])

    def arrays(self) -> Arrays:
        variables = self.named_variables().items()
        return self.fixed | {name: ops.convert_to_numpy(value) for name, value in variables}


class Cnn(Network):
    def __init__(self, arrays: Arrays, dropout: float) -> None:
        super().__init__(arrays, dropout)
        width = self.pieces.output_dim
        self.convolutions = [
            self.part(
                f"convolution{index}",
                layers.Conv1D(width, 3, padding="same", dilation_rate=rate, activation="relu"),
            )
            for index, rate in enumerate(DILATIONS)
        ]

    def encode(self, ids: Tensor, mask: Tensor, training: bool) -> Tensor:
        x = self.dropout(self.pieces(ids), training=training)
        for convolution in self.convolutions:
            x = x + convolution(x * mask)
        return x


class Lstm(Network):
    directions = 2

    def __init__(self, arrays: Arrays, dropout: float) -> None:
        super().__init__(arrays, dropout)
        width = self.pieces.output_dim
        self.onward = self.part("forward", layers.LSTM(width, return_sequences=True))
        self.backward = self.part("backward", layers.LSTM(width, return_sequences=True))

    def encode(self, ids: Tensor, mask: Tensor, training: bool) -> Tensor:
        # Reversing each text in place keeps its padding last, so neither direction needs a mask.
        lengths = ops.sum(ops.cast(mask, "int32"), axis=1)
        mirror = ops.maximum(lengths - ops.cumsum(ops.ones_like(ids), axis=1), 0)
        ways = (self.onward, ids), (self.backward, ops.take_along_axis(ids, mirror, axis=1))
        states = [way(self.dropout(self.pieces(x), training=training)) for way, x in ways]
        return ops.concatenate(states, axis=-1)


class Transformer(Network):
    """A BERT encoder with mean pooling."""

    def __init__(self, arrays: Arrays, dropout: float) -> None:
        super().__init__(arrays, dropout)
        self.fixed = {"heads": arrays["heads"]}
        self.heads, self.depth = int(arrays["heads"].item()), depth(arrays)
        self.part("positions", layers.Embedding(*arrays["positions.embeddings"].shape))
        for name, array in arrays.items():
            layer, _, kind = name.partition(".")
            if kind == "gamma":
                self.part(layer, layers.LayerNormalization(epsilon=1e-12))
            elif kind == "kernel" and layer not in HEADS:
                self.part(layer, layers.Dense(array.shape[1]))
        self.frozen = 0

    def freeze(self, share: float) -> None:
        """Keep the embeddings and that share of the blocks, the lowest, as they are."""
        self.frozen = blocks = int(self.depth * share)
        trained = {*HEADS, *(f"block{index}" for index in range(blocks, self.depth))}
        for name, layer in self.parts.items():
            layer.trainable = name.partition("_")[0] in trained

    def encode(self, ids: Tensor, mask: Tensor, training: bool) -> Tensor:
        positions = self.parts["positions"](ops.arange(ops.shape(ids)[1]))
        return self.blocks(self.parts["norm"](self.pieces(ids) + positions), mask, training)

    def blocks(self, x: Tensor, mask: Tensor, training: bool, first: int = 0) -> Tensor:
        """From the states that enter the block `first`, to those that leave the last."""
        parts, width, length = self.parts, self.pieces.output_dim, ops.shape(x)[1]
        # As one matrix of tokens: TensorFlow's gradient of a 3-D product is several times slower.
        x = ops.reshape(x, (-1, width))
        blocked = ops.reshape((1 - mask) * _FAR, (-1, 1, 1, length))
        size = width // self.heads
        for index in range(first, self.depth):
            block, noisy = f"block{index}", training and index >= self.frozen
            joined = ops.reshape(parts[f"{block}_qkv"](x), (-1, length, 3, self.heads, size))
            query, key, value = ops.unstack(ops.transpose(joined, (2, 0, 3, 1, 4)), num=3)
            scores = ops.matmul(query, ops.swapaxes(key, 2, 3)) * size**-0.5 + blocked
            attended = ops.swapaxes(ops.matmul(ops.softmax(scores), value), 1, 2)
            mixed = parts[f"{block}_mix"](ops.reshape(attended, (-1, width)))
            x = parts[f"{block}_norm1"](x + self.dropout(mixed, training=noisy))
            wide = ops.gelu(parts[f"{block}_up"](x), approximate=False)
            narrow = parts[f"{block}_down"](wide)
            x = parts[f"{block}_norm2"](x + self.dropout(narrow, training=noisy))
        return ops.reshape(x, (-1, length, width))

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        return ops.sum(states * mask, axis=1) / ops.sum(mask, axis=1)


def new_head(name: str, width: int, outputs: int, rng: np.random.Generator) -> Arrays:
    """Glorot's start, as Keras gives a dense layer."""
    kernel = rng.normal(0, (2 / (width + outputs)) ** 0.5, (width, outputs)).astype(np.float32)
    return {f"{name}.kernel": kernel, f"{name}.bias": np.zeros(outputs, dtype=np.float32)}


NETWORKS: dict[str, type[Network]] = {"cnn": Cnn, "lstm": Lstm, "transformer": Transformer}
