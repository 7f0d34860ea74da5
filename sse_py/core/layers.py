"""Network layers in NumPy. Weights have torch's layout, and may have a leading axis of members."""

from collections.abc import Mapping

import numpy as np

Weights = Mapping[str, np.ndarray]


def linear(values: np.ndarray, weights: Weights, name: str) -> np.ndarray:
    return product(values, weights[f"{name}.weight"]) + _row(weights[f"{name}.bias"])


def product(values: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """NumPy would multiply each matrix of a stack apart, which is slow where they are small."""
    if weight.ndim > 2:
        return values @ weight.swapaxes(-1, -2)
    rows = values.reshape(-1, values.shape[-1]) @ weight.T
    return rows.reshape(*values.shape[:-1], len(weight))


def convolve(values: np.ndarray, weights: Weights, name: str, stride: int = 1) -> np.ndarray:
    """Over the axis before the last, with zeros beyond its ends."""
    kernel = weights[f"{name}.weight"]
    length, taps = values.shape[-2], kernel.shape[-1]
    margin = taps // 2
    padded = np.pad(values, [*[(0, 0)] * (values.ndim - 2), (margin, margin), (0, 0)])
    shifted = [padded[..., tap:, :][..., :length:stride, :] for tap in range(taps)]
    windows = np.stack(shifted, axis=-1).reshape(*shifted[0].shape[:-1], -1)
    return product(windows, kernel.reshape(*kernel.shape[:-2], -1)) + _row(weights[f"{name}.bias"])


def layer_norm(values: np.ndarray, weights: Weights, name: str) -> np.ndarray:
    centred = values - values.mean(-1, keepdims=True)
    normal = centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-5)
    return normal * _row(weights[f"{name}.weight"]) + _row(weights[f"{name}.bias"])


def log_softmax(values: np.ndarray) -> np.ndarray:
    shifted = values - values.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0)


def sigmoid(values: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(values / 2)) / 2


def gelu(values: np.ndarray) -> np.ndarray:
    """NumPy has no erf, so this takes Abramowitz and Stegun's 7.1.26, which is good to 2e-7."""
    size = np.abs(values) * 0.5**0.5
    t = 1 / (1 + 0.3275911 * size)
    series = (((1.061405429 * t - 1.453152027) * t + 1.421413741) * t - 0.284496736) * t
    tail = (series + 0.254829592) * t * np.exp(-size * size)
    return relu(values) - np.abs(values) * tail / 2


def _row(vector: np.ndarray) -> np.ndarray:
    return vector[..., None, :]
