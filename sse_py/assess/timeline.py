"""All that was said in a recording, phrase by phrase, in the frames of its hearing."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from sse_py.asr.alignment import Said
from sse_py.asr.phrases import MIN_PAUSE_FRAMES, runs_of, within
from sse_py.asr.search import find_said
from sse_py.core.config import AlignConfig
from sse_py.core.frames import FRAME_RATE
from sse_py.features.attempts import Attempt
from sse_py.features.audio_quality import has_voice
from sse_py.features.heard import Heard
from sse_py.text.phones import IS_VOWEL, PHONES, SILENCE
from sse_py.text.prompt import PromptWord

MIN_OUTER_TALK, MIN_INNER_TALK = FRAME_RATE // 2, FRAME_RATE
"""In frames. Anything shorter in the reader's voice is a part of how they read."""
CLEARANCE_FRAMES = 10
"""Of a pause beside other speech, at most so much goes with that speech, and its echo."""
INAUDIBLE = -4.4
"""A log level just over its floor. The networks make phones out of digital silence."""

Role = Literal["reading", "filler", "talk", "telling"]


@dataclass(frozen=True)
class Turn:
    """A phrase, with the words of the prompt that were tried in it."""

    start: int
    end: int
    attempts: Sequence[Attempt] = ()
    role: Role = "reading"


@dataclass(frozen=True)
class Timeline:
    prompt: Sequence[PromptWord]
    said: Said
    fillers: np.ndarray
    """[fillers, 2]."""
    turns: Sequence[Turn]
    frames: int
    has_rival: bool = False
    """Whether another voice says so much that the reading may be theirs."""

    @classmethod
    def of(
        cls, prompt: Sequence[PromptWord], heard: Heard, fillers: np.ndarray, costs: AlignConfig
    ) -> Timeline:
        """All of it is in one voice, until `turns.with_voices` says otherwise."""
        guide, ways = heard.guide.posteriors[:, : len(PHONES)], [w.pronunciations for w in prompt]
        said = find_said(ways, heard.acoustics.chain, guide, fillers, costs)
        fillers, frames = _beside_words(fillers, said, heard), len(guide)
        is_speech = (guide.argmax(1) != SILENCE) & ~within(fillers, frames)
        attempts = [Attempt.of(prompt, own) for own in said.tries]
        is_said = within([*said.others, *((a.start, a.end) for a in attempts)], frames)
        is_said &= heard.frames.prosody[:, 1] > INAUDIBLE
        # The search may find a short word cheaper as a pause, but a pause holds no voice.
        is_said |= is_speech & has_voice(heard.frames.prosody)
        phrases = [p for p in runs_of(is_speech, MIN_PAUSE_FRAMES) if is_said[slice(*p)].any()]
        others = runs_of(within(said.others, frames) & within(phrases, frames))
        parts = [
            *(Turn(int(start), int(end)) for start, end in phrases),
            *(Turn(start, end, role="filler") for start, end in fillers.tolist()),
            *(Turn(a.start, a.end, [a]) for a in attempts),
        ]
        said = Said(said.tries, list(map(tuple, others.tolist())))
        return cls(prompt, said, fillers, [], frames).with_turns(_joined(parts))

    def with_turns(self, turns: Sequence[Turn]) -> Self:
        """Long runs of phrases in which the reader tries no word of the prompt become talk."""
        marked: list[Turn] = []
        for is_read, own in itertools.groupby(
            turns, lambda t: t.role == "reading" and bool(t.attempts)
        ):
            run = list(own)
            spoken = [turn for turn in run if turn.role != "filler"] or run
            least = MIN_INNER_TALK if marked and run[-1] is not turns[-1] else MIN_OUTER_TALK
            is_talk = not is_read and spoken[-1].end - spoken[0].start >= least
            marked += [
                replace(t, role="talk") if is_talk and t.role == "reading" else t for t in run
            ]
        return replace(self, turns=marked)

    def attempts(self, *roles: Role) -> list[Attempt]:
        return [own for turn in self.turns if turn.role in roles for own in turn.attempts]

    def readers_frames(self) -> np.ndarray:
        """A truth for each. A stall before other speech is the reader's, as is the pause after."""
        turns = [turn for turn in self.turns if turn.role != "filler"]
        edges = [0] * (not turns or turns[0].role == "reading")
        for before, after in itertools.pairwise(turns):
            clearance = min((after.start - before.end) // 2, CLEARANCE_FRAMES)
            if before.role == "reading" != after.role:
                edges.append(after.start - clearance)
            elif before.role != "reading" == after.role:
                edges.append(before.end + clearance)
        return within(list(zip(edges[::2], [*edges[1::2], self.frames], strict=False)), self.frames)

    def runs_of_talk(self, told: Sequence[Attempt] = ()) -> list[list[Turn]]:
        """Speech that is neither the reader's nor one of these words."""
        starts = {attempt.start for attempt in told}
        kinds = itertools.groupby(
            (turn for turn in self.turns if turn.role != "filler"),
            lambda turn: (
                turn.role != "reading" and not any(a.start in starts for a in turn.attempts)
            ),
        )
        return [list(turns) for is_talk, turns in kinds if is_talk]


def spans_of(turns: Sequence[Turn]) -> np.ndarray:
    return np.array([(turn.start, turn.end) for turn in turns])


def _joined(parts: Sequence[Turn]) -> list[Turn]:
    """Phrases that share a word or touch a filler are one."""
    turns: list[Turn] = []
    for part in sorted(parts, key=lambda part: part.start):
        if turns and part.start <= turns[-1].end:
            last = turns.pop()
            part = Turn(last.start, max(last.end, part.end), (*last.attempts, *part.attempts))
        turns.append(part)
    return turns


def _beside_words(fillers: np.ndarray, said: Said, heard: Heard) -> np.ndarray:
    """What is left of those that the prompt's words did not need."""
    spans = np.array([span for own in said.tries for span in own], int).reshape(-1, 4)
    posteriors, vowels = heard.acoustics.posteriors, spans[IS_VOWEL[spans[:, 1]], 2:]
    in_word, kept = within(spans[:, 2:], len(posteriors)), []
    for start, end in fillers.tolist():
        # The last sound of "arm" may go on like a hum.
        is_hum = in_word[max(start - 1, 0)] and not IS_VOWEL[posteriors[start:end].argmax(1)].any()
        has_vowel = ((vowels >= start) & (vowels <= end)).all(1).any()
        if not (is_hum or has_vowel or in_word[start:end].mean() > 0.5):
            free = runs_of(~in_word[start:end])
            kept.append(start + free[np.diff(free).argmax()])
    return np.array(kept, int).reshape(-1, 2)
