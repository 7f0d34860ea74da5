"""From audio to a reading of a prompt. Scoring, augmentation and calibration all go this way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import Words, required_phones
from sse_py.asr.search import align_reading
from sse_py.asr.tdnn import Acoustics, Tdnn
from sse_py.audio.prosody import track_prosody
from sse_py.audio.segments import Segment, Segmenter, rows_of
from sse_py.core.cancelling import checkpoint
from sse_py.core.config import AlignConfig, SegmentConfig
from sse_py.core.frames import Arrays, Frames
from sse_py.core.threads import side_by_side
from sse_py.encoders.base import Encoder
from sse_py.features.phone_features import FeatureMaker, PhoneFeatures

FORGIVEN_PHONES = 2
SEGMENTS_AT_ONCE = 2
"""Each takes memory, and a table's recordings are side by side already."""


@dataclass(frozen=True)
class Hearing:
    """All that is known of a recording before its prompt is. The recipe caches it."""

    frames: Frames
    acoustics: Acoustics

    @classmethod
    def of(cls, frames: Frames, tdnn: Tdnn) -> "Hearing":
        return Hearing(frames, tdnn.listen(frames.tdnn_input))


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


class Listening:
    """Encodes each segment of a recording once, as soon as it has ended."""

    def __init__(self, encoders: Sequence[Encoder], config: SegmentConfig) -> None:
        self.segments: list[Segment] = []
        self._encoders, self._segmenter = encoders, Segmenter(config)
        self._layers: list[list[Arrays]] = [[] for _ in encoders]
        self._prosody: list[np.ndarray] = []

    def accept(self, samples: np.ndarray) -> None:
        self._encode(self._segmenter.accept(samples))

    def finish(self) -> Frames:
        self._encode(self._segmenter.finish())
        rows, configs = rows_of(self.segments), [encoder.config for encoder in self._encoders]
        layers = [laid_out(own, rows) for own in self._layers]
        prosody = np.concatenate(self._prosody)[rows]
        return Frames.gather(configs, layers, prosody, self.segments[0].start)

    def _encode(self, segments: Iterable[Segment]) -> None:
        def encoded(segment: Segment) -> tuple[Segment, list[list[Arrays]]]:
            return segment, [encoder.encode([segment.wave]) for encoder in self._encoders]

        for segment, found in side_by_side(encoded, segments, SEGMENTS_AT_ONCE):
            checkpoint()
            self.segments.append(segment)
            self._prosody.append(track_prosody(segment.wave))
            for layers, own in zip(self._layers, found, strict=True):
                layers += own


def laid_out(parts: Sequence[Arrays], rows: np.ndarray) -> Arrays:
    """The layers of a recording's segments, on its own clock. The parts are used up."""
    return {name: np.concatenate([own.pop(name) for own in parts])[rows] for name in list(parts[0])}


def frames_of(samples: np.ndarray, encoders: Sequence[Encoder], config: SegmentConfig) -> Frames:
    listening = Listening(encoders, config)
    listening.accept(samples)
    return listening.finish()


def analyse(hearing: Hearing, words: Words, costs: AlignConfig) -> Reading:
    return Reading(hearing, align_reading(words, hearing.acoustics.chain, costs))


def credit_for(features: PhoneFeatures, prompt: Words) -> float:
    """The share of the prompt's phones that were said.

    One very short word is forgiven, since a weak "a" or "the" is often taken for an omitted one.
    """
    said, found = len(features.phones), set(features.words.tolist())
    missing = required_phones([ways for index, ways in enumerate(prompt) if index not in found])
    return said / (said + max(missing - FORGIVEN_PHONES, 0))
