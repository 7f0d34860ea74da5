"""How a habit is told: as a line of text, and with its words and its drill for a page."""

from collections.abc import Iterable
from typing import Any

from sse_py.assess.assessment import Assessment, Habit
from sse_py.assess.habits import HabitPool, HabitWithWords
from sse_py.report.minimal_pairs import minimal_pairs

WORDS_TO_PLAY = 12


def headline(habit: Habit) -> str:
    pairs = minimal_pairs(habit.phone, habit.heard)
    meant, heard = pairs[0] if pairs else (f"/{habit.ipa}/", f"/{habit.heard_ipa}/")
    return f"{meant} sounds like {heard}, in {habit.count} of {habit.of} words"


def habit_line(habit: HabitWithWords) -> str:
    return f"{headline(habit)} (/{habit.ipa}/ as /{habit.heard_ipa}/): {', '.join(habit.words)}"


def habits_cell(habits: Iterable[HabitWithWords]) -> str:
    return "; ".join(map(habit_line, habits))


def habits_with_words(assessment: Assessment) -> list[HabitWithWords]:
    return list(map(HabitPool([assessment]).with_words, assessment.habits))


def shown_habit(habit: Habit) -> dict[str, Any]:
    pairs = minimal_pairs(habit.phone, habit.heard)
    return habit.model_dump() | {"headline": headline(habit), "pairs": pairs}


def words_to_play(pool: HabitPool, phone: str, heard: str) -> list[dict[str, Any]]:
    return [example._asdict() for example in pool.examples(phone, heard)[:WORDS_TO_PLAY]]


def playable_habits(habits: Iterable[Habit], pool: HabitPool) -> list[dict[str, Any]]:
    return [
        shown_habit(habit) | {"words": words_to_play(pool, habit.phone, habit.heard)}
        for habit in habits
    ]


def readings_habits(assessment: Assessment) -> list[dict[str, Any]]:
    return playable_habits(assessment.habits, HabitPool([assessment]))
