import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.core.frames import Frames
from sse_py.features.phone_features import FeatureMaker
from sse_py.text.phones import PHONES


def random_reading(phones, seed=0):
    """Frames, log posteriors and an alignment of three phones a word, with a pause before each."""
    rng = np.random.default_rng(seed)
    words = np.arange(phones) // 3
    starts = 4 * np.arange(phones) + np.cumsum(rng.integers(0, 9, phones))[words]
    length = starts[-1] + 10
    spans = np.column_stack([words, rng.integers(1, len(PHONES), phones), starts, starts + 4])
    states = rng.normal(size=(length, 6)).astype(np.float16)
    prosody = np.column_stack([rng.uniform(100, 200, length), rng.normal(size=length)])
    posteriors = np.log(rng.dirichlet(np.ones(len(PHONES)) * 3, length))
    return Frames(states, states, prosody, 0), posteriors, Alignment.of(spans)


def random_features(phones, seed=0):
    frames, posteriors, alignment = random_reading(phones, seed)
    return FeatureMaker(frames, posteriors)(alignment)
