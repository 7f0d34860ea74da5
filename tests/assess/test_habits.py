"""The pooling of leans. Clear cases have log odds of 3, so that they outlast its constants."""

from hypothesis import given, settings
from hypothesis import strategies as st

from sse_py.assess.assessment import Assessment
from sse_py.assess.habits import MIN_WORDS, HabitPool, habits_from, habits_of
from sse_py.assess.speakers import grade_speaker
from tests.assess.results import SEVEN_OF_NINE, leaning_reading

LOG_ODDS = st.floats(-4, 4)
few = settings(max_examples=40)


def probability_of(evidence):
    return max((own.probability for own in habits_from({("IH", "IY"): evidence})), default=0)


def test_seven_words_of_nine_are_a_habit_and_two_of_nine_are_none():
    (habit,) = habits_of([leaning_reading(SEVEN_OF_NINE)])
    assert (habit.phone, habit.ipa, habit.heard, habit.heard_ipa) == ("IH", "ɪ", "IY", "i")
    assert (habit.count, habit.of) == (7, 9)
    assert habits_of([leaning_reading([-own for own in SEVEN_OF_NINE])]) == []


@few
@given(st.lists(st.floats(-1, 4), max_size=20), st.data())
def test_neither_the_order_nor_the_cut_into_readings_matters(evidence, data):
    shuffled, cut = data.draw(st.permutations(evidence)), data.draw(st.integers(0, 20))
    parts = map(leaning_reading, (shuffled[:cut], shuffled[cut:]))
    assert habits_of(parts) == habits_of([leaning_reading(evidence)])


def test_habits_that_tie_keep_one_order():
    readings = [leaning_reading([3] * 7, rival=rival) for rival in ("IY", "EH")]
    assert len(habits_of(readings)) == 2
    assert habits_of(readings) == habits_of(reversed(readings))


@few
@given(st.lists(st.floats(-1, 4), min_size=1, max_size=30))
def test_a_word_that_leans_as_far_as_any_never_lowers_the_probability(evidence):
    assert probability_of([*evidence, max(0, *evidence)]) >= probability_of(evidence)


@few
@given(st.lists(LOG_ODDS, min_size=1, max_size=30), st.floats(0, 4))
def test_a_word_that_leans_further_never_lowers_the_probability(evidence, more):
    assert probability_of([evidence[0] + more, *evidence[1:]]) >= probability_of(evidence)


@few
@given(st.lists(st.floats(0, 50), max_size=MIN_WORDS - 1), st.integers(0, 3))
def test_fewer_than_three_words_are_no_habit_however_clear(evidence, others):
    assert habits_of([leaning_reading([*evidence, *[0] * others])]) == []


def test_a_word_counts_once_and_only_if_the_reader_said_it():
    reading = leaning_reading([3] * 12)
    reading.words[0].phones *= 3
    unsaid = ("omitted", "told", "not_reached", "inserted", "repeated")
    for word, error in zip(reading.words[7:], unsaid, strict=True):
        word.error = error
    assert [(own.count, own.of) for own in habits_of([reading])] == [(7, 7)]


def test_an_assessment_of_an_older_release_has_none():
    newer = {"habits": True, "words": {"__all__": {"phones": {"__all__": {"leans"}}}}}
    old = Assessment.model_validate(leaning_reading(SEVEN_OF_NINE).model_dump(exclude=newer))
    assert old.habits == habits_of([old] * 3) == []


def test_the_examples_are_the_words_counted_with_the_clearest_first():
    pool = HabitPool()
    pool.add(leaning_reading([1, -3, 0]), 8)
    pool.add(leaning_reading([-1, 2]), 9)
    assert [(own.text, own.reading) for own in pool.examples("IH", "IY")] == [
        ("big", 9),
        ("Six", 8),
    ]


def test_a_speakers_grade_has_a_habit_that_no_one_reading_shows(scorer):
    readings = [leaning_reading([3, 3], scores=None)] * 4
    (habit,) = grade_speaker("ann", readings, scorer.model, 0.1).habits
    assert (readings[0].habits, habit.count, habit.words) == ([], 8, ["six", "big"])
