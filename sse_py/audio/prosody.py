"""Pitch from Praat, and loudness, at the encoders' frame rate."""

import numpy as np
import parselmouth

from sse_py.audio.level import TARGET_LEVEL, frame_levels
from sse_py.core.frames import FRAME_RATE, SAMPLE_RATE

PITCH_FLOOR, PITCH_CEILING = 70.0, 600.0
MIN_SAMPLES = SAMPLE_RATE // 10


def track_prosody(samples: np.ndarray) -> np.ndarray:
    """[frames, 2]: pitch in Hz (0 where unvoiced), and the log level against the speech's."""
    levels = frame_levels(samples)
    hertz = np.zeros(len(levels))
    if len(samples) >= MIN_SAMPLES:
        pitch = parselmouth.Sound(samples.astype(np.float64), SAMPLE_RATE).to_pitch_ac(
            time_step=1 / FRAME_RATE, pitch_floor=PITCH_FLOOR, pitch_ceiling=PITCH_CEILING
        )
        first = int(pitch.x1 * FRAME_RATE)
        hertz[first : first + pitch.nx] = pitch.selected_array["frequency"]
    return np.stack([hertz, np.log(levels / TARGET_LEVEL + 0.01)], axis=1).astype(np.float32)
