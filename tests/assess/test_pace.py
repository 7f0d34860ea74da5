"""The rules of a timed reading, and the times of an excerpt. No model is loaded."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.asr.alignment import Said
from sse_py.assess.assessment import WordResult
from sse_py.assess.pace import (
    counted,
    extent,
    has_ended_early,
    has_finished,
    mark_late_words,
    parse_timed,
    pauses,
)
from sse_py.assess.timeline import Timeline, Turn
from sse_py.core.errors import RecordingError


def words_of(described):
    """`none@2` is a word of half a second that starts at 2 s."""
    words = []
    for error, _, start in (item.partition("@") for item in described.split()):
        times = {"start": float(start), "end": float(start) + 0.5} if start else {}
        words.append(WordResult(text="a", error=error, phones=[], **times))
    return words


@pytest.mark.parametrize(
    ("described", "seconds", "attempted", "correct"),
    [
        ("none@5 none@6 not_reached", 10, 2, 2),
        ("inserted@0 none@5 none@6 inserted@9", 1.5, 2, 2),
        ("repeated@4 self_corrected@5 repeated@6 none@7 inserted@8 none@9", 5.5, 3, 3),
        ("none@0 mispronounced@1 omitted told@2 none@3 not_reached", 10, 5, 2),
        ("none@0 none@3.4 none@7", 7.5, 3, 2),
        ("none@0 repeated@4 none@5 none@6", 6.5, 3, 2),
        ("none@0 omitted none@5", 5.5, 3, 2),
        ("none@0 told@5 repeated@6 none@7", 7.5, 3, 2),
    ],
)
def test_the_rules_of_oral_reading_fluency(described, seconds, attempted, correct):
    mark_late_words(words := words_of(described))
    first, last = extent(words)
    found = counted(words, last - first, 10)
    assert (found.seconds, found.words_attempted, found.words_correct) == (
        seconds,
        attempted,
        correct,
    )
    assert found.rate == round(60 * correct / seconds, 1)


@pytest.mark.parametrize(
    ("left", "taken", "expected"),
    [(0, 61, True), (1, 21, True), (5, 56.9, True), (6, 21, False), (1, 58, False)],
)
def test_one_who_stops_in_the_last_words_with_time_to_spare_has_finished(left, taken, expected):
    assert has_finished(left, taken, 60) == expected


@pytest.mark.parametrize(
    ("described", "duration", "expected"),
    [
        ("none@1 not_reached", 10, True),
        ("none@1 not_reached", 58.5, False),
        ("inserted@0 none@8 not_reached", 60, True),
        ("none@1 omitted", 10, False),
    ],
)
def test_a_recording_that_stops_with_words_and_time_left(described, duration, expected):
    assert has_ended_early(words_of(described), duration, 60) == expected


def test_silence_between_talk_and_the_reading_is_no_pause_of_it():
    found = pauses(words_of("inserted@0 none@2 none@3 inserted@9"))
    assert [(pause.start, pause.end) for pause in found] == [(2.5, 3)]


@pytest.mark.parametrize(
    "typed",
    [60, 60.0, "60", " 60,0 ", "60s", "60 Seconds", "1:00", "0:01:00", "01:00", "1 min", "6E1"],
)
def test_a_minute_as_people_type_it(typed):
    assert parse_timed(typed) == 60


@given(st.text(max_size=12) | st.floats())
def test_any_time_is_within_the_limits_or_is_refused(typed):
    try:
        assert 5 <= parse_timed(typed) <= 600
    except RecordingError as error:
        assert error.code == "bad_timed"


@given(st.lists(st.tuples(st.integers(2, 40), st.integers(1, 40), st.booleans()), min_size=1))
def test_the_readers_frames_have_all_of_their_speech_and_no_other(parts):
    edges = list(itertools.accumulate(itertools.chain(*(part[:2] for part in parts))))
    roles = ["reading", *("reading" if is_read else "talk" for *_, is_read in parts[1:])]
    turns = [
        Turn(*own, [], role) for *own, role in zip(edges[::2], edges[1::2], roles, strict=True)
    ]
    is_own = Timeline([], Said([], []), np.zeros((0, 2)), turns, edges[-1] + 10).readers_frames()
    for turn in turns:
        assert set(is_own[turn.start : turn.end]) == {turn.role == "reading"}
