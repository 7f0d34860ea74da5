"""Sounds that are often said as another. One slight error proves little, and many of a kind do.

It reads only `leans`, so stored assessments pool without their model or their audio.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sse_py.assess.assessment import Assessment, Habit, WordResult
from sse_py.core.layers import sigmoid
from sse_py.model.leaning import PRIOR_LOG_ODDS, pooled
from sse_py.text.phones import ipa_of
from sse_py.text.prompt import bare

MIN_WORDS = 3
WORDS_NAMED = 5

type Pair = tuple[str, str]
"""The expected phone, and the one that is heard."""


class Example(NamedTuple):
    """A word that leans to the rival."""

    log_odds: float
    text: str
    reading: int
    start: float | None
    end: float | None


class HabitWithWords(Habit):
    """For where the assessments are not at hand."""

    words: list[str]


class HabitPool:
    """What one speaker's readings say of their habits. It keeps far less than they hold."""

    def __init__(self, assessments: Iterable[Assessment] = ()) -> None:
        self.evidence: dict[Pair, list[float]] = defaultdict(list)
        self._examples: dict[Pair, list[Example]] = defaultdict(list)
        for assessment in assessments:
            self.add(assessment)

    def add(self, assessment: Assessment, reading: int = 0) -> None:
        """`reading` is the caller's key for it, which its examples carry."""
        for word in (own for own in assessment.words if own.was_said):
            for pair, log_odds in leans_of(word).items():
                self.evidence[pair].append(log_odds)
                if log_odds > 0:
                    text = bare("".join(word.text.split()))
                    self._examples[pair].append(
                        Example(log_odds, text, reading, word.start, word.end)
                    )

    def habits(self) -> list[Habit]:
        return habits_from(self.evidence)

    def examples(self, phone: str, heard: str) -> list[Example]:
        """The words that such a habit counts, the clearest first."""
        return sorted(self._examples[phone, heard], key=lambda example: -example.log_odds)

    def with_words(self, habit: Habit) -> HabitWithWords:
        texts = (example.text.lower() for example in self.examples(habit.phone, habit.heard))
        return HabitWithWords(**dict(habit), words=list(dict.fromkeys(texts))[:WORDS_NAMED])


def habits_of(assessments: Iterable[Assessment]) -> list[Habit]:
    """Of one speaker."""
    return HabitPool(assessments).habits()


def habits_from(evidence: Mapping[Pair, Sequence[float]]) -> list[Habit]:
    """From each word's log odds: those that are likelier than not, the likeliest first."""
    # Sorted, so that neither a sum's rounding nor a tie depends on the order of the readings.
    habits = [_habit(*pair, np.sort(evidence[pair])) for pair in sorted(evidence)]
    found = (habit for habit in habits if habit.probability > 0.5 and habit.count >= MIN_WORDS)
    return sorted(found, key=lambda habit: (-habit.probability, -habit.count))


def leans_of(word: WordResult) -> dict[Pair, float]:
    """A word counts once, however often it has the phone."""
    found = defaultdict(list)
    for phone in word.phones:
        for rival, log_odds in phone.leans.items():
            found[phone.phone or "", rival].append(log_odds)
    return {pair: round(sum(own) / len(own), 3) for pair, own in found.items()}


def _habit(phone: str, heard: str, evidence: np.ndarray) -> Habit:
    return Habit(
        phone=phone,
        ipa=ipa_of(phone),
        heard=heard,
        heard_ipa=ipa_of(heard),
        count=int((evidence > 0).sum()),
        of=len(evidence),
        probability=round(float(sigmoid(PRIOR_LOG_ODDS + pooled(evidence))), 3),
    )
