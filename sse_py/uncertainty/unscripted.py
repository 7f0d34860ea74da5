"""Sentence scores for speech without a prompt.

A transcript fits whatever was said, so against it the scorer sees few wrong phones and is too kind
to weak speakers. This ridge regression uses only features that ignore the expected phones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sse_py.features.phone_features import COLUMNS, PhoneFeatures
from sse_py.scoring.ensemble import Prediction
from sse_py.scoring.examples import Example

SOUND_COLUMNS = ("clarity", "duration", "pause_before", "pitch_delta", "voicing", "loudness")
SUMMARY_WEIGHT = 6.0
"""So that the penalty, which the many encoder states need, spares the few summaries."""
PENALTY = 4000.0


@dataclass(frozen=True)
class UnscriptedHead:
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> "UnscriptedHead":
        from sklearn.linear_model import Ridge

        rows = np.stack([_describe(example.features) for example in examples])
        scale = 1 / (rows.std(0) + 1e-4)
        scale[: len(SOUND_COLUMNS)] *= SUMMARY_WEIGHT
        models = [
            Ridge(PENALTY).fit(rows[~np.isnan(ratings)] * scale, ratings[~np.isnan(ratings)])
            for ratings in np.stack([example.sentence for example in examples]).T
        ]
        weights = np.stack([model.coef_ * scale for model in models])
        return cls(weights, np.array([model.intercept_ for model in models]))

    def revise(self, prediction: Prediction, features: PhoneFeatures) -> Prediction:
        values = (self.weights @ _describe(features) + self.bias).clip(-1, 1)
        return replace(prediction, sentence=np.broadcast_to(values, prediction.sentence.shape))


def _describe(features: PhoneFeatures) -> np.ndarray:
    said = features.column("omitted") == 0
    summaries = features.classical[said][:, [COLUMNS.index(name) for name in SOUND_COLUMNS]]
    return np.r_[summaries.mean(0), features.states[said].astype(np.float32).mean(0)].astype(float)
