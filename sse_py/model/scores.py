"""A prediction, on the raters' scales and for the whole prompt."""

from dataclasses import dataclass, field

import numpy as np

from sse_py.core.rubric import PHONE_SCALE, WORD_SCALE, Rubric
from sse_py.features.phone_features import PhoneFeatures
from sse_py.model.ensemble import Prediction


@dataclass(frozen=True)
class Scores:
    """The finer scores are keyed by the index of each word that the scorer saw."""

    sentence: dict[str, float]
    words: dict[int, float] = field(default_factory=dict)
    phones: dict[int, list[float]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, prediction: Prediction, features: PhoneFeatures, credit: float, rubric: Rubric
    ) -> "Scores":
        seen, firsts = np.unique(features.words, return_index=True)
        values = discount(prediction.sentence.mean(0), credit)
        words = WORD_SCALE.from_unit(prediction.words.mean(0)).tolist()
        phones = np.split(PHONE_SCALE.from_unit(prediction.phones.mean(0)), firsts[1:])
        return cls(
            dict(zip(rubric.aspects, rubric.scale.from_unit(values).tolist(), strict=True)),
            dict(zip(seen.tolist(), words, strict=True)),
            {int(word): values.tolist() for word, values in zip(seen, phones, strict=True)},
        )


def discount(values: np.ndarray, credit: float | np.ndarray) -> np.ndarray:
    """Give the part of the prompt that was not said the bottom score.

    This is a rule and not learnt, since rated corpora hold few unfinished readings.
    """
    return (values + 1) * credit - 1
