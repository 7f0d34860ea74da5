"""A small network over numbers and categories, in NumPy. train/perceptron.py is its twin."""

from dataclasses import dataclass

import numpy as np

from sse_py.core.frames import Arrays
from sse_py.core.layers import linear, relu


@dataclass(frozen=True)
class Perceptron:
    """A linear function of the first numbers, plus what any hidden layers make of the last."""

    weights: Arrays

    @classmethod
    def linear(cls, slopes: list[float], bias: float = 0.0) -> "Perceptron":
        weight, offset = np.array([slopes], np.float32), np.array([bias], np.float32)
        return cls({"direct.weight": weight, "direct.bias": offset})

    def __call__(self, numbers: np.ndarray, categories: np.ndarray | None = None) -> np.ndarray:
        """One value for each row of the last axis."""
        weights = self.weights
        values = linear(numbers[..., : weights["direct.weight"].shape[1]], weights, "direct")
        if "input.weight" in weights:
            standard = (numbers[..., -len(weights["mean"]) :] - weights["mean"]) * weights["scale"]
            hidden = linear(standard, weights, "input")
            if categories is not None:
                hidden += weights["embedding.weight"][categories].sum(-2)
            values += linear(relu(linear(relu(hidden), weights, "hidden")), weights, "output")
        return values[..., 0]
