"""Speech that is put together from a speaker's own phones, so that its errors are in the sound."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from sse_py.asr.prompt_graph import NO_WORD
from sse_py.core.frames import FRAME_SAMPLES
from sse_py.text.phones import without_stress

SEAM_SAMPLES = FRAME_SAMPLES // 2
PAUSE = "SIL"


@dataclass(frozen=True)
class Snippet:
    """A phone or a pause: some frames of a recording. `phone` has its stress digit."""

    recording: np.ndarray = field(repr=False, compare=False)
    start: int
    end: int
    phone: str = PAUSE
    word: int = NO_WORD
    before: str = PAUSE
    after: str = PAUSE
    """The sounds that it lay between, which have coloured it."""

    @classmethod
    def silent(cls, frames: int) -> "Snippet":
        return cls(np.zeros(0, np.float32), 0, frames)

    @property
    def plain(self) -> str:
        return without_stress([self.phone])[0]

    @property
    def length(self) -> int:
        return self.end - self.start


def snippets_of(samples: np.ndarray, phones: Iterable[tuple[int, str, int, int]]) -> list[Snippet]:
    """The whole recording. `phones` are in order, each as a word, a phone and two frames."""
    found, reached = [], 0
    for word, phone, start, end in phones:
        found += [Snippet(samples, reached, start)] * (start > reached)
        found.append(Snippet(samples, start, reached := end, phone, word))
    found.append(Snippet(samples, reached, max(len(samples) // FRAME_SAMPLES, reached + 1)))
    names = [PAUSE, *(own.plain for own in found), PAUSE]
    return [replace(own, before=names[n], after=names[n + 2]) for n, own in enumerate(found)]


def joined(snippets: Sequence[Snippet]) -> np.ndarray:
    """Each seam is faded across. Snippets that were neighbours come out as they were."""
    edges = np.cumsum([0, *(own.length for own in snippets)]) * FRAME_SAMPLES
    samples, rise = np.zeros(edges[-1] + SEAM_SAMPLES, np.float32), np.linspace(0, 1, SEAM_SAMPLES)
    for own, (start, end) in zip(snippets, pairwise(edges), strict=True):
        first = own.start * FRAME_SAMPLES - SEAM_SAMPLES // 2
        piece = np.zeros(end - start + SEAM_SAMPLES, np.float32)
        there = own.recording[max(first, 0) : first + len(piece)]
        piece[max(-first, 0) :][: len(there)] = there
        piece[:SEAM_SAMPLES] *= rise
        piece[-SEAM_SAMPLES:] *= 1 - rise
        samples[start : end + SEAM_SAMPLES] += piece
    return samples[SEAM_SAMPLES // 2 : -SEAM_SAMPLES // 2]


class Donors:
    """One speaker's well-said phones."""

    def __init__(self, snippets: Iterable[Snippet]) -> None:
        self.by_phone: dict[str, list[Snippet]] = defaultdict(list)
        for own in snippets:
            self.by_phone[own.plain].append(own)

    def fitting(self, phone: str, place: Snippet) -> list[Snippet]:
        """Those of another word that share a neighbour with this place. No weak vowel is clear."""
        return [
            own
            for own in self.by_phone[phone]
            if (own.before == place.before or own.after == place.after)
            and not (own.recording is place.recording and own.word == place.word)
            and own.phone.endswith("0") <= place.phone.endswith("0")
        ]
