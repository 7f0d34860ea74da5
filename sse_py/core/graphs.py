"""ONNX graphs, written from weights in torch's layout."""

import itertools
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from sse_py.core.frames import Arrays

RUNTIME_OPERATORS = "com.microsoft"


class Graph:
    def __init__(self, weights: Arrays) -> None:
        self.weights = weights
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

    def output(self, name: str, value: str, kind: int = TensorProto.FLOAT) -> None:
        """NumPy is slow to convert halves, so a graph does that itself."""
        self._nodes.append(helper.make_node("Cast", [value], [name], to=kind))
        self._outputs.append(helper.make_tensor_value_info(name, kind, None))

    def norm(self, values: str, name: str) -> str:
        parts = (self.weights[f"{name}.{part}"] for part in ("weight", "bias"))
        return self("LayerNormalization", values, *parts)

    def serialised(self) -> bytes:
        graph = helper.make_graph(self._nodes, "sse", self._inputs, self._outputs, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_OPERATORS, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
        )
