"""The reader's own part of a timeline, which is what is scored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import NO_WORD
from sse_py.assess.leniency import Leniency, starts_late
from sse_py.assess.pace import has_finished, is_time_left
from sse_py.assess.timeline import Timeline
from sse_py.assess.turns import with_voices
from sse_py.core.frames import FRAME_RATE
from sse_py.features.analysis import Reading
from sse_py.features.attempts import Attempt
from sse_py.features.heard import Heard
from sse_py.model.folder import Model
from sse_py.text.prompt import PromptWord


@dataclass(frozen=True)
class Recording:
    """All that is known of it before its prompt is."""

    heard: Heard
    fillers: np.ndarray
    """[fillers, 2]: the frames that sound like one."""
    duration: float
    loud_edges: tuple[bool, bool]
    clipped_share: float


@dataclass(frozen=True)
class Part:
    timeline: Timeline
    is_own: np.ndarray
    """For each frame, whether it is the reader's, and in time."""
    reached: Sequence[PromptWord]
    """If it is timed, the words up to the last that was tried."""
    alignment: Alignment
    told: Sequence[Attempt] = ()
    excused: Collection[int] = ()
    is_cut_off: bool = False
    has_ended_early: bool = False
    is_unclear: bool = False
    english: float = 1.0

    @classmethod
    def of(cls, timeline: Timeline, timed: float | None = None) -> Part:
        is_own, told = timeline.readers_frames(), timeline.attempts("telling")
        read, tries = timeline.attempts("reading"), timeline.attempts("reading", "telling")
        if timed and read:
            end = max(tries[0].start + timed * FRAME_RATE, read[0].end)
            is_own[next((a.start for a in tries if a.start >= end), len(is_own)) :] = False
            told, tries = ([a for a in own if a.start < end] for own in (told, tries))
        # The reader need not say a word that they were given.
        given, prompt = {attempt.index for attempt in told}, timeline.prompt
        ways = [[()] if n in given else word.pronunciations for n, word in enumerate(prompt)]
        found = timeline.said.starting_in(is_own).alignment(ways)
        if not timed or not read:
            return cls(timeline, is_own, prompt, found, told)
        count = int(found.words[-1]) + 1
        while count in given:
            count += 1
        left = sum(not word.optional for word in prompt[count:])
        if has_finished(left, (tries[-1].end - tries[0].start) / FRAME_RATE, timed):
            count = len(prompt)
        found.extras[found.extras[:, 0] >= count, 0] = NO_WORD
        found = replace(found, omitted=found.omitted[found.omitted[:, 0] < count])
        return cls(timeline, is_own, prompt[:count], found, told)

    @property
    def unreached(self) -> list[PromptWord]:
        return [word for word in self.timeline.prompt[len(self.reached) :] if not word.optional]

    def alone(self, heard: Heard) -> tuple[Heard, Alignment]:
        """With all else left out, so that another's time is no pause of the reader's."""
        if self.is_own.all() or not self.is_own.any():
            return heard, self.alignment
        rows = np.flatnonzero(self.is_own)
        return heard.at(rows), self.alignment.among(rows)


def readers_part(
    prompt: Sequence[PromptWord], timed: float | None, recording: Recording, model: Model
) -> Part:
    heard, voices = recording.heard, model.listener.voices
    search = partial(Timeline.of, heard=heard, fillers=recording.fillers, costs=model.info.align)

    def part_for(words: Sequence[PromptWord]) -> Part:
        found = search(words)
        return Part.of(with_voices(found, heard, voices, model.policy) if voices else found, timed)

    part = part_for(prompt)
    leniency = Leniency.of(prompt, Reading(heard, part.alignment), recording.loud_edges)
    if leniency.prompt != list(prompt):
        part = part_for(leniency.prompt)
    reading, tries = Reading(heard, part.alignment), part.timeline.attempts("reading", "telling")
    first, last = leniency.cut_words(reading, prompt)
    begun = (heard.frames.offset + (tries[0].start if tries else 0)) / FRAME_RATE
    # A timed recording is meant to stop when the time is up.
    has_time = not timed or is_time_left(recording.duration - begun, timed)
    return replace(
        part,
        excused=leniency.guessed | {word for word in (first, last) if word is not None},
        is_cut_off=first is not None or starts_late(reading) or (last is not None and has_time),
        has_ended_early=has_time and bool(part.unreached),
    )
