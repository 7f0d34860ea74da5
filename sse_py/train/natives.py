"""Native speech that shows the scorer the top of the scale, which few learners reach."""

from itertools import pairwise

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.phrases import MIN_PAUSE_FRAMES
from sse_py.core.frames import FRAME_SAMPLES
from sse_py.train.perturb import toward_learner

MIN_WORDS, MAX_WORDS = 4, 12
"""As long as a learner's sentence, or the scorer would know a native by the length."""
MARGIN_FRAMES = 3
SHIFTS, TEMPOS, SNRS, CHANNEL_SHARE = (0.9, 1.35), (0.85, 1.05), (25, 50), 0.4
"""Milder than for the TDNN, since the reading must still earn full marks."""


def first_phrase(alignment: Alignment) -> range | None:
    """The first run of words between pauses that is of a fit length, and has no word missing."""
    cuts = np.flatnonzero(
        (alignment.starts[1:] - alignment.ends[:-1] >= MIN_PAUSE_FRAMES)
        & (np.diff(alignment.words) > 0)
    )
    for first, end in pairwise([0, *(cuts + 1), len(alignment.spans)]):
        said = np.unique(alignment.words[first:end])
        if MIN_WORDS <= len(said) <= MAX_WORDS and np.ptp(said) + 1 == len(said):
            return range(said[0], said[-1] + 1)
    return None


def cut_out(samples: np.ndarray, alignment: Alignment, words: range, offset: int) -> np.ndarray:
    own = np.isin(alignment.words, words)
    start = max(offset + alignment.starts[own][0] - MARGIN_FRAMES, 0)
    end = offset + alignment.ends[own][-1] + MARGIN_FRAMES
    return samples[start * FRAME_SAMPLES : end * FRAME_SAMPLES]


def in_another_voice(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Often a child's, and in another room, so that only the accent marks it as a native's."""
    return toward_learner(samples, rng, SHIFTS, TEMPOS, SNRS, CHANNEL_SHARE)
