"""Both papers' networks, from shared Keras parts."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import layers

from finsent.arrays import Floats
from finsent.models.weights import Arrays
from finsent.papers.sequences import HEADLINE_LENGTH, POST_LENGTH
from finsent.papers.word_vectors import WIDTH
from finsent.progress import Epoch, Progress
from finsent.tasks.sentiment import LABELS

LSTM_VOCABULARY = 2000


def _network(length: int, parts: Sequence[keras.Layer]) -> keras.Model:
    return keras.Sequential([keras.Input((length,), dtype="int32"), *parts])


def _convolution(filters: int, size: int, index: int = 0) -> keras.Layer:
    return layers.Conv1D(filters, size, activation="relu", name=f"convolution{index}")


def headline_cnn(vectors: Floats) -> keras.Model:
    penalty = keras.regularizers.L2(0.04)
    penalised = {"kernel_regularizer": penalty, "bias_regularizer": penalty}
    parts = [
        layers.Embedding(*vectors.shape, weights=vectors, trainable=False, name="words"),
        layers.Dropout(0.3),
        _convolution(128, 5, 0),
        layers.MaxPooling1D(2),
        _convolution(64, 5, 1),
        layers.MaxPooling1D(2),
        _convolution(32, 5, 2),
        layers.Flatten(),
        layers.Dense(128, "relu", name="hidden", **penalised),
        layers.Dropout(0.3),
        layers.Dense(len(LABELS), "softmax", name="head"),
    ]
    return _network(HEADLINE_LENGTH, parts)


def headline_lstm() -> keras.Model:
    dropouts = {"dropout": 0.4, "recurrent_dropout": 0.5}
    parts = [
        layers.Embedding(LSTM_VOCABULARY, 128, name="words"),
        layers.SpatialDropout1D(0.4),
        layers.LSTM(196, return_sequences=True, name="lower", **dropouts),
        layers.LSTM(196, name="upper", **dropouts),
        layers.Dense(len(LABELS), "softmax", name="head"),
    ]
    return _network(HEADLINE_LENGTH, parts)


def post_network(body: str, words: int, outputs: int, activation: str) -> keras.Model:
    parts = [layers.Embedding(words, WIDTH, name="words")]
    if body in ("CNN", "CRNN"):
        parts.append(_convolution(64, 8))
    if body == "CNN":
        parts.append(layers.GlobalMaxPooling1D())
    else:
        recurrent = layers.LSTM(32, name="lstm")
        parts.append(recurrent if body == "LSTM" else layers.Bidirectional(recurrent))
    parts += [layers.Dense(200, name="hidden"), layers.Dropout(0.5), layers.ReLU()]
    return _network(POST_LENGTH, [*parts, layers.Dense(outputs, activation, name="head")])


def arrays(network: keras.Model) -> Arrays:
    named: Arrays = {}
    for layer in network.layers:
        is_pair = isinstance(layer, layers.Bidirectional)
        for part in (layer.forward_layer, layer.backward_layer) if is_pair else (layer,):
            named |= {f"{part.name}.{v.name}": keras.ops.convert_to_numpy(v) for v in part.weights}
    return named


def trainable(network: keras.Model) -> int:
    return sum(int(np.prod(variable.shape)) for variable in network.trainable_weights)


class Reporter(keras.callbacks.Callback):
    def __init__(self, progress: Progress, stage: str, *, curves: bool = True) -> None:
        super().__init__()
        self.progress, self.stage, self.curves, self.done = progress, stage, curves, 0

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        share = (self.done + batch / self.params["steps"]) / self.params["epochs"]
        self.progress.step(self.stage, share)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.done += 1
        if self.curves:
            named = {name.replace("val_", "validation_"): value for name, value in logs.items()}
            self.progress.epoch(Epoch(**named))
