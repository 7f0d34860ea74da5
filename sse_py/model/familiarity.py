"""How far a recording's sound lies from the training speech, whatever was said in it."""

import math
from dataclasses import dataclass

import numpy as np

from sse_py.core.frames import FRAME_RATE, Frames

QUIETEST = -2.0
"""A log level: 17 dB under the loud speech. So the amount of silence changes nothing."""
MAX_PRINT_FRAMES = 4 * FRAME_RATE
"""The mean of a whole passage is steadier than a sentence's, and so would seem more familiar."""
USUAL_NOVELTY = 1.0
"""Up to this, an interval is not widened."""


def sound_prints(frames: Frames) -> np.ndarray:
    """For each sentence's worth of loud frames: their number, then their mean."""
    loudness = frames.prosody[:, 1]
    loud = frames.tdnn_input[loudness >= min(QUIETEST, loudness.max())]
    parts = np.array_split(loud, math.ceil(len(loud) / MAX_PRINT_FRAMES))
    return np.array([np.r_[len(part), part.mean(0, np.float32)] for part in parts], np.float32)


@dataclass(frozen=True)
class Familiarity:
    """Training prints vary along a few axes, by voice and words. What they leave over is new."""

    mean: np.ndarray
    scale: np.ndarray
    axes: np.ndarray
    usual: np.ndarray
    """A linear fit of held-out speakers' leftovers to `shortness`, in units of their spread."""

    def novelty(self, prints: np.ndarray) -> np.ndarray:
        """In standard deviations of speech like the training speakers'. Its mean is 0."""
        columns = np.column_stack([self.leftover(prints), self.shortness(prints)])
        return np.asarray(columns @ self.usual)

    def leftover(self, prints: np.ndarray) -> np.ndarray:
        standard = (prints[:, 1:] - self.mean) * self.scale
        rest = standard - standard @ self.axes.T @ self.axes
        return np.log((rest**2).mean(1) + 1e-9)

    def shortness(self, prints: np.ndarray) -> np.ndarray:
        return prints[:, :1] ** np.array([0, -0.5])


def widening_for(novelty: np.ndarray | float, slope: float) -> np.ndarray:
    return np.asarray(1 + slope * np.maximum(novelty - USUAL_NOVELTY, 0))
