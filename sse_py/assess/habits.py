"""Sounds that are often said as another. One slight error proves little, and many of a kind do.

It reads only `leans`, so stored assessments pool without their model or their audio.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from sse_py.assess.assessment import Assessment, Habit, WordResult
from sse_py.core.layers import sigmoid
from sse_py.model.leaning import PRIOR_LOG_ODDS, pooled
from sse_py.text.phones import ipa_of

MIN_WORDS = 3


def habits_of(assessments: Iterable[Assessment]) -> list[Habit]:
    """Those of one speaker that are likelier than not, the likeliest first."""
    evidence = defaultdict(list)
    for word in words_heard(assessments):
        for pair, log_odds in leans_of(word).items():
            evidence[pair].append(log_odds)
    habits = [_habit(*pair, np.array(own)) for pair, own in evidence.items()]
    found = (habit for habit in habits if habit.probability > 0.5 and habit.count >= MIN_WORDS)
    return sorted(found, key=lambda habit: (-habit.probability, -habit.count))


def words_heard(assessments: Iterable[Assessment]) -> Iterator[WordResult]:
    return (word for own in assessments for word in own.words if word.was_said)


def leans_of(word: WordResult) -> dict[tuple[str, str], float]:
    """By a phone and its rival. A word counts once, however often it has the phone."""
    found = defaultdict(list)
    for phone in word.phones:
        for rival, log_odds in phone.leans.items():
            found[phone.phone or "", rival].append(log_odds)
    return {pair: sum(own) / len(own) for pair, own in found.items()}


def shows(word: WordResult, habit: Habit) -> bool:
    """Whether it is one of the words that the habit counts."""
    return word.was_said and leans_of(word).get((habit.phone, habit.heard), 0) > 0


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
