"""Which syllables of each word were heard as stressed, beside those that should be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.core.frames import Frames
from sse_py.core.layers import log_softmax
from sse_py.core.rubric import WORD_SCALE
from sse_py.features.attempts import Attempt
from sse_py.features.syllable_features import long_words
from sse_py.model.perceptron import Perceptron
from sse_py.text.phones import Stresses, stresses_of

WRONG_STRESS = WORD_SCALE.high / 2


@dataclass(frozen=True)
class Stress:
    """For each vowel of an attempt."""

    expected: Stresses
    heard: list[bool] | None = None
    score: float | None = None


def hear_stress(attempts: Sequence[Attempt], frames: Frames, network: Perceptron) -> list[Stress]:
    expected = [list(stresses_of(attempt.phones)) for attempt in attempts]
    heard, right = [[digit == "1" for digit in own] for own in expected], np.ones(len(attempts))
    for word in long_words(attempts, frames):
        shares, may = np.exp(log_softmax(network(word.numbers))), word.may_be_stressed
        # With phones that have no stress digits, any syllable will do.
        may |= not may.any()
        is_right = shares[may].sum() >= shares[~may].sum()
        best = int(np.where(may == is_right, shares, 0).argmax())
        way = next((way for way in word.accepted if way[best] == "1"), word.accepted[0])
        places = slice(word.first_vowel, word.first_vowel + len(way))
        expected[word.attempt][places] = way
        # Stress that moves as speakers let it is heard as right.
        as_expected = is_right and "1" in way
        heard[word.attempt][places] = [
            digit == "1" if as_expected else n == best for n, digit in enumerate(way)
        ]
        right[word.attempt] = min(right[word.attempt], shares[may].sum())
    scores = WRONG_STRESS + (WORD_SCALE.high - WRONG_STRESS) * right
    return list(map(Stress, map(tuple, expected), heard, scores.tolist(), strict=True))
