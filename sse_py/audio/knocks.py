"""A knock on the microphone, which would otherwise set the level of the speech around it."""

import numpy as np

from sse_py.audio.level import TARGET_LEVEL, decibels, frame_levels, speech_level
from sse_py.audio.silero import CHUNK, speech_probabilities
from sse_py.audio.voice_activity import LIKELY, find_speech
from sse_py.core.frames import FRAME_SAMPLES

KNOCK_FRAMES = 30
KNOCK_RATIO = decibels(15)


def lasting_level(levels: np.ndarray) -> float:
    """That of the loud frames, without as many of the loudest as a knock may have."""
    return speech_level(np.sort(levels)[:-KNOCK_FRAMES])


def without_knock(samples: np.ndarray) -> np.ndarray:
    """A short burst far over the rest is a knock if the rest is speech, and the burst is not."""
    levels = frame_levels(samples)
    level, lasting = speech_level(levels), lasting_level(levels)
    if not 0 < lasting * KNOCK_RATIO < level:
        return samples
    is_burst = levels > lasting * KNOCK_RATIO**0.5
    chances = np.array(list(speech_probabilities(samples * np.float32(TARGET_LEVEL / level))))
    if np.median(chances[np.flatnonzero(is_burst) * FRAME_SAMPLES // CHUNK]) >= LIKELY:
        return samples
    peaks = np.max([np.roll(np.pad(levels * is_burst, 1), shift)[1:-1] for shift in (-1, 0, 1)], 0)
    gains = np.where(peaks, lasting / KNOCK_RATIO / np.maximum(peaks, lasting), 1)
    places = np.arange(len(samples)) / FRAME_SAMPLES - 0.5
    calmed = (samples * np.interp(places, np.arange(len(gains)), gains)).astype(np.float32)
    return calmed if find_speech(calmed, stop_when_sure=True).stretches else samples
