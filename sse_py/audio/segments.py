"""Speech from pause to pause, each stretch at its own level, as the samples come in.

A cut depends only on the samples before it, so the way that they arrive changes nothing.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.audio.knocks import KNOCK_RATIO, lasting_level, without_knock
from sse_py.audio.level import QUIET_RATIO, decibels, frame_levels, normalise, speech_level
from sse_py.audio.voice_activity import find_speech, is_blank
from sse_py.core.config import SegmentConfig
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES

MAX_FRAMES = 12 * FRAME_RATE
"""Whisper's frames carry their position, so segments stay near the length of training sentences."""
STEP_FRAMES, BREATH_FRAMES = 3, 10
OVER_ROOM, ALWAYS_PAUSE, NEVER_PAUSE = decibels(8), decibels(-25), decibels(-15)
"""A pause is near the room's quiet, within these limits against the speech."""
FAINTEST_VOICE = decibels(-26)
"""Against the speech before. Talk that is further off is not made as loud as the reader."""


@dataclass(frozen=True)
class Segment:
    """Whole frames at the standard level. The first lies `start` frames into the recording."""

    start: int
    wave: np.ndarray
    is_speech: bool

    @property
    def end(self) -> int:
        return self.start + len(self.wave) // FRAME_SAMPLES


class Segmenter:
    """For one recording. What lies between its segments is quiet."""

    def __init__(self, config: SegmentConfig) -> None:
        self._config = config
        self._samples, self._start, self._searched = np.zeros(0, np.float32), 0, 0
        self._level = 0.0
        """Of the latest speech."""
        self._sounds: list[tuple[int, np.ndarray]] = []
        """Those in which no speech was found. They wait for a level to be held against."""

    def accept(self, samples: np.ndarray) -> Iterator[Segment]:
        for first in range(0, len(samples), MAX_FRAMES * FRAME_SAMPLES):
            self._samples = np.r_[self._samples, samples[first:][: MAX_FRAMES * FRAME_SAMPLES]]
            while frames := self._next_cut():
                yield from self._take(frames)

    def finish(self) -> Iterator[Segment]:
        """A recording has at least one segment."""
        yield from self._take(math.ceil(len(self._samples) / FRAME_SAMPLES))
        if not self._level:
            self._level = max((_level_of(samples) for _, samples in self._sounds), default=0)
            silence = Segment(0, np.zeros(FRAME_SAMPLES, np.float32), is_speech=False)
            yield from self._release() or [silence]

    def _next_cut(self) -> int | None:
        levels, config = frame_levels(self._samples[: MAX_FRAMES * FRAME_SAMPLES]), self._config
        while (end := self._searched + STEP_FRAMES) <= len(levels):
            self._searched = end
            for pause, least in ((config.breath, config.phrase), (config.pause, 0)):
                if end > pause + least and _ends_in_pause(levels[:end], pause, least):
                    return end - pause + min(config.margin, 2 * pause // 3)
        return _forced_cut(levels, config.margin) if len(levels) == MAX_FRAMES else None

    def _take(self, frames: int) -> Iterator[Segment]:
        samples, self._samples = np.split(self._samples, [frames * FRAME_SAMPLES])
        start, self._start, self._searched = self._start, self._start + frames, 0
        if is_blank(samples):
            return
        samples = without_knock(samples)
        if find_speech(samples, stop_when_sure=True).stretches:
            self._level = max(_level_of(samples), self._level * FAINTEST_VOICE)
            yield from [*self._release(), self._levelled(start, samples, is_speech=True)]
        else:
            self._sounds.append((start, samples))
            yield from self._release() if self._level else ()

    def _release(self) -> list[Segment]:
        """The detector misses some speech, so a sound that is about as loud is heard too."""
        sounds, self._sounds = self._sounds, []
        return [
            self._levelled(start, samples, is_speech=False)
            for start, samples in sounds
            if NEVER_PAUSE * self._level < _level_of(samples) < KNOCK_RATIO * self._level
        ]

    def _levelled(self, start: int, samples: np.ndarray, is_speech: bool) -> Segment:
        wave, skipped = normalise(samples, self._level, self._config.margin)
        return Segment(start + skipped, wave, is_speech)


def segments_of(samples: np.ndarray, config: SegmentConfig) -> list[Segment]:
    segmenter = Segmenter(config)
    return [*segmenter.accept(samples), *segmenter.finish()]


def _level_of(samples: np.ndarray) -> float:
    return speech_level(frame_levels(samples))


def _ends_in_pause(levels: np.ndarray, pause: int, least: int) -> bool:
    """Of so many frames, with at least `least` since the first loud one."""
    before, last = levels[:-pause], levels[-pause:]
    # One loud frame may be a click.
    loudest = np.minimum(last[1:], last[:-1]).max()
    if loudest >= NEVER_PAUSE * before.max() or loudest >= NEVER_PAUSE * speech_level(before):
        return False
    level = lasting_level(before)
    is_quiet = loudest <= max(OVER_ROOM * np.median(last), ALWAYS_PAUSE * level)
    return bool(is_quiet and len(before) - np.argmax(before >= NEVER_PAUSE * level) >= least)


def _forced_cut(levels: np.ndarray, margin: int) -> int:
    """After a long quiet start, or else at the quietest breath of the second half."""
    first = int(np.argmax(levels >= speech_level(levels) * QUIET_RATIO)) - margin
    if first > FRAME_RATE:
        return first
    half = len(levels) // 2
    sums = np.convolve(levels[half:], np.ones(BREATH_FRAMES), "valid")
    return half + int(sums.argmin()) + BREATH_FRAMES // 2


def rows_of(segments: Sequence[Segment]) -> np.ndarray:
    """For each frame from the first segment to the last, its row among the segments' own.

    Between two of them, the quietest of the last frames stands for the silence.
    """
    rows, first = [], 0
    for own, following in zip(segments, [*segments[1:], None], strict=True):
        frames = first + np.arange(own.end - own.start)
        levels = frame_levels(own.wave[-BREATH_FRAMES * FRAME_SAMPLES :])
        gap = following.start - own.end if following else 0
        rows += [frames, np.full(gap, frames[-len(levels) :][levels.argmin()])]
        first += len(frames)
    return np.concatenate(rows)


def wave_of(segments: Sequence[Segment]) -> np.ndarray:
    """From the first segment to the last, each at its own level."""
    first = segments[0].start
    wave = np.zeros((segments[-1].end - first) * FRAME_SAMPLES, np.float32)
    for own in segments:
        wave[(own.start - first) * FRAME_SAMPLES :][: len(own.wave)] = own.wave
    return wave
