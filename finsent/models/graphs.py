"""The networks as ONNX Runtime graphs, assembled from the stored weights.

Assembling, where an exporter would convert, lets one file of weights serve and retrain, works
after training on any Keras backend, and uses fused and 8-bit operators that exporters skip.
Batches hold texts of one length, so no graph needs a mask.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

from finsent.models.weights import Arrays

DILATIONS = (1, 2, 4)
POOLED_DEPTHS = 4
# The heads' layers. The first two read a whole text, and the others each of its pieces.
LABEL, ASPECT, TAGS, COMPANY = "head", "aspect", "tags", "company"
TAG_COUNT = 3
OUTSIDE, BEGIN, INSIDE = range(TAG_COUNT)
_FUSED = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention", "SkipLayerNormalization"}


class Graph:
    def __init__(self, weights: Arrays) -> None:
        self.weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Add an operator. An input is another operator's name, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}{len(self._nodes)}"
        domain = "com.microsoft" if kind in _FUSED else ""
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def pieces(self) -> str:
        rows = self.op("Gather", self.weights["pieces.embeddings"], "ids")
        scales = self.op("Gather", self.weights["pieces.embeddings.scale"], "ids")
        return self.op("Mul", self.op("Cast", rows, to=TensorProto.FLOAT), scales)

    def dense(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.weights[f"{name}.kernel"])
        return self.op("Add", product, self.weights[f"{name}.bias"])

    def convolution(self, x: str, name: str, **attributes: Any) -> str:
        """With ReLU, over texts by channels by positions."""
        kernel, bias = (
            self.weights[f"{name}.kernel"].transpose(2, 1, 0),
            self.weights[f"{name}.bias"],
        )
        return self.op("Relu", self.op("Conv", x, kernel, bias, **attributes))

    def lstm(self, x: str, *ways: str) -> str:
        """From positions by texts by channels, to positions by ways by texts by units."""

        def gates(part: str) -> np.ndarray:
            """Keras's gate order (i, f, c, o) turned into ONNX's (i, o, f, c)."""
            stacked = np.stack([self.weights[f"{way}.{part}"].T for way in ways])
            entry, forget, cell, output = np.split(stacked, 4, axis=1)
            return np.concatenate([entry, output, forget, cell], axis=1)

        bias, recurrent = gates("bias"), gates("recurrent_kernel")
        biases = np.concatenate([bias, np.zeros_like(bias)], axis=1)
        direction = "bidirectional" if len(ways) == 2 else "forward"
        shape = {"direction": direction, "hidden_size": recurrent.shape[-1]}
        return self.op("LSTM", x, gates("kernel"), recurrent, biases, **shape)

    def product(self, x: str, name: str) -> str:
        """An 8-bit product, scaled token by token so that the batch cannot change a result."""
        if (kernel := self.weights[f"{name}.kernel"]).dtype != np.int8:
            return self.op("MatMul", x, kernel.astype(np.float32))
        largest = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
        step = self.op("Mul", self.op("Max", largest, np.float32(1e-6)), np.float32(1 / 127))
        zero, one = np.uint8(128), np.float32(1)
        rounded = self.op("QuantizeLinear", self.op("Div", x, step), one, zero)
        scale = self.weights[f"{name}.kernel.scale"]
        product = self.op("MatMulIntegerToFloat", rounded, kernel, one, scale.ravel(), zero)
        return self.op("Mul", product, step)

    def session(self, *outputs: str) -> onnxruntime.InferenceSession:
        graph = helper.make_graph(
            self._nodes,
            "finsent",
            [helper.make_tensor_value_info("ids", TensorProto.INT32, ["texts", "pieces"])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Whole batches run side by side, which scales better.
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )


class Body(NamedTuple):
    pooled: list[str]  # A text's vectors. The heads read the last.
    by_piece: str = ""
    states: tuple[str, ...] = ()  # Each piece's vector as it enters each block.


def cnn(graph: Graph) -> Body:
    x = graph.op("Transpose", graph.pieces(), perm=[0, 2, 1])
    for index, dilation in enumerate(DILATIONS):
        step = graph.convolution(
            x, f"convolution{index}", dilations=[dilation], pads=[dilation] * 2
        )
        x = graph.op("Add", x, step)
    return Body([graph.op("ReduceMax", x, axes=[2], keepdims=0)])


def lstm(graph: Graph) -> Body:
    states = graph.lstm(
        graph.op("Transpose", graph.pieces(), perm=[1, 0, 2]), "forward", "backward"
    )
    pooled = graph.op("ReduceMax", states, axes=[0], keepdims=0)
    return Body([graph.op("Flatten", graph.op("Transpose", pooled, perm=[1, 0, 2]))])


def transformer(graph: Graph) -> Body:
    """The mean token before the first block, and after each third of the blocks."""
    op, weights = graph.op, graph.weights

    def add_and_norm(x: str, skipped: str, name: str, *bias: np.ndarray) -> str:
        gamma, beta = weights[f"{name}.gamma"], weights[f"{name}.beta"]
        return op("SkipLayerNormalization", x, skipped, gamma, beta, *bias, epsilon=1e-12)

    length = op("Shape", "ids", start=1)
    positions = op("Slice", weights["positions.embeddings"], [0], length)
    x = add_and_norm(graph.pieces(), positions, "norm")
    states = [x]
    for index in range(depth(weights)):
        block = f"block{index}"
        joined = graph.product(x, f"{block}_qkv")
        width = len(weights[f"{block}_mix.bias"])
        parts = [op("Slice", joined, [at * width], [(at + 1) * width], [2]) for at in range(3)]
        bias, heads = weights[f"{block}_qkv.bias"], int(weights["heads"].item())
        attended = op("MultiHeadAttention", *parts, bias, num_heads=heads)
        mixed = graph.product(attended, f"{block}_mix")
        x = add_and_norm(mixed, x, f"{block}_norm1", weights[f"{block}_mix.bias"])
        wide = op("BiasGelu", graph.product(x, f"{block}_up"), weights[f"{block}_up.bias"])
        narrow = graph.product(wide, f"{block}_down")
        x = add_and_norm(narrow, x, f"{block}_norm2", weights[f"{block}_down.bias"])
        states.append(x)
    chosen = [states[depth(weights) * third // 3] for third in range(POOLED_DEPTHS)]
    return Body(
        [op("ReduceMean", state, axes=[1], keepdims=0) for state in chosen], x, tuple(states)
    )


def depth(weights: Arrays) -> int:
    return sum(name.endswith("_qkv.kernel") for name in weights)


BODIES: dict[str, Callable[[Graph], Body]] = {
    "cnn": cnn,
    "lstm": lstm,
    "transformer": transformer,
}


def session(architecture: str, weights: Arrays) -> onnxruntime.InferenceSession:
    """A session from piece ids to logits and the pooled embedding.

    With a company head, also to the aspects' logits, and each piece's for its tag and its label.
    """
    graph = Graph(weights)
    pooled, by_piece, _ = BODIES[architecture](graph)
    outputs = [graph.dense(pooled[-1], LABEL), graph.op("Concat", *pooled, axis=1)]
    if f"{COMPANY}.kernel" in weights:
        tags, verdicts = graph.dense(by_piece, TAGS), graph.dense(by_piece, COMPANY)
        outputs += [graph.dense(pooled[-1], ASPECT), graph.op("Concat", tags, verdicts, axis=2)]
    return graph.session(*outputs)
