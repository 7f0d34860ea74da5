"""Sentence scores for speech without a prompt.

A transcript fits whatever was said, so against it the scorer sees few wrong phones and is too kind
to weak speakers. This ridge regression uses only features that ignore the expected phones.
"""

from dataclasses import dataclass, replace

import numpy as np

from sse_py.features.phone_features import COLUMNS, PhoneFeatures
from sse_py.model.ensemble import Prediction

SOUND_COLUMNS = ("clarity", "duration", "pause_before", "pitch_delta", "voicing", "loudness")


@dataclass(frozen=True)
class UnscriptedHead:
    weights: np.ndarray
    bias: np.ndarray

    def revise(self, prediction: Prediction, features: PhoneFeatures) -> Prediction:
        values = (self.weights @ sound_of(features) + self.bias).clip(-1, 1)
        return replace(prediction, sentence=np.broadcast_to(values, prediction.sentence.shape))


def sound_of(features: PhoneFeatures) -> np.ndarray:
    summaries = features.classical[:, [COLUMNS.index(name) for name in SOUND_COLUMNS]]
    return np.r_[summaries.mean(0), features.states.astype(np.float32).mean(0)].astype(float)
