"""From audio to a reading of a prompt. Scoring, augmentation and calibration all go this way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import Words, required_phones
from sse_py.asr.search import align_reading
from sse_py.asr.tdnn import Acoustics, Tdnn
from sse_py.audio.level import normalise
from sse_py.audio.prosody import signal_arrays
from sse_py.core.config import AlignConfig
from sse_py.core.frames import Arrays, Frames
from sse_py.encoders.base import Encoder
from sse_py.features.phone_features import FeatureMaker, PhoneFeatures

FORGIVEN_PHONES = 2


@dataclass(frozen=True)
class Hearing:
    """All that is known of a recording before its prompt is. The recipe caches it."""

    frames: Frames
    acoustics: Acoustics
    layers: Sequence[Arrays] = ()
    """Each encoder's frames by layer, where they have just been computed."""


@dataclass(frozen=True)
class Reading:
    """A recording against a prompt. It has no features where no word of the prompt was found."""

    hearing: Hearing
    alignment: Alignment

    @property
    def features(self) -> PhoneFeatures | None:
        """Of what was said. `credit_for` counts the rest."""
        maker = FeatureMaker(self.hearing.frames, self.hearing.acoustics.posteriors)
        return maker(self.alignment) if len(self.alignment.spans) else None


def hear(samples: np.ndarray, encoders: Sequence[Encoder], tdnn: Tdnn) -> Hearing:
    wave, offset = normalise(samples)
    layers = [encoder.encode([wave])[0] for encoder in encoders]
    frames = Frames.gather([e.config for e in encoders], layers, signal_arrays(wave, offset))
    return Hearing(frames, tdnn.listen(frames.tdnn_input), layers)


def analyse(hearing: Hearing, words: Words, costs: AlignConfig) -> Reading:
    return Reading(hearing, align_reading(words, hearing.acoustics.chain, costs))


def credit_for(features: PhoneFeatures, prompt: Words) -> float:
    """The share of the prompt's phones that were said.

    One very short word is forgiven, since a weak "a" or "the" is often taken for an omitted one.
    """
    said, found = len(features.phones), set(features.words.tolist())
    missing = required_phones([ways for index, ways in enumerate(prompt) if index not in found])
    return said / (said + max(missing - FORGIVEN_PHONES, 0))
