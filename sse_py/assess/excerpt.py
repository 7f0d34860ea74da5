"""The reader's part of a recording, which is heard again alone, and its times in the whole."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from sse_py.asr.tdnn import Acoustics
from sse_py.assess.assessment import PhoneResult, Syllable, WordResult
from sse_py.assess.turns import Turn
from sse_py.audio.level import normalise
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES
from sse_py.features.analysis import Hearing

CLEARANCE_FRAMES = 10
"""Of a pause beside other speech, at most so much goes with that speech, and its echo."""


@dataclass(frozen=True)
class Excerpt:
    pieces: list[tuple[int, int]]
    """In frames of the recording."""

    @classmethod
    def of(cls, turns: Sequence[Turn], offset: int, frames: int) -> "Excerpt":
        """A stall before other speech stays in it, and so does the pause after."""
        edges = [0] * (turns[0].role == "reading")
        for before, after in pairwise(turns):
            clearance = min((after.start - before.end) // 2, CLEARANCE_FRAMES)
            if before.role == "reading" != after.role:
                edges.append(offset + after.start - clearance)
            elif before.role != "reading" == after.role:
                edges.append(offset + before.end + clearance)
        edges += [frames] * (turns[-1].role == "reading")
        return cls(list(zip(edges[::2], edges[1::2], strict=True)))

    @property
    def frames(self) -> int:
        return sum(end - start for start, end in self.pieces)

    def until(self, frame: int) -> "Excerpt":
        return Excerpt([(start, min(end, frame)) for start, end in self.pieces if start < frame])

    def holds(self, seconds: float) -> bool:
        return any(start <= seconds * FRAME_RATE < end for start, end in self.pieces)

    def cut(self, samples: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [samples[a * FRAME_SAMPLES : b * FRAME_SAMPLES] for a, b in self.pieces]
        )

    def restore_times(self, words: Sequence[WordResult]) -> None:
        """From the excerpt's times to the recording's. A word stays inside one piece."""
        starts = [0, *accumulate(end - start for start, end in self.pieces[:-1])]
        for word in words:
            if word.start is None or word.end is None:
                continue
            number = bisect_right(starts, (word.start + word.end) / 2 * FRAME_RATE) - 1
            first, last = (edge / FRAME_RATE for edge in self.pieces[number])
            shift = first - starts[number] / FRAME_RATE
            parts: list[WordResult | PhoneResult | Syllable] = [word, *word.phones, *word.syllables]
            for part in parts:
                times = (round((time or 0) + shift, 3) for time in (part.start, part.end))
                part.start, part.end = (min(max(time, first), last) for time in times)


def start_of(whole: Hearing, ear: Acoustics, start: np.ndarray) -> tuple[Hearing, Acoustics]:
    """What was heard of a recording's first samples, without their quiet end."""
    wave, offset = normalise(start)
    frames = whole.frames
    kept = slice(offset + len(wave) // FRAME_SAMPLES - frames.offset)

    frames = replace(
        frames,
        tdnn_input=frames.tdnn_input[kept],
        states=frames.states[kept],
        prosody=frames.prosody[kept],
    )
    layers = [{name: own[kept] for name, own in encoded.items()} for encoded in whole.layers]
    return Hearing(frames, whole.acoustics.at(kept), layers), ear.at(kept)
