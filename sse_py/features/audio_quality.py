"""How clipped and how noisy a recording is, and how much speech it has."""

import numpy as np

from sse_py.core.frames import FRAME_RATE
from sse_py.text.phones import SILENCE

MIN_PAUSE_FRAMES = 8
QUIETEST_VOICE = -2.5
"""A log level: 22 dB under the loud speech."""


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


def speech_seconds(posteriors: np.ndarray) -> float:
    return float((posteriors.argmax(1) != SILENCE).sum()) / FRAME_RATE


def has_voice(prosody: np.ndarray) -> np.ndarray:
    hertz, loudness = prosody.T
    return np.asarray((hertz > 0) & (loudness > QUIETEST_VOICE))
