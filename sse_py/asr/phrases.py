"""The stretches of speech between pauses. Other talk and other voices come in whole phrases."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from sse_py.text.phones import SILENCE

MIN_PAUSE_FRAMES = 8
"""The closure of a stop is shorter."""
MIN_PAUSE_SECONDS = 0.3
"""For a listener to notice one."""
MIN_SOUND_FRAMES = 2


def phrases_in(posteriors: np.ndarray) -> np.ndarray:
    """[phrases, 2]: where each starts and ends, in frames."""
    return runs_of(posteriors.argmax(1) != SILENCE, MIN_PAUSE_FRAMES)


def runs_of(truths: np.ndarray, least_gap: int = 1) -> np.ndarray:
    """[runs, 2]: where each run of true frames starts and ends. Shorter gaps are bridged."""
    frames = np.flatnonzero(truths)
    breaks = np.diff(frames, prepend=-np.inf, append=np.inf) > least_gap
    return np.column_stack([frames[breaks[:-1]], frames[breaks[1:]] + 1])


def sounds_in(posteriors: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """The phones that are heard with no prompt, each with its start and its end."""
    end = 0
    for phone, run in itertools.groupby(posteriors.argmax(1).tolist()):
        start, end = end, end + len(list(run))
        if phone != SILENCE and end - start >= MIN_SOUND_FRAMES:
            yield phone, start, end


def within(spans: np.ndarray | Sequence[tuple[int, int]], frames: int) -> np.ndarray:
    """For each frame, whether it lies in one of these spans."""
    inside = np.zeros(frames, bool)
    for start, end in spans:
        inside[start:end] = True
    return inside
