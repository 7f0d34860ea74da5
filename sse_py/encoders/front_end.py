"""A waveform to its frames, by the same steps in training and in scoring."""

from collections.abc import Sequence

import numpy as np

from sse_py.audio.level import normalise
from sse_py.audio.prosody import track_prosody
from sse_py.core.frames import Arrays, Frames
from sse_py.encoders.base import Encoder


def signal_arrays(wave: np.ndarray, offset: int) -> Arrays:
    return {"prosody": track_prosody(wave), "offset": np.array([offset])}


def compute_frames(samples: np.ndarray, encoders: Sequence[Encoder]) -> Frames:
    wave, offset = normalise(samples)
    layers = [encoder.encode([wave])[0] for encoder in encoders]
    return Frames.gather([e.config for e in encoders], layers, signal_arrays(wave, offset))
