"""The trained acoustic model, in NumPy: a TDNN with an LF-MMI head and a cross-entropy head."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from sse_py.core.config import TdnnConfig
from sse_py.core.files import read_json, write_json
from sse_py.core.frames import Arrays, save_arrays
from sse_py.core.layers import convolve, layer_norm, log_softmax, relu


@dataclass(frozen=True)
class Acoustics:
    """Log probabilities, [frames, phones]. Searches use `chain`, and GOP uses `posteriors`."""

    chain: np.ndarray
    posteriors: np.ndarray

    def at(self, frames: slice) -> "Acoustics":
        return Acoustics(self.chain[frames], self.posteriors[frames])


@dataclass(frozen=True)
class Tdnn:
    config: TdnnConfig
    weights: Arrays

    def listen(self, frames: np.ndarray) -> Acoustics:
        weights = self.weights
        hidden = convolve((frames - weights["mean"]) * weights["scale"], weights, "input")
        for number, dilation in enumerate(self.config.dilations):
            hidden += relu(convolve(hidden, weights, f"layers.{number}", dilation))
            hidden = layer_norm(hidden, weights, f"norms.{number}")
        heads = np.split(convolve(hidden, weights, "heads"), 2, axis=1)
        return Acoustics(*(log_softmax(head).astype(np.float16) for head in heads))

    def save(self, folder: Path, name: str = "tdnn") -> None:
        write_json(folder / f"{name}.json", self.config.model_dump())
        save_arrays(self.weights, folder / f"{name}.safetensors")

    @classmethod
    def load(cls, folder: Path, name: str = "tdnn") -> "Tdnn":
        config = TdnnConfig(**read_json(folder / f"{name}.json"))
        return cls(config, load_file(folder / f"{name}.safetensors"))
