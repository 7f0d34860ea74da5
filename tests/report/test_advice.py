import pytest

from sse_py.assess.assessment import Assessment, PhoneResult, Syllable, TimedReading, WordResult
from sse_py.assess.reasons import ENDED_EARLY
from sse_py.core.rubric import Score
from sse_py.report.advice import pace_of, remarks, spelt_parts
from sse_py.report.terminal import render


def word(text, sounds, **fields):
    phones = [
        PhoneResult(phone=phone, heard=heard, ipa=None, heard_ipa=None, letters=letters, accuracy=2)
        for phone, heard, letters in sounds
    ]
    return WordResult(**{"text": text, "error": "mispronounced", "phones": phones, **fields})


def test_wrong_letters_and_added_sounds_are_marked():
    sounds = [("SH", "SH", (0, 2)), ("IY", "IH", (2, 4)), ("P", "P", (4, 5)), (None, "S", (5, 5))]
    parts = [("sh", False), ("ee", True), ("p", False), ("+", True), (".", False)]
    assert spelt_parts(word("sheep.", sounds)) == parts
    assert spelt_parts(word("sheep.", sounds, error="omitted")) == [("sheep.", False)]


def test_a_result_of_format_1_has_no_letters_to_mark():
    assert spelt_parts(word("sheep", [("IY", "IH", None)])) == [("sheep", False)]


def test_remarks_name_the_word_and_the_stress_that_were_heard():
    syllables = [
        Syllable(ipa="kən", stressed=False, heard_stressed=True),
        Syllable(ipa="ˈtɹoʊl", stressed=True, heard_stressed=False),
    ]
    assert remarks(word("sheep", [], heard_text="ship")) == ["you said “ship”"]
    assert remarks(word("horse", [], heard_text="house", error="self_corrected")) == [
        "you corrected yourself from “house”"
    ]
    assert remarks(word("control", [], error="none", syllables=syllables)) == [
        "you stressed /ˈkən.tɹoʊl/, not /kən.ˈtɹoʊl/"
    ]


def assessed(words=(), **fields):
    scores = {"total": Score(value=5, std=1, low=4, high=6)}
    return Assessment(status="scored", scale=(0, 10), scores=scores, words=words, **fields)


@pytest.mark.parametrize(("accuracy", "cause"), [(0.4, "for a weak /θ/"), (1.5, "as a whole")])
def test_a_word_that_its_scores_marked_down_says_so(accuracy, cause):
    phones = [
        PhoneResult(phone=phone, heard=phone, ipa=ipa, heard_ipa=ipa, accuracy=own)
        for phone, ipa, own in (("TH", "θ", accuracy), ("IH", "ɪ", 2), ("N", "n", 2))
    ]
    printed = render(assessed([word("thin", [], phones=phones, accuracy=5)]))
    assert f"/θ ɪ n/; it was marked down {cause}, though no other sound was" in printed
    assert "heard /" not in printed


def test_a_word_that_was_broken_over_two_lines_is_shown_on_one():
    broken = word("ta-\r\nble", [("B", "P", (5, 6))], accuracy=5)
    assert spelt_parts(broken) == [("ta-", False), ("b", True), ("le", False)]
    assert "*ta-ble*" in render(assessed([broken]))


@pytest.mark.parametrize(
    ("counts", "pace"),
    [
        ((11.4, 19, 17), "17 of 19 words correct (89%) in 11.4 s; 89 words correct a minute"),
        ((24, 8, 1), "1 of 8 words correct (13%) in 24 s; 3 words correct a minute"),
    ],
)
def test_a_timed_readings_figures_are_those_worked_by_hand(counts, pace):
    reading = TimedReading.of(*counts)
    assert pace_of(assessed(reading=reading, words_correct_per_minute=reading.rate)) == pace


def test_an_untimed_rate_comes_with_its_count_and_its_time():
    words = [word("a", [], error=error) for error in ["none"] * 17 + ["omitted"] * 2]
    assert (
        pace_of(assessed(words, completeness=0.895, words_correct_per_minute=120))
        == "89% complete; 17 correct in 8.5 s; 120 words correct a minute"
    )


def test_a_recording_that_ended_early_has_both_rates():
    words = [word("a", [], error="none", start=start, end=start + 0.5) for start in (1, 2)]
    timed = {"reading": TimedReading.of(60, 2, 2), "words_correct_per_minute": 2}
    assert pace_of(assessed(words, **timed)).endswith("; 2 words correct a minute")
    assert pace_of(assessed(words, **timed, reasons=[ENDED_EARLY])).endswith(
        "in 60 s; 2 words correct a minute over the time given, or 80 over the 1.5 s taken"
    )
