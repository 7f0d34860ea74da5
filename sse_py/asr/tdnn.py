"""The trained acoustic model: a TDNN with an LF-MMI head and a cross-entropy head."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file

from sse_py.core.config import TdnnConfig
from sse_py.core.files import read_json, write_json
from sse_py.core.frames import Arrays, save_arrays

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FRAMES_A_CALL = 1500


@dataclass(frozen=True)
class Acoustics:
    """Log probabilities, [frames, phones]. Searches use `chain`, and GOP uses `posteriors`."""

    chain: np.ndarray
    posteriors: np.ndarray

    def at(self, frames: slice | np.ndarray) -> "Acoustics":
        return Acoustics(self.chain[frames], self.posteriors[frames])


@dataclass(frozen=True)
class Tdnn:
    config: TdnnConfig
    weights: Arrays

    def listen(self, frames: np.ndarray) -> Acoustics:
        """It reads as many of the first columns as it learnt from. They are the lowest layers."""
        reach, width, parts = sum(self.config.dilations), len(self.weights["mean"]), []
        for start in range(0, len(frames), FRAMES_A_CALL):
            before = min(start, reach)
            block = frames[start - before : start + FRAMES_A_CALL + reach, :width]
            (heads,) = self._session.run(None, {"frames": np.ascontiguousarray(block, np.float16)})
            parts.append(heads[before : before + FRAMES_A_CALL])
        return Acoustics(*np.concatenate(parts).swapaxes(0, 1))

    @cached_property
    def _session(self) -> "InferenceSession":
        # Here, since k2's environment loads and saves the weights without these packages.
        from onnx import TensorProto

        from sse_py.core.graphs import Graph
        from sse_py.core.runtime import open_graph

        weights = {name: array.astype(np.float32) for name, array in self.weights.items()}
        graph = Graph(weights)

        def convolve(values: str, name: str, dilation: int) -> str:
            by_channel = graph("Transpose", values, perm=[0, 2, 1])
            kernel = weights[f"{name}.weight"], weights[f"{name}.bias"]
            convolved = graph(
                "Conv", by_channel, *kernel, pads=[dilation] * 2, dilations=[dilation]
            )
            return graph("Transpose", convolved, perm=[0, 2, 1])

        def linear(values: str, name: str, scale: np.ndarray | float = 1.0) -> str:
            product = graph("MatMul", values, (weights[f"{name}.weight"][..., 0] * scale).T)
            return graph("Add", product, weights[f"{name}.bias"])

        halves = graph.input("frames", ["frames", len(weights["mean"])], TensorProto.FLOAT16)
        frames = graph("Cast", halves, to=TensorProto.FLOAT)
        hidden = linear(
            graph("Sub", frames, weights["mean"][None, None]), "input", weights["scale"]
        )
        for number, dilation in enumerate(self.config.dilations):
            found = graph("Relu", convolve(hidden, f"layers.{number}", dilation))
            hidden = graph.norm(graph("Add", hidden, found), f"norms.{number}")
        heads = np.array([-1, 2, len(weights["heads.bias"]) // 2])
        logs = graph("LogSoftmax", graph("Reshape", linear(hidden, "heads"), heads))
        graph.output("heads", logs, TensorProto.FLOAT16)
        return open_graph(graph.serialised())

    def save(self, folder: Path, name: str = "tdnn") -> None:
        write_json(folder / f"{name}.json", self.config.model_dump())
        save_arrays(self.weights, folder / f"{name}.safetensors")

    @classmethod
    def load(cls, folder: Path, name: str = "tdnn") -> "Tdnn":
        config = TdnnConfig(**read_json(folder / f"{name}.json"))
        return cls(config, load_file(folder / f"{name}.safetensors"))
