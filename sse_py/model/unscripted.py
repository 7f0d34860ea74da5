"""Sentence scores for speech without a prompt.

A transcript fits whatever was said, so against it the scorer sees few wrong phones and is too kind
to weak speakers. Its opinion is blended with that of a ridge regression on the sound alone.
"""

from dataclasses import dataclass, replace

import numpy as np

from sse_py.features.phone_features import COLUMNS, PhoneFeatures
from sse_py.model.ensemble import Prediction

SOUND_COLUMNS = ("clarity", "duration", "pause_before", "pitch_delta", "voicing", "loudness")
SENTENCES_FROM, SENTENCES_TO = 12, 24
"""In words. The scorer learnt from single sentences, and marks down the breaths between several."""


@dataclass(frozen=True)
class UnscriptedHead:
    weights: np.ndarray
    bias: np.ndarray
    blend: np.ndarray
    """[aspects, 5]: for 1, the regression, the scorer, Whisper's confidence and the length."""

    def revise(self, said: Prediction, features: PhoneFeatures, confidence: float) -> Prediction:
        by_sound = (self.weights @ sound_of(features) + self.bias).clip(-1, 1)
        length = np.log(np.clip(len(np.unique(features.words)), SENTENCES_FROM, SENTENCES_TO))
        inputs = np.broadcast_arrays(1, by_sound, said.sentence.mean(0), np.exp(confidence), length)
        values = (np.column_stack(inputs) * self.blend).sum(1).clip(-1, 1)
        return replace(said, sentence=np.broadcast_to(values, said.sentence.shape))


def sound_of(features: PhoneFeatures) -> np.ndarray:
    summaries = features.classical[:, [COLUMNS.index(name) for name in SOUND_COLUMNS]]
    return np.r_[summaries.mean(0), features.states.astype(np.float32).mean(0)].astype(float)
