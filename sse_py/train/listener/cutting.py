"""Words cut out of sentences, so that the ear also learns them alone and after silence."""

from collections.abc import Sequence

import numpy as np

from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES, SAMPLE_RATE
from sse_py.features.attempts import Attempt
from sse_py.train.perturb import add_noise, change_voice, coloured_noise, random_channel

WORDS_A_LIST = 3
MIN_WORD_FRAMES = FRAME_RATE // 5
MIN_PAUSE_FRAMES, MARGIN_FRAMES = 3, 5
PAUSE_PREFERENCE = 4
"""For each side. A cut in a pause is clean, and one between sounds is only nearly so."""
FADE_SAMPLES = 80
CHANNEL_SHARE = 0.3


def cut_word_list(
    samples: np.ndarray,
    attempts: Sequence[Attempt],
    usable: Sequence[bool],
    is_native: bool,
    rng: np.random.Generator,
) -> tuple[np.ndarray, list[Attempt]] | None:
    """Some usable words in a random order. `samples` start at the attempts' frame 0."""
    starts, ends = np.array([(attempt.start, attempt.end) for attempt in attempts]).T
    gaps = np.r_[2 * MARGIN_FRAMES, starts[1:] - ends[:-1], 2 * MARGIN_FRAMES]
    sides = np.where(gaps >= MIN_PAUSE_FRAMES, PAUSE_PREFERENCE, 1)
    weights = np.array(usable) * (ends - starts >= MIN_WORD_FRAMES) * sides[:-1] * sides[1:]
    if not (count := min(int(np.count_nonzero(weights)), WORDS_A_LIST)):
        return None
    chosen = rng.choice(len(attempts), count, replace=False, p=weights / weights.sum())
    margins, parts = np.minimum(gaps // 2, MARGIN_FRAMES), []
    for n in rng.permutation(chosen).tolist():
        first, last = max(starts[n] - margins[n], 0), ends[n] + margins[n + 1]
        word = samples[first * FRAME_SAMPLES : last * FRAME_SAMPLES]
        ramp = np.arange(len(word)) / FADE_SAMPLES
        faded = word * np.minimum(np.minimum(ramp, ramp[::-1]), 1)
        parts.append((np.pad(faded, rng.integers(SAMPLE_RATE // 10, SAMPLE_RATE // 4, 2)), n))
    # A word alone is said more slowly than natives read.
    shift, tempo = rng.uniform([0.95, 0.6], [1.3, 1]) if is_native else rng.uniform(0.9, [1.1, 1])
    joined = np.concatenate([part for part, _ in parts]).astype(np.float32)
    spoken = change_voice(joined, shift, tempo)
    heard = add_noise(spoken, coloured_noise(len(spoken), rng), rng.uniform(20, 50))
    if rng.random() < CHANNEL_SHARE:
        heard = random_channel(heard, rng)
    return heard, [attempts[n] for _, n in parts]
