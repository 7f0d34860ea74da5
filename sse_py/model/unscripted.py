"""Sentence scores for speech without a prompt.

A transcript fits whatever was said, so against it the scorer sees few wrong phones and is too kind
to weak speakers. Its opinion is blended with that of a ridge regression on the sound alone, with
the recogniser's confidence, and with the delivery.
"""

from dataclasses import dataclass

import numpy as np

from sse_py.asr.phrases import MIN_PAUSE_SECONDS
from sse_py.core.frames import FRAME_RATE, Arrays
from sse_py.features.phone_features import COLUMNS, PhoneFeatures, gap_seconds
from sse_py.model.ensemble import Prediction
from sse_py.text.phones import PHONES, is_vowel

SOUND_COLUMNS = ("clarity", "duration", "pause_before", "pitch_delta", "voicing", "loudness")
MERITS = 8
SENTENCES_FROM, SENTENCES_TO = 12, 24
"""In words. The scorer learnt from single sentences, and marks down the breaths between several."""


@dataclass(frozen=True)
class Cues:
    """What is known of an answer besides its phones."""

    confidence: float
    fillers: int


@dataclass(frozen=True)
class UnscriptedHead:
    weights: np.ndarray
    bias: np.ndarray
    blend: np.ndarray
    """[aspects, inputs]: for each aspect's row of `blend_inputs`."""

    @classmethod
    def of(cls, arrays: Arrays) -> "UnscriptedHead":
        """Format 1 had no blend: its regression stood alone."""
        alone = np.tile(np.eye(1, 3 + MERITS, 1), (len(arrays["bias"]), 1))
        return cls(**{"blend": alone, **arrays})

    def revise(self, prediction: Prediction, features: PhoneFeatures, cues: Cues) -> Prediction:
        inputs = self.blend_inputs(prediction.sentence.mean(0), features, cues)
        return prediction.with_sentence((inputs * self.blend).sum(1).clip(-1, 1))

    def blend_inputs(self, scores: np.ndarray, features: PhoneFeatures, cues: Cues) -> np.ndarray:
        """1, the regression's score, the scorer's, and the merits."""
        by_sound = (self.weights @ sound_of(features) + self.bias).clip(-1, 1)
        merits = np.tile(merits_of(features, cues), (len(scores), 1))
        return np.column_stack([np.ones(len(scores)), by_sound, scores, merits])


def sound_of(features: PhoneFeatures) -> np.ndarray:
    summaries = features.classical[:, [COLUMNS.index(name) for name in SOUND_COLUMNS]]
    return np.r_[summaries.mean(0), features.states.astype(np.float32).mean(0)].astype(float)


def merits_of(features: PhoneFeatures, cues: Cues) -> np.ndarray:
    """None of these can lower a score by rising."""
    words = len(np.unique(features.words))
    syllables = max(sum(is_vowel(PHONES[phone]) for phone in features.phones), 1)
    speech = np.exp(features.column("duration")).sum() / FRAME_RATE
    pauses, extras = (gap_seconds(features.column(f"{name}_before")) for name in ("pause", "extra"))
    return np.r_[
        np.exp(cues.confidence),
        features.column("posterior").mean(),
        np.log(syllables / speech),
        -np.log1p((pauses.sum() + extras.sum()) / speech),
        -np.sum(pauses + extras >= MIN_PAUSE_SECONDS) / words,
        -np.log1p(extras.sum() / speech),
        -np.log1p(cues.fillers / words),
        np.log(np.clip(words, SENTENCES_FROM, SENTENCES_TO)),
    ]
