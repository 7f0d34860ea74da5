"""Whether there is any speech in a recording, by Silero's detector."""

from dataclasses import dataclass

import numpy as np

from sse_py.audio.level import decibels, frame_levels, normalise, speech_level
from sse_py.audio.silero import CHUNK, speech_probabilities
from sse_py.core.frames import SAMPLE_RATE

MIN_SPEECH_SECONDS = 0.1
DIGITAL_SILENCE = 2e-5
LIKELY, CERTAIN = 0.5, 0.95
"""A room full of voices is likely speech throughout, but only a near voice is ever certain."""
NEAR_CONTRAST, NEAR_SECONDS, QUIET_SHARE = decibels(30), 0.3, 0.1
"""A small child may never be certain, but stands 30 dB over the quiet, which a room does not."""

FALL, MIN_PAUSE_CHUNKS = 0.15, 4
"""Speech ends when its probability has been this far under the threshold for so many chunks."""

Stretch = tuple[int, int]


@dataclass(frozen=True)
class Speech:
    """A wave at the standard level, and the first and last sample of each stretch of speech."""

    wave: np.ndarray
    stretches: list[Stretch]


def is_blank(samples: np.ndarray) -> bool:
    """Too short or too faint to hold a sound, which takes no model to see."""
    too_short = len(samples) < MIN_SPEECH_SECONDS * SAMPLE_RATE
    return too_short or speech_level(frame_levels(samples)) < DIGITAL_SILENCE


def find_speech(samples: np.ndarray, stop_when_sure: bool = False) -> Speech:
    """With `stop_when_sure`, only the stretches up to the first certain speech are given."""
    wave, probabilities, is_sure, run = normalise(samples)[0], [], False, 0
    for probability in speech_probabilities(wave):
        probabilities.append(probability)
        is_on = probability >= CERTAIN - FALL * bool(run)
        run = run + 1 if is_on else 0
        is_sure |= run * CHUNK >= MIN_SPEECH_SECONDS * SAMPLE_RATE
        if is_sure and stop_when_sure:
            break
    stretches = _stretches(probabilities, len(wave))
    return Speech(wave, stretches if is_sure or _stands_out(stretches, wave) else [])


def _stands_out(stretches: list[Stretch], wave: np.ndarray) -> bool:
    if sum(end - start for start, end in stretches) < NEAR_SECONDS * SAMPLE_RATE:
        return False
    levels = frame_levels(wave)
    # Digital silence is an editor's, and tells nothing of the room.
    quiet = np.quantile(levels[levels > DIGITAL_SILENCE], QUIET_SHARE)
    return bool(speech_level(levels) > NEAR_CONTRAST * quiet)


def _stretches(probabilities: list[float], length: int) -> list[Stretch]:
    found: list[list[int]] = []
    for index, probability in enumerate(probabilities):
        goes_on = bool(found) and index - found[-1][1] < MIN_PAUSE_CHUNKS
        if goes_on and probability >= LIKELY - FALL:
            found[-1][1] = index + 1
        elif probability >= LIKELY:
            found.append([index, index + 1])
    spans = ((start * CHUNK, min(end * CHUNK, length)) for start, end in found)
    return [(start, end) for start, end in spans if end - start >= MIN_SPEECH_SECONDS * SAMPLE_RATE]
