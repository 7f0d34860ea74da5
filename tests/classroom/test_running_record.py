import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.assess.assessment import Assessment, WordResult
from sse_py.assess.reasons import ENDED_EARLY
from sse_py.classroom.running_record import MARKS, corrected, over_either_time
from sse_py.core.rubric import Score
from sse_py.report.advice import pace_of
from sse_py.report.class_summary import share_interval
from sse_py.report.rows import figures
from tests.speech import RATE, say

ERRORS = ["none", "mispronounced", "none", "omitted", "none", "none", *["not_reached"] * 8]


def reading(status="scored", errors=ERRORS):
    """A word every two seconds, from 1 s on, at offsets that count them."""
    words = [
        WordResult(text="word", offset=n, error=error, phones=[])
        if error in ("omitted", "not_reached")
        else WordResult(
            text="word", offset=n, error=error, phones=[], start=1 + 2 * n, end=3 + 2 * n
        )
        for n, error in enumerate(errors)
    ]
    words.append(WordResult(text="/ə/", error="inserted", phones=[], start=14, end=21))
    scores = {"total": Score(value=5, std=1, low=4, high=6)}
    return Assessment(status=status, scale=(0, 10), scores=scores, words=words, duration=30)


def counts(assessment, timed, marks=(), last=None):
    found = corrected(assessment, timed, dict(marks), last).reading
    return found and (found.words_correct, found.words_attempted, found.seconds)


@pytest.mark.parametrize(
    ("timed", "marks", "last", "expected"),
    [
        (60, {}, None, (4, 6, 60)),
        (60, {1: "self_corrected", 3: "correct"}, None, (6, 6, 60)),
        (60, {0: "told", 2: "omitted", 4: "misread"}, None, (1, 6, 60)),
        (60, {5: "misread"}, 2, (2, 3, 60)),
        (60, {}, 6, (5, 7, 60)),
        # She heard the end of the passage in what the model took for talk.
        (60, {}, 13, (12, 14, 20)),
        # The last five words are left out, with time to spare and without.
        (60, {}, 8, (7, 14, 20)),
        (22, {}, 8, (7, 9, 22)),
        (None, {}, None, (4, 6, 12)),
        (None, {}, 2, (2, 3, 6)),
    ],
)
def test_the_figures_by_hand(timed, marks, last, expected):
    assert counts(reading(), timed, marks, last) == expected


@pytest.mark.parametrize(
    ("last", "expected"),
    [(None, (6, 10, 12)), (5, (6, 10, 12)), (6, (7, 10, 20)), (9, (10, 10, 20)), (3, (4, 4, 60))],
)
def test_the_last_word_moves_within_what_a_finished_reader_omitted(last, expected):
    assert counts(reading(errors=["none"] * 6 + ["omitted"] * 4), 60, last=last) == expected


@pytest.mark.parametrize(("left", "seconds"), [("omitted", 12), ("not_reached", 60)])
def test_an_unmarked_record_has_finished_only_if_the_model_said_so(left, seconds):
    assert counts(reading(errors=["none"] * 6 + [left]), 60)[2] == seconds


@pytest.mark.parametrize(
    ("marks", "last", "rate", "seconds"),
    [({}, None, 20, 12), ({}, 2, 20, 6), ({3: "correct"}, 3, 22.5, 8)],
)
def test_the_time_taken_is_up_to_her_last_word_wherever_it_is_shown(marks, last, rate, seconds):
    early = reading().model_copy(update={"reasons": [ENDED_EARLY]})
    early.words[0].start += 0.04
    marked = corrected(early, 60, marks, last)
    taken = over_either_time(marked, 60)["taken"]
    assert (taken.rate, taken.seconds) == (rate, seconds)
    assert figures(marked, {})["rate"]["over_time_taken"] == rate
    assert pace_of(marked).endswith(f"or {int(rate + 0.5)} over the {seconds} s taken")


def test_a_late_word_is_an_error_only_while_timed_and_unmarked():
    late = reading()
    late.words[2].late = True
    found = [counts(late, 60), counts(late, 60, {2: "correct"}), counts(late, None)]
    assert [own[0] for own in found] == [3, 4, 4]


def test_a_refused_recording_has_no_figures_until_she_gives_its_last_word():
    refused = reading("off_prompt", ["omitted"] * 14)
    assert corrected(refused, 60, {}, None).scores is counts(refused, 60) is None
    assert counts(refused, 60, {1: "misread"}, 4) == (4, 5, 60)


@given(
    st.dictionaries(st.integers(0, 7), st.sampled_from(list(MARKS))),
    st.integers(0, 7),
    st.sampled_from([None, 5, 60]),
)
def test_any_marks_give_figures_that_can_be(marks, last, timed):
    correct, attempted, seconds = counts(reading(), timed, marks, last)
    wrong = sum(n <= last and mark in ("misread", "omitted", "told") for n, mark in marks.items())
    assert 0 <= correct <= attempted - wrong
    assert attempted == last + 1
    assert 0 < seconds <= (timed or 30)


@pytest.mark.parametrize("timed", [None, 5, 60])
def test_an_unmarked_record_has_the_models_own_rate(scorer, timed):
    talk = say("Now sit down and open your books, everyone", voice="ljspeech")
    parts = [say("He carried a basket"), talk, np.zeros(RATE), say("of bread for the ducks")]
    text = "He carried a basket of bread for the ducks."
    result = scorer.score(np.concatenate(parts), text, timed=timed, sample_rate=RATE)
    assert any(word.error == "inserted" for word in result.words)
    own = corrected(result, timed, {}, None).words_correct_per_minute
    assert own == pytest.approx(result.words_correct_per_minute, abs=0.15)


def test_wilsons_interval_by_hand():
    assert share_interval(90, 100) == pytest.approx((0.8396, 0.9393), abs=1e-4)
    assert share_interval(20, 20) == pytest.approx((20 / (20 + 1.645**2), 1))
