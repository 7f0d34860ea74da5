"""Whether there is any speech in a recording, by Silero's detector."""

import threading
from functools import cache
from typing import Any

import numpy as np
import torch

from sse_py.audio.level import frame_levels, speech_level
from sse_py.core.frames import SAMPLE_RATE

MIN_SPEECH_SECONDS = 0.1
DIGITAL_SILENCE = 2e-5
LIKELY, CERTAIN = 0.5, 0.95
"""A room full of voices is likely speech throughout, but only a near voice is ever certain."""

_LOCK = threading.Lock()


def is_blank(samples: np.ndarray) -> bool:
    """Too short or too faint to hold a sound, which takes no model to see."""
    too_short = len(samples) < MIN_SPEECH_SECONDS * SAMPLE_RATE
    return too_short or speech_level(frame_levels(samples)) < DIGITAL_SILENCE


def speech_stretches(wave: np.ndarray) -> list[tuple[int, int]]:
    """The first and last sample of each stretch of speech, in a wave at the standard level."""
    return _stretches(wave, LIKELY) if _stretches(wave, CERTAIN) else []


def _stretches(wave: np.ndarray, threshold: float) -> list[tuple[int, int]]:
    with _LOCK:
        silero, model = _detector()
        found = silero.get_speech_timestamps_sequence(
            wave, model, threshold, min_speech_duration_ms=int(1000 * MIN_SPEECH_SECONDS)
        )
    return [(stretch["start"], stretch["end"]) for stretch in found]


@cache
def _detector() -> tuple[Any, Any]:
    # Importing silero_vad sets torch to one thread for the whole process.
    threads = torch.get_num_threads()
    import silero_vad

    torch.set_num_threads(threads)
    return silero_vad, silero_vad.load_silero_vad(sequence=True)
