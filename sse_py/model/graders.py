"""Trained graders, in NumPy. Each maps a response's vector to a correction and a variance."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sse_py.core.frames import Arrays
from sse_py.core.layers import linear, relu

DROPOUT, DROPOUT_SAMPLES = 0.2, 50
MAX_LOG_VARIANCE = 5

Activation = Callable[[np.ndarray], np.ndarray]
Predictor = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From [responses, width] to each one's mean and variance."""


def gaussian_process(state: Arrays) -> Predictor:
    """`theta` holds the logs of the kernel's height, its length and the noise."""
    known, (height, length, noise) = state["vectors"].astype(float), np.exp(state["theta"])

    def kernel(vectors: np.ndarray) -> np.ndarray:
        squares = (vectors**2).sum(1)[:, None] + (known**2).sum(1) - 2 * vectors @ known.T
        return np.asarray(height * np.exp(-squares / (2 * length**2)))

    inverse = np.linalg.inv(kernel(known) + noise * np.eye(len(known)))

    def predict(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        likeness = kernel(vectors)
        shares = likeness @ inverse
        return shares @ state["errors"], height + noise - (shares * likeness).sum(1)

    return predict


def monte_carlo_dropout(activation: Activation, state: Arrays) -> Predictor:
    # Fixed masks, so that a score repeats. These are torch's first draws from the seed 0.
    shape = (2, DROPOUT_SAMPLES, len(state["0.bias"]))
    draws = np.random.RandomState(0).randint(0, 2**32, shape, np.uint32) % 2**24 / 2**24
    masks = (draws > DROPOUT) / (1 - DROPOUT)

    def predict(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        samples = _perceptron(vectors[:, None], state, activation, masks)[..., 0]
        return samples.mean(1), samples.var(1, ddof=1) + 1e-6

    return predict


def density_network(state: Arrays) -> Predictor:
    def predict(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean, log_variance = _perceptron(vectors, state, relu, np.ones(2)).T
        return mean, np.exp(log_variance.clip(-MAX_LOG_VARIANCE, MAX_LOG_VARIANCE))

    return predict


PREDICTORS: dict[str, Callable[[Arrays], Predictor]] = {
    "gp": gaussian_process,
    "mcd_relu": partial(monte_carlo_dropout, relu),
    "mcd_tanh": partial(monte_carlo_dropout, np.tanh),
    "ddn": density_network,
}


def doubt(predictor: Predictor, vectors: np.ndarray) -> np.ndarray:
    """The expected error of the scorer's own score: the grader's spread and its disagreement."""
    correction, variance = predictor(vectors)
    return np.sqrt(variance + correction**2)


def _perceptron(
    vectors: np.ndarray, state: Arrays, activation: Activation, masks: np.ndarray
) -> np.ndarray:
    for depth, mask in enumerate(masks):
        vectors = activation(linear(vectors, state, str(depth))) * mask
    return linear(vectors, state, "2")
