"""Whisper's weights as ONNX graphs. They are built once on each machine, and need no torch."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any

import numpy as np
from onnx import TensorProto

from sse_py.core.frames import Arrays
from sse_py.core.graphs import RUNTIME_OPERATORS, Graph

BLOCK = 32
LARGEST_CODE = 63
"""Seven bits. On x86 without VNNI larger products saturate, and scores would differ by CPU."""


class _Transformer(Graph, ABC):
    def __init__(self, weights: Arrays, heads: int) -> None:
        super().__init__(weights)
        self.heads = heads

    @abstractmethod
    def product(self, values: str, matrix: np.ndarray) -> str: ...

    def linear(self, values: str, name: str) -> str:
        product = self.product(values, self.weights[f"{name}.weight"])
        bias = self.weights.get(f"{name}.bias")
        return product if bias is None else self("Add", product, bias)

    def feed_forward(self, hidden: str, layer: str) -> str:
        inner = self.linear(self.norm(hidden, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return self("Add", hidden, self.linear(self("Gelu", inner), f"{layer}.fc2"))

    def by_head(self, values: str, order: list[int]) -> str:
        """[positions, width] to positions, heads and their width, in this order."""
        return self("Transpose", self("Reshape", values, np.array([0, self.heads, -1])), perm=order)


class _Encoder(_Transformer):
    def product(self, values: str, matrix: np.ndarray) -> str:
        """In 8 bits, with a scale for each column of weights and one for all the values."""
        scales = np.abs(matrix).max(1) / LARGEST_CODE + 1e-12
        codes = np.round(matrix.T / scales).astype(np.int8)
        multiply = partial(self, "DynamicQuantizeMatMul", domain=RUNTIME_OPERATORS)
        if matrix.shape[1] <= len(matrix):
            return multiply(values, codes, scales)
        # A few frames have huge inner values, which would leave the others no bits.
        peaks = self("Max", self("ReduceMax", values, np.array([-1])), np.array(0.1, "f4"))
        return self(
            "Mul", multiply(self("Mul", values, self("Reciprocal", peaks)), codes, scales), peaks
        )


class _Decoder(_Transformer):
    def product(self, values: str, matrix: np.ndarray) -> str:
        """It waits for memory, so each weight is a byte, with a scale for each block of them."""
        blocks = matrix.reshape(len(matrix), -1, BLOCK)
        scales = np.abs(blocks).max(2) / 127 + 1e-12
        codes = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
        sizes = {"K": matrix.shape[1], "N": len(matrix), "bits": 8, "block_size": BLOCK}
        return self(
            "MatMulNBits",
            values,
            codes,
            scales,
            **sizes,
            accuracy_level=4,
            domain=RUNTIME_OPERATORS,
        )


def encoder_graph(weights: Arrays, settings: dict[str, Any]) -> bytes:
    """From `mel`, [1, bins, 100 a second], to each layer's normalised frames under its number."""
    graph, width = _Encoder(weights, settings["encoder_attention_heads"]), settings["d_model"]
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
        normal = graph("LayerNormalization", hidden, np.ones(width, "f4"))
        graph.output(str(number + 1), normal, TensorProto.FLOAT16)
    return graph.serialised()


def memory_graph(weights: Arrays, settings: dict[str, Any], final_norm: Arrays) -> bytes:
    """From the encoder's last `frames` to the keys and values that the decoder attends to."""
    graph = _Decoder(weights, settings["decoder_attention_heads"])
    frames = graph.input("frames", ["frames", settings["d_model"]])
    states = graph("Add", graph("Mul", frames, final_norm["weight"]), final_norm["bias"])
    for number in range(settings["decoder_layers"]):
        for part, order in (("k", [1, 2, 0]), ("v", [1, 0, 2])):
            projected = graph.linear(states, f"layers.{number}.encoder_attn.{part}_proj")
            graph.output(f"heard_{part}{number}", graph.by_head(projected, order))
    return graph.serialised()


def decoder_graph(weights: Arrays, settings: dict[str, Any]) -> bytes:
    """One step: from a `token` and its `position` to `logits`, and the keys and values so far."""
    graph = _Decoder(weights, heads := settings["decoder_attention_heads"])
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
