"""How prominent each syllable of a word sounds, with nothing of which one should be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.core.frames import Frames
from sse_py.features.attempts import Attempt
from sse_py.features.phone_features import pitch_tracks
from sse_py.text.phones import Stresses, is_vowel, stresses_of

MAX_PAUSE_FRAMES = 10
MEASURES = 30
STATE_GAIN = 0.1
"""The states are many, and at full gain they would be learnt long before the measures."""


@dataclass(frozen=True)
class LongWord:
    """A word of several syllables. A token such as "$40" may hold more than one."""

    attempt: int
    first_vowel: int
    """Counted through the whole attempt."""
    accepted: list[Stresses]
    """The ways to stress it, with that of its own form first."""
    numbers: np.ndarray
    """[syllables, features]: the encoder's states about the word's mean, then `MEASURES` more."""

    @property
    def may_be_stressed(self) -> np.ndarray:
        """Stress may move back to a secondary one, as in "afternoon tea"."""
        return np.any(
            [
                [digit == "1" or (digit == "2" and "1" in way[n:]) for n, digit in enumerate(way)]
                for way in self.accepted
            ],
            axis=0,
        )


def long_words(attempts: Sequence[Attempt], frames: Frames) -> Iterator[LongWord]:
    tracks = np.column_stack(pitch_tracks(frames.prosody)).astype(np.float32)
    starts = [*(attempt.start for attempt in attempts[1:]), len(tracks) + MAX_PAUSE_FRAMES]
    for number, (attempt, next_start) in enumerate(zip(attempts, starts, strict=True)):
        own, first_phone, first_vowel = stresses_of(attempt.phones), 0, 0
        ways = [own, *sorted(way for way in attempt.word.stresses if len(way) == len(own))]
        for word in attempt.form:
            spans = attempt.spans[first_phone : first_phone + len(word)]
            vowels = [place for place, phone in enumerate(word) if is_vowel(phone)]
            if len(vowels) > 1:
                pause = min(next_start - attempt.end, MAX_PAUSE_FRAMES) * (word is attempt.form[-1])
                parts = (frames.tdnn_input[a : max(b, a + 1)] for a, b in spans[vowels])
                states = np.stack([part.mean(0, np.float32) for part in parts])
                accepted = [way[first_vowel : first_vowel + len(vowels)] for way in ways]
                measures = _prominence(spans, vowels, tracks, pause / MAX_PAUSE_FRAMES)
                numbers = np.hstack([STATE_GAIN * (states - states.mean(0)), measures])
                yield LongWord(number, first_vowel, accepted, numbers)
            first_phone, first_vowel = first_phone + len(word), first_vowel + len(vowels)


def _prominence(
    spans: np.ndarray, vowels: list[int], tracks: np.ndarray, pause: float
) -> np.ndarray:
    rows = []
    for place in vowels:
        (start, end), around = spans[place], spans[max(place - 1, 0) : place + 2]
        # The aligner's edges are rough, so the sounds on each side count too.
        vowel, wider = tracks[start : max(end, start + 1)], tracks[around[0, 0] : around[-1, 1] + 1]
        sizes = np.log([len(vowel), len(wider)])
        rows.append(
            [*sizes, *vowel.mean(0), *vowel.max(0)[[0, 3]], *wider.mean(0), wider[:, 3].max()]
        )
    measures, places = np.array(rows), np.arange(len(vowels))
    is_last = places == places[-1]
    position = [places == 0, is_last, is_last * pause, np.full(len(vowels), np.log(len(vowels)))]
    return np.column_stack([measures - measures.mean(0), measures, *position]).astype(np.float32)
