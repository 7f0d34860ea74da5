"""Native speech that shows the scorer the top of the scale, which few learners reach.

Each passage has a flawed twin, or the scorer would give the top to anyone with the accent.
"""

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.phrases import MIN_PAUSE_FRAMES
from sse_py.train.hesitations import (
    PAUSE_SECONDS,
    AlignedSpeech,
    cut_out,
    filled_pause,
    silence,
)
from sse_py.train.perturb import toward_learner

MIN_WORDS, MAX_WORDS = 4, 14
"""As long as a learner's sentence, or the scorer would know a native by the length."""
SHIFTS, TEMPOS, SNRS, CHANNEL_SHARE = (0.9, 1.35), (0.85, 1.05), (25, 50), 0.4
"""Milder than for the TDNN, since the reading must still earn full marks."""
SLOW_TEMPOS, SLOW_SHARE = (0.45, 0.7), 0.2
MAX_FLAWS, FILLED_SHARE = 3, 0.35


def first_passage(alignment: Alignment) -> range | None:
    """The first run of whole phrases that is of a fit length, and has no word missing.

    It takes as many as fit, so that the top of the scale has a good reader's pauses too.
    """
    cuts = np.flatnonzero(
        (alignment.starts[1:] - alignment.ends[:-1] >= MIN_PAUSE_FRAMES)
        & (np.diff(alignment.words) > 0)
    )
    edges = [0, *(cuts + 1), len(alignment.spans)]
    for index, first in enumerate(edges):
        for end in reversed(edges[index + 1 : index + 1 + MAX_WORDS]):
            said = np.unique(alignment.words[first:end])
            if MIN_WORDS <= len(said) <= MAX_WORDS and np.ptp(said) + 1 == len(said):
                return range(said[0], said[-1] + 1)
    return None


def sound_reading(speech: AlignedSpeech, words: range, rng: np.random.Generator) -> np.ndarray:
    return _in_another_voice(cut_out(speech, words, {}), TEMPOS, rng)


def flawed_reading(
    speech: AlignedSpeech, words: range, rng: np.random.Generator
) -> tuple[np.ndarray, int]:
    """With hesitations, errors or both. The errors are a count, to be planted in its prompt."""
    hesitations, errors = rng.integers(1, MAX_FLAWS + 1, 2) * rng.choice([(0, 1), (1, 0), (1, 1)])
    inserts = {
        word: filled_pause(speech, rng)
        if rng.random() < FILLED_SHARE
        else silence(PAUSE_SECONDS, rng)
        for word in rng.permutation(words[1:])[:hesitations]
    }
    tempos = SLOW_TEMPOS if rng.random() < SLOW_SHARE else TEMPOS
    return _in_another_voice(cut_out(speech, words, inserts), tempos, rng), int(errors)


def _in_another_voice(
    samples: np.ndarray, tempos: tuple[float, float], rng: np.random.Generator
) -> np.ndarray:
    """Often a child's, and in another room, so that only the accent marks it as a native's."""
    return toward_learner(samples, rng, SHIFTS, tempos, SNRS, CHANNEL_SHARE)
