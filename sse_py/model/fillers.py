"""Where a speaker says "um" or "uh", from the sound alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.asr.phrases import runs_of
from sse_py.asr.tdnn import FRAMES_A_CALL
from sse_py.core.frames import Arrays
from sse_py.features.analysis import Hearing
from sse_py.features.phone_features import pitch_tracks
from sse_py.model.perceptron import Perceptron

WINDOWS = ((-1, 2), (-5, 6), (-12, -3), (4, 13))
"""About a frame: the network sees the mean of each."""
SMOOTHING = (-2, 3)
MIN_FRAMES = 8


@dataclass(frozen=True)
class FillerDetector:
    projection: np.ndarray
    """From the TDNN's input to its principal components."""
    network: Perceptron

    def find(self, hearing: Hearing, least_odds: float) -> np.ndarray:
        """[fillers, 2]: where each starts and ends, in the hearing's frames."""
        odds = self.network(filler_inputs(hearing, self.projection))
        runs = runs_of(_window_means(odds[:, None], [SMOOTHING])[:, 0] > 0)
        sure = [b - a >= MIN_FRAMES and odds[a:b].mean() > least_odds for a, b in runs]
        return runs[np.array(sure, bool)]

    def arrays(self) -> Arrays:
        return {"projection": self.projection, **self.network.weights}

    @classmethod
    def of(cls, arrays: Arrays) -> "FillerDetector":
        weights = dict(arrays)
        return cls(weights.pop("projection"), Perceptron(weights))


def filler_inputs(hearing: Hearing, projection: np.ndarray) -> np.ndarray:
    pitch, delta, voicing, loudness = pitch_tracks(hearing.frames.prosody)
    read, axes = hearing.frames.tdnn_input, projection.astype(np.float32)
    blocks = np.split(read, range(FRAMES_A_CALL, len(read), FRAMES_A_CALL))
    tracks = np.column_stack(
        [
            np.exp(hearing.acoustics.posteriors.astype(np.float32) / 2),
            *(pitch, np.abs(delta), voicing, loudness),
            np.concatenate([block.astype(np.float32) @ axes for block in blocks]),
        ]
    )
    return _window_means(tracks, WINDOWS)


def _window_means(tracks: np.ndarray, windows: Sequence[tuple[int, int]]) -> np.ndarray:
    reach = int(np.abs(windows).max()) + 1
    sums = np.cumsum(np.pad(tracks, [(reach, reach), (0, 0)], "edge"), 0, np.float64)

    def up_to(edge: int) -> np.ndarray:
        return sums[reach - 1 + edge :][: len(tracks)]

    means = ((up_to(end) - up_to(first)) / (end - first) for first, end in windows)
    return np.hstack([own.astype(np.float32) for own in means])
