"""Speech of which it is known, or likely, what was said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import kaldialign
import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.core.rubric import PHONE_SCALE, WORD_SCALE
from sse_py.features.attempts import Attempt, attempts_of
from sse_py.tables.utterance import Utterance, Word
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import Pronunciation, without_stress
from sse_py.text.prompt import PromptWord, parse_prompt

MARGIN_FRAMES = 10
BEST_SHARE = 1 / 3


@dataclass(frozen=True)
class Take:
    """A recording against its prompt, as a user's would be: with the lexicon's phones.

    A cut one is a list of well-said words, cut out of another take and set apart by silence.
    """

    prompt: list[PromptWord]
    alignment: Alignment
    well_said: list[bool]
    """For each word of the prompt."""
    ratings: list[Word] | None
    """Where the corpus rates words and phones."""

    @classmethod
    def from_row(cls, row: dict[str, Any], lexicon: Lexicon, ratings: list[Word] | None) -> "Take":
        prompt = parse_prompt(row["text"], lexicon, row["phones"]).words
        return cls(prompt, Alignment.from_row(row), row["well_said"], ratings)

    @cached_property
    def attempts(self) -> list[Attempt]:
        return attempts_of(self.prompt, self.alignment)

    def marks(self, attempt: Attempt) -> np.ndarray:
        """Its phones' ratings, of 0 to 2. NaN is unknown."""
        rated = self.ratings[attempt.index] if self.ratings and attempt.counts else None
        if rated and rated.phone_accuracy:
            places = counterparts(without_stress(attempt.phones), rated.pronunciations[0])
            return np.array(rated.phone_accuracy)[places]
        is_known = attempt.counts and self.well_said[attempt.index]
        return np.full(len(attempt.spans), PHONE_SCALE.high if is_known else np.nan)

    def words_alone(self) -> Iterator[tuple["Take", slice]]:
        """Each word of a cut take as a take of its own, with its frames."""
        for attempt in (attempt for attempt in self.attempts if attempt.counts):
            first = max(attempt.start - MARGIN_FRAMES, 0)
            spans = self.alignment.spans[self.alignment.words == attempt.index]
            alone = Alignment.of(spans - [attempt.index, 0, first, first])
            own = replace(self, prompt=[attempt.word], alignment=alone, well_said=[True])
            yield own, slice(first, attempt.end + MARGIN_FRAMES)


def has_top_marks(word: Word) -> bool:
    phones = word.phone_accuracy or [PHONE_SCALE.low]
    return word.accuracy == WORD_SCALE.high and min(phones) == PHONE_SCALE.high


def best_rating(utterances: Sequence[Utterance], aspect: str) -> float:
    """Where no phone is rated, every word of a recording rated so high counts as well said."""
    ratings = [u.ratings[aspect] for u in utterances if aspect in u.ratings]
    return float(np.quantile(ratings, 1 - BEST_SHARE)) if ratings else np.inf


def counterparts(phones: Pronunciation, others: Sequence[str]) -> list[int]:
    """For each phone, its place in another pronunciation, or that of the phone before it."""
    places, place = [], -1
    for own, other in kaldialign.align(phones, others, "*"):
        place += other != "*"
        if own != "*":
            places.append(max(place, 0))
    return places
