"""Which syllable is stressed. It learns from the dictionary, and from any raters' marks."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sse_py.core.frames import Frames
from sse_py.core.rubric import WORD_SCALE
from sse_py.features.syllable_features import MEASURES, long_words
from sse_py.model.perceptron import Perceptron
from sse_py.train.listener.takes import Take
from sse_py.train.perceptron import TrainablePerceptron, fit_perceptron

MAX_SYLLABLES = 4
MISPLACED_WEIGHT = 3.0
"""Of a word whose stress the raters marked. They are rare, and the only real errors."""
EXCLUDED = -50.0


@dataclass(frozen=True)
class StressCases:
    """Words padded to `MAX_SYLLABLES`. `places` is 1 where the stress may be, and -1 in padding."""

    numbers: np.ndarray
    places: np.ndarray
    weights: np.ndarray


def stress_cases(take: Take, frames: Frames) -> Iterator[StressCases]:
    attempts = take.attempts
    for word in long_words(attempts, frames):
        attempt, right = attempts[word.attempt], word.may_be_stressed
        mark = take.ratings[attempt.index].stress if take.ratings else None
        is_misplaced = mark is not None and mark < WORD_SCALE.high
        is_known = attempt.counts and (mark is not None or take.well_said[attempt.index])
        if is_known and 0 < right.sum() < len(right) <= MAX_SYLLABLES:
            missing = MAX_SYLLABLES - len(right)
            yield StressCases(
                np.pad(word.numbers, [(0, missing), (0, 0)])[None],
                np.pad((right != is_misplaced).astype(int), (0, missing), constant_values=-1)[None],
                np.array([MISPLACED_WEIGHT if is_misplaced else 1], np.float32),
            )


def fit_stress(cases: StressCases, seed: int) -> Perceptron:
    places, weights = torch.from_numpy(cases.places), torch.from_numpy(cases.weights)

    def loss_of(log_odds: Tensor, rows: Tensor) -> Tensor:
        shares = log_odds.masked_fill(places[rows] < 0, EXCLUDED).log_softmax(1)
        return -(shares.masked_fill(places[rows] < 1, EXCLUDED).logsumexp(1) * weights[rows]).mean()

    torch.manual_seed(seed)
    start = Perceptron.linear([0.0] * (cases.numbers.shape[2] - MEASURES))
    model = TrainablePerceptron(start, cases.numbers[..., -MEASURES:][cases.places >= 0], 32)
    return fit_perceptron(model, [cases.numbers], loss_of, "stress", 6, seed)
