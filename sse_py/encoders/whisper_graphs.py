"""Whisper's weights as ONNX graphs. They are built once on each machine, and need no torch."""

import itertools
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from sse_py.core.frames import Arrays

BLOCK = 32
RUNTIME_OPERATORS = "com.microsoft"


class _Graph:
    def __init__(self, weights: Arrays, heads: int, in_bytes: bool = False) -> None:
        """`in_bytes` keeps a byte for each weight, with a scale for each block of them.

        That speeds up the decoder, which waits for memory, and would slow the encoder.
        """
        self.weights, self.heads, self._in_bytes = weights, heads, in_bytes
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []
        self._outputs: list[Any] = []
        self._names = map("v{}".format, itertools.count())

    def __call__(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Add an operator, whose inputs are earlier results or constants."""
        names = [self.constant(v) if isinstance(v, np.ndarray) else v for v in inputs]
        self._nodes.append(helper.make_node(kind, names, [next(self._names)], **attributes))
        return str(self._nodes[-1].output[0])

    def constant(self, array: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(array, next(self._names)))
        return str(self._constants[-1].name)

    def input(self, name: str, shape: list[int | str], kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def linear(self, values: str, name: str) -> str:
        matrix, bias = self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias")
        if self._in_bytes:
            blocks = matrix.reshape(len(matrix), -1, BLOCK)
            scales = np.abs(blocks).max(2) / 127 + 1e-12
            codes = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
            sizes = {"K": matrix.shape[1], "N": len(matrix), "bits": 8, "block_size": BLOCK}
            product = self(
                "MatMulNBits", values, codes, scales, **sizes, accuracy_level=4,
                domain=RUNTIME_OPERATORS,
            )  # fmt: skip
        else:
            product = self("MatMul", values, matrix.T)
        return product if bias is None else self("Add", product, bias)

    def norm(self, values: str, name: str) -> str:
        parts = (self.weights[f"{name}.{part}"] for part in ("weight", "bias"))
        return self("LayerNormalization", values, *parts)

    def feed_forward(self, hidden: str, layer: str) -> str:
        inner = self.linear(self.norm(hidden, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return self("Add", hidden, self.linear(self("Gelu", inner), f"{layer}.fc2"))

    def by_head(self, values: str, order: list[int]) -> str:
        """[positions, width] to positions, heads and their width, in this order."""
        return self("Transpose", self("Reshape", values, np.array([0, self.heads, -1])), perm=order)

    def serialised(self) -> bytes:
        graph = helper.make_graph(
            self._nodes, "whisper", self._inputs, self._outputs, self._constants
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_OPERATORS, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
        )


def encoder_graph(weights: Arrays, settings: dict[str, Any]) -> bytes:
    """From `mel`, [1, bins, 100 a second], to each layer's normalised frames under its number."""
    graph, width = _Graph(weights, settings["encoder_attention_heads"]), settings["d_model"]
    hidden = graph.input("mel", [1, settings["num_mel_bins"], "steps"])
    for name, stride in (("conv1", 1), ("conv2", 2)):
        kernel = weights[f"{name}.weight"], weights[f"{name}.bias"]
        hidden = graph("Gelu", graph("Conv", hidden, *kernel, pads=[1, 1], strides=[stride]))
    frames = graph("Shape", hidden, start=2)
    positions = graph("Slice", weights["embed_positions.weight"], np.array([0]), frames)
    hidden = graph("Add", graph("Transpose", hidden, perm=[0, 2, 1]), positions)
    for number in range(settings["encoder_layers"]):
        layer = f"layers.{number}"
        normal = graph.norm(hidden, f"{layer}.self_attn_layer_norm")
        parts = (graph.linear(normal, f"{layer}.self_attn.{n}_proj") for n in "qkv")
        mixed = graph("MultiHeadAttention", *parts, num_heads=graph.heads, domain=RUNTIME_OPERATORS)
        hidden = graph("Add", hidden, graph.linear(mixed, f"{layer}.self_attn.out_proj"))
        hidden = graph.feed_forward(hidden, layer)
        # A few frames have huge norms, which would swamp a mean over a phone.
        graph.output(str(number + 1), graph("LayerNormalization", hidden, np.ones(width, "f4")))
    return graph.serialised()


def memory_graph(weights: Arrays, settings: dict[str, Any], final_norm: Arrays) -> bytes:
    """From the encoder's last `frames` to the keys and values that the decoder attends to."""
    graph = _Graph(weights, settings["decoder_attention_heads"], in_bytes=True)
    frames = graph.input("frames", ["frames", settings["d_model"]])
    states = graph("Add", graph("Mul", frames, final_norm["weight"]), final_norm["bias"])
    for number in range(settings["decoder_layers"]):
        for part, order in (("k", [1, 2, 0]), ("v", [1, 0, 2])):
            projected = graph.linear(states, f"layers.{number}.encoder_attn.{part}_proj")
            graph.output(f"heard_{part}{number}", graph.by_head(projected, order))
    return graph.serialised()


def decoder_graph(weights: Arrays, settings: dict[str, Any]) -> bytes:
    """One step: from a `token` and its `position` to `logits`, and the keys and values so far."""
    graph = _Graph(weights, heads := settings["decoder_attention_heads"], in_bytes=True)
    size = settings["d_model"] // heads
    token, position = (graph.input(n, [1], TensorProto.INT64) for n in ("token", "position"))
    table = weights["embed_tokens.weight"].astype(np.float16)
    embedded = graph("Cast", graph("Gather", table, token), to=TensorProto.FLOAT)
    hidden = graph("Add", embedded, graph("Gather", weights["embed_positions.weight"], position))

    def attend(hidden: str, normal: str, name: str, keys: str, values: str) -> str:
        query = graph("Mul", graph.linear(normal, f"{name}.q_proj"), np.array(size**-0.5, "f4"))
        shares = graph("Softmax", graph("MatMul", graph.by_head(query, [1, 0, 2]), keys))
        mixed = graph("Reshape", graph("MatMul", shares, values), np.array([1, -1]))
        return graph("Add", hidden, graph.linear(mixed, f"{name}.out_proj"))

    for number in range(settings["decoder_layers"]):
        layer, said = f"layers.{number}", []
        normal = graph.norm(hidden, f"{layer}.self_attn_layer_norm")
        for part, order, axis in (("k", [1, 2, 0], 2), ("v", [1, 0, 2], 1)):
            new = graph.by_head(graph.linear(normal, f"{layer}.self_attn.{part}_proj"), order)
            shape: list[int | str] = [heads, size]
            shape.insert(axis, "tokens")
            said.append(graph("Concat", graph.input(f"said_{part}{number}", shape), new, axis=axis))
            graph.output(f"now_said_{part}{number}", said[-1])
        hidden = attend(hidden, normal, f"{layer}.self_attn", *said)
        keys = graph.input(f"heard_k{number}", [heads, size, "frames"])
        values = graph.input(f"heard_v{number}", [heads, "frames", size])
        normal = graph.norm(hidden, f"{layer}.encoder_attn_layer_norm")
        hidden = attend(hidden, normal, f"{layer}.encoder_attn", keys, values)
        hidden = graph.feed_forward(hidden, layer)
    graph.output("logits", graph.linear(graph.norm(hidden, "layer_norm"), "embed_tokens"))
    return graph.serialised()
