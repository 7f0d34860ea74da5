import itertools

from sse_py.assess.assessment import Assessment
from sse_py.model.leaning import HABITS
from sse_py.report.class_summary import sounds_to_work_on
from sse_py.report.minimal_pairs import MINIMAL_PAIRS, minimal_pairs
from sse_py.report.terminal import render
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import without_stress
from sse_py.text.usage import is_rude
from tests.assess.results import HABIT_LINE, SEVEN_OF_NINE, leaning_reading


def changes_between(first, second):
    """For each way to say the two with as many phones, the places where they differ."""
    ways = ([without_stress(own) for own in Lexicon().look_up(word)] for word in (first, second))
    return [
        [(a, b) for a, b in zip(one, other, strict=True) if a != b]
        for one, other in itertools.product(*ways)
        if len(one) == len(other)
    ]


def test_every_habit_has_polite_pairs_that_differ_in_its_sound_alone():
    assert [habit for habit in HABITS if not minimal_pairs(*habit)] == []
    for phones in {*HABITS, *MINIMAL_PAIRS}:
        for words in minimal_pairs(*phones):
            assert [phones] in changes_between(*words), words
            assert [] not in changes_between(*words), words
            assert not any(map(is_rude, words)), words


def test_the_terminal_names_a_habit_with_its_sounds_and_its_words():
    assert render(leaning_reading(SEVEN_OF_NINE)).endswith(f"\n\n  habit: {HABIT_LINE}")
    assert "habit" not in render(leaning_reading([-3] * 9))


def test_a_stored_habit_that_has_no_pair_of_words_is_named_by_its_sounds():
    stored = leaning_reading(SEVEN_OF_NINE, rival="OY").to_json()
    assert "/ɪ/ sounds like /ɔɪ/, in 7 of 9 words" in render(Assessment.model_validate_json(stored))


def test_a_missed_sound_is_listed_only_for_what_its_habit_does_not_explain():
    reading = leaning_reading(SEVEN_OF_NINE)
    word, phone = reading.words[0], reading.words[0].phones[0]
    word.error, phone.heard, phone.heard_ipa = "mispronounced", "IY", "i"
    found = sounds_to_work_on({1: reading})
    assert (len(found["habits"]), found["sounds"]) == (1, [])
    phone.heard, phone.heard_ipa = "EH", "ɛ"
    assert [sound["heard"] for sound in sounds_to_work_on({1: reading})["sounds"]] == [["ɛ"]]
