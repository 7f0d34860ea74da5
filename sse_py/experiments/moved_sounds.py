"""A test of hearing with the error in the speech: a sound gives way to the speaker's own rival.

The sound is a stressed vowel, or the consonant before one. The control moves in the same sound.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sse_py.assess.assessment import WordResult
from sse_py.assess.scorer import Scorer
from sse_py.core.frames import FRAME_RATE, SAMPLE_RATE
from sse_py.experiments.hearing import WORDS_A_CHANGE, Observations, Trials, is_flagged, words_at
from sse_py.text.accepted import Edit
from sse_py.text.phones import is_vowel
from sse_py.text.sound_alikes import NEAR
from sse_py.train.splicing import Donors, Snippet, joined, snippets_of

MOVES = ("moved_vowel", "moved_consonant", "moved_same")
MIN_PHONES = 3
"""A shorter word is mostly a weak one, whose vowel is stressed only in the dictionary."""


@dataclass(frozen=True)
class _Recording:
    trials: Trials
    snippets: list[Snippet]

    @classmethod
    def of(cls, trials: Trials) -> Self:
        phones = [
            (number, marked, _frame(own.start), _frame(own.end))
            for number in _whole_words(trials)
            for own, marked in zip(trials.words[number].phones, trials.said(number), strict=True)
        ]
        return cls(trials, snippets_of(trials.samples, sorted(phones, key=lambda own: own[2])))

    def sounds(self) -> Iterator[tuple[int, int]]:
        """Those that may be moved, each by its place among the snippets and in its word."""
        for number in self.trials.usable:
            own = [n for n, snippet in enumerate(self.snippets) if snippet.word == number]
            for place, n in enumerate(own if len(own) >= MIN_PHONES else ()):
                vowel = n if is_vowel(self.snippets[n].phone) else min(n + 1, own[-1])
                if self.snippets[vowel].phone.endswith("1"):
                    yield n, place


def observe_moved(
    scorer: Scorer, tried: Sequence[Trials], speaker: Sequence[Trials], rng: np.random.Generator
) -> Observations:
    """`speaker` has all the recordings that may lend a sound to the `tried` ones."""
    lenders, seen = map(_Recording.of, speaker), defaultdict(list)
    donors = Donors(own.snippets[n] for own in lenders for n, _ in own.sounds())
    for recording in map(_Recording.of, tried):
        for move in MOVES:
            if not (moved := _moved(recording, move, donors, rng)):
                continue
            samples = joined([moved.get(n, own) for n, own in enumerate(recording.snippets)])
            result = scorer.score(samples, recording.trials.text, sample_rate=SAMPLE_RATE)
            words = words_at(result, recording.trials.offsets)
            for n, donor in moved.items():
                word = words[recording.snippets[n].word]
                seen[move].append(is_flagged(word, result))
                if move != "moved_same" and seen[move][-1]:
                    seen["moved_heard"].append(_is_named(word, recording.snippets[n], donor))
    return seen


def _frame(seconds: float | None) -> int:
    return round((seconds or 0) * FRAME_RATE)


def _whole_words(trials: Trials) -> Iterator[int]:
    """Those with a time for each expected phone, and with no other phone."""
    for number, word in enumerate(trials.words):
        is_plain = word.was_said and all(own.phone for own in word.phones)
        if is_plain and len(word.phones) == len(trials.said(number)):
            yield number


def _moved(
    recording: _Recording, move: str, donors: Donors, rng: np.random.Generator
) -> dict[int, Snippet]:
    """By the place that it takes. No word has two."""
    options: dict[int, list[tuple[int, list[Snippet]]]] = defaultdict(list)
    for n, place in recording.sounds():
        own = recording.snippets[n]
        if move == "moved_same":
            rivals = [own.plain]
        elif is_vowel(own.phone) == (move == "moved_vowel"):
            accepted = recording.trials.accepted(own.word)
            rivals = [new for new in NEAR[own.plain] if Edit(place, new) not in accepted]
            rivals = [new for new in rivals if new not in (own.before, own.after)]
        else:
            continue
        options[own.word] += [(n, fits) for new in rivals if (fits := donors.fitting(new, own))]
    words = rng.permutation([word for word, own in options.items() if own]).tolist()
    chosen = (
        options[word][rng.integers(len(options[word]))]
        for word in words[: len(recording.trials.words) // WORDS_A_CHANGE + 1]
    )
    return {n: fits[rng.integers(len(fits))] for n, fits in chosen}


def _is_named(word: WordResult, old: Snippet, new: Snippet) -> bool:
    return any((own.phone, own.heard) == (old.plain, new.plain) for own in word.phones)
