"""Stand-ins for open answers: one speaker's sentences joined, with planted hesitations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.core.frames import SAMPLE_RATE
from sse_py.train.hesitations import (
    GAP_SECONDS,
    PAUSE_SECONDS,
    AlignedSpeech,
    cut_out,
    filled_pause,
    restart,
    silence,
)
from sse_py.train.perturb import add_noise, change_voice, coloured_noise

SECONDS = (8, 25)
"""Of the sentences that an answer is joined from. Those that are longer stand alone."""
BREATH_SECONDS, SNR = (0.15, 0.6), 50
HABIT_SHARE, RATES, SLOW_TEMPOS = 0.4, (0.04, 0.3), (0.6, 0.9)


@dataclass(frozen=True)
class Habits:
    """The first three are the chance of one before a word."""

    pauses: float = 0.0
    fillers: float = 0.0
    restarts: float = 0.0
    tempo: float = 1.0

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Habits":
        *has, is_slow = rng.random(4) < HABIT_SHARE
        pauses, fillers, restarts = np.array(has) * rng.uniform(*RATES, 3)
        return cls(pauses, fillers, restarts / 2, rng.uniform(*SLOW_TEMPOS) if is_slow else 1.0)


def long_answer(
    sentences: Sequence[AlignedSpeech], habits: Habits, rng: np.random.Generator
) -> tuple[np.ndarray, list[float]]:
    """The samples, and the seconds of hesitation that were planted in each sentence."""
    parts, seconds = [], []
    for speech in sentences:
        words = np.unique(speech.alignment.words).tolist()
        inserts = {word: _hesitation(speech, word, habits, rng) for word in words[1:]}
        inserts = {word: sound for word, sound in inserts.items() if len(sound)}
        parts += [cut_out(speech, words, inserts), silence(BREATH_SECONDS, rng)]
        seconds.append(sum(map(len, inserts.values())) / SAMPLE_RATE)
    samples = np.concatenate(parts)
    if habits.tempo != 1:
        samples = change_voice(samples, 1, habits.tempo)
    return add_noise(samples, coloured_noise(len(samples), rng), SNR), seconds


def _hesitation(
    speech: AlignedSpeech, word: int, habits: Habits, rng: np.random.Generator
) -> np.ndarray:
    parts = [np.zeros(0, np.float32)]
    if rng.random() < habits.pauses:
        parts.append(silence(PAUSE_SECONDS, rng))
    if rng.random() < habits.fillers:
        parts.append(filled_pause(speech, rng))
    if rng.random() < habits.restarts:
        parts += [restart(speech, word, int(rng.integers(1, 3))), silence(GAP_SECONDS, rng)]
    return np.concatenate(parts)
