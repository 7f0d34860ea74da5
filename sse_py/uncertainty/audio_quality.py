"""Clipping and noise beyond anything in training."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from sse_py.text.phones import SILENCE

MIN_PAUSE_FRAMES = 8
RAREST_SHARE = 0.005


def clipped_share(samples: np.ndarray) -> float:
    """The share of samples near the peak. Resampling and codecs blur a flat top, hence "near"."""
    sizes = np.abs(samples)
    return float(np.mean(sizes >= 0.9 * np.quantile(sizes[::7], 0.9995))) if sizes.any() else 0.0


def noise_level(prosody: np.ndarray, posteriors: np.ndarray) -> float:
    """The level of the pauses, in dB against the loud speech, or -inf where there are none."""
    quiet = prosody[posteriors.argmax(1) == SILENCE, 1]
    if len(quiet) < MIN_PAUSE_FRAMES:
        return -np.inf
    return float(np.median(quiet)) * 20 / float(np.log(10))


class AudioLimits(BaseModel):
    """They are never stricter than these defaults, however clean the training audio was."""

    clipped_share: float = 0.03
    noise_level: float = -17.0

    @classmethod
    def fit(cls, clipping: Sequence[float], noise: Sequence[float]) -> "AudioLimits":
        def limit(values: Sequence[float], default: float) -> float:
            return float(np.quantile(np.maximum(values, default), 1 - RAREST_SHARE))

        strictest = cls()
        return cls(
            clipped_share=limit(clipping, strictest.clipped_share),
            noise_level=limit(noise, strictest.noise_level),
        )
