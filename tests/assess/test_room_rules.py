"""Talk, other voices, fillers, timed readings and transcripts' gaps. No model is loaded."""

import re

import numpy as np
import pytest

from tests.assess.readings import SENTENCE, TALK
from tests.assess.results import codes, errors, marked, total
from tests.assess.scripted import EDGE_SECONDS, perform
from tests.speech import PASSAGE, RATE

SENTENCES = PASSAGE.rstrip(".").split(". ")
START = ". ".join(SENTENCES[:3])
COUNT = len(START.split())


@pytest.mark.parametrize("talk", [TALK, f"{{{TALK}}}"], ids=["own voice", "another voice"])
def test_talk_before_inside_and_after_a_reading_is_one_insertion_each(scripted, talk):
    first, second = SENTENCES[:2]
    text = f"{first}. {second}"
    alone, result = (
        scripted(text, text),
        scripted(f"{talk}. {first}. {talk}. {second}. {talk}", text),
    )
    read = [["none"] * len(own.split()) for own in (first, second)]
    assert errors(result) == ["inserted", *read[0], "inserted", *read[1], "inserted"]
    assert (result.status, total(result)) == ("scored", total(alone))
    assert result.words_correct_per_minute == pytest.approx(alone.words_correct_per_minute, rel=0.1)
    shift = result.words[1].phones[0].start - alone.words[0].phones[0].start
    assert shift == pytest.approx(len(perform(f"{talk}.")) / RATE - 2 * EDGE_SECONDS, abs=0.05)


@pytest.mark.parametrize("timed", [None, 60])
def test_a_teachers_words_around_half_a_passage_supply_none_of_it(scripted, timed):
    said = f"{{Read this aloud when I say go}}. {START}. {{Stop there, well done}}"
    result = scripted(said, PASSAGE, timed=timed)
    assert [word.text for word in result.words if word.was_said] == PASSAGE.split()[:COUNT]
    assert len(marked(result, "inserted")) == 2
    assert not marked(result, "repeated", "told")


def test_words_that_another_voice_gives_are_told(scripted):
    said = (
        "The old farmer walked down to the <2.5> {river}. every morning. He carried a <2.5> "
        "{basket}. basket of bread for the ducks. One day he found a small boat under the <2.5> "
        "{bridge}"
    )
    result = scripted(said, START, timed=60)
    assert marked(result, "told") == ["river", "basket", "bridge"]
    assert (marked(result, "repeated"), marked(result, "omitted", "inserted")) == (["basket"], [])
    assert (result.reading.words_attempted, result.reading.words_correct) == (COUNT, COUNT - 3)
    assert "other_voice" not in codes(result)


@pytest.mark.parametrize(("given", "text"), [("of", "of"), ("um", "a")])
def test_a_short_word_that_is_given_and_then_repeated_is_told(scripted, given, text):
    before, after = SENTENCES[1].split(f" {text} ")
    result = scripted(f"{before} <2.5> {{{given}}}. {text} {after}", SENTENCES[1])
    assert (marked(result, "told"), result.delivery.fillers) == ([text], 0)


def test_of_two_who_read_it_all_the_first_is_scored_and_a_person_is_asked(scripted):
    weak = "My /S IY S T ER/ plays /T AE N IH S/ every day"
    alone, result = scripted(weak, SENTENCE), scripted(f"{weak}. {{{SENTENCE}}}", SENTENCE)
    assert (result.status, codes(result)) == ("review", ["other_voice"])
    assert total(result) == total(alone) < 10
    assert [word.end < alone.duration for word in result.words if word.in_prompt] == [True] * 6


def test_one_who_reads_it_twice_is_no_other_voice(scripted):
    result = scripted(f"{SENTENCES[0]}. {SENTENCES[0]}", SENTENCES[0])
    assert (marked(result, "repeated"), codes(result)) == (SENTENCES[0].split(), [])


def test_a_timed_reading_is_scored_for_the_words_read_in_time(scripted):
    seconds = round(len(perform(START)) / RATE - 2 * EDGE_SECONDS, 1)
    result = scripted(f"<2> {PASSAGE}", PASSAGE, timed=seconds)
    assert marked(result, "not_reached") == PASSAGE.split()[COUNT:]
    assert (total(result), result.completeness, result.reading.words_attempted) == (10, 1, COUNT)
    assert result.words_correct_per_minute == round(60 * COUNT / seconds, 1)
    assert result.words[-1].accuracy is None


@pytest.mark.parametrize(
    ("wait", "status", "reasons"), [(0, "review", ["ended_early"]), (50, "scored", [])]
)
def test_one_who_gives_up_is_rated_over_the_whole_minute(scripted, wait, status, reasons):
    result = scripted(f"{START} <{wait}>", PASSAGE, timed=60)
    assert (result.reading.seconds, result.reading.words_attempted) == (60, COUNT)
    assert (result.words_correct_per_minute, result.status) == (COUNT, status)
    assert codes(result) == reasons


def test_one_who_finishes_is_rated_over_the_time_taken(scripted):
    timed, plain = (scripted(f"{START} <5>", START, timed=seconds) for seconds in (60, None))
    assert timed.reading.seconds == pytest.approx(
        plain.words[-1].end - plain.words[0].start, abs=0.05
    )
    assert (timed.words_correct_per_minute, plain.reading) == (plain.words_correct_per_minute, None)


def test_a_missed_last_word_does_not_cost_the_rest_of_the_minute(scripted):
    whole, result = (scripted(own, START, timed=60) for own in (START, START.rsplit(" ", 1)[0]))
    assert (result.status, result.words[-1].error) == ("scored", "omitted")
    assert result.words_correct_per_minute == pytest.approx(whole.words_correct_per_minute, abs=3)


def test_a_title_counts_and_a_closing_line_change_no_figure(scripted):
    words = START.split()
    lines = [f"{' '.join(words[n : n + 10])}\t{len(words[: n + 10])}" for n in range(0, COUNT, 10)]
    pasted = "\n".join(["Feeding The Ducks", "by Ann Lee", "", *lines])
    pasted = "\n".join([pasted, "The End"])
    plain, result = (scripted(START, text, timed=60) for text in (START, pasted))
    assert (result.status, result.reading) == ("scored", plain.reading)


def test_a_timed_recording_may_stop_inside_a_word_when_its_time_is_up(scripted):
    samples = perform(START)[: -round((EDGE_SECONDS + 0.2) * RATE)]
    result = scripted(samples, PASSAGE, timed=round(len(samples) / RATE))
    last = [word for word in result.words if word.start is not None][-1]
    assert (result.status, last.text, last.error) == ("scored", "bridge.", "none")


def test_a_word_not_begun_within_three_seconds_is_late(scripted):
    result = scripted("The old farmer <4> walked down <2> to the river", PASSAGE, timed=60)
    assert [word.text for word in result.words if word.late] == ["walked"]
    assert (result.reading.words_attempted, result.reading.words_correct) == (8, 7)


def test_another_passage_is_off_the_prompt_when_timed_too(scripted):
    result = scripted(TALK, PASSAGE, timed=60)
    assert (result.status, result.reading.words_correct) == ("off_prompt", 0)


@pytest.mark.parametrize(
    ("prompt", "timed"),
    [(PASSAGE, 1), (PASSAGE, 601), (PASSAGE, np.nan), (PASSAGE, "yes"), (None, 60)],
)
def test_a_time_that_is_none_or_has_no_passage_is_an_error(scripted, prompt, timed):
    result = scripted("hello", prompt, timed=timed)
    assert (result.status, codes(result)) == ("error", ["bad_timed"])


@pytest.mark.parametrize("source", ["prompt", "transcript"])
def test_fillers_are_counted_and_no_word_takes_their_time(scripted, source):
    text = "I think that my favourite place is the park"
    said = "I think, um, that my favourite place is, um, the park"
    clean, result = (scripted(own, **{source: text}) for own in (text, said))
    assert (errors(result), clean.delivery.fillers, result.delivery.fillers) == (["none"] * 9, 0, 2)
    assert not [
        word
        for word in result.words
        for filler in result.filled_pauses
        if word.start < filler.end and filler.start < word.end
    ]
    assert result.delivery.speech_seconds == pytest.approx(clean.delivery.speech_seconds, abs=0.1)
    assert result.delivery.mean_run < clean.delivery.mean_run


def test_a_word_that_sounds_like_a_filler_stays_a_word_of_its_prompt(scripted):
    result = scripted("we saw um big dog", "We saw a big dog")
    assert (result.delivery.fillers, result.completeness) == (0, 1)


def test_speech_that_a_transcript_leaves_out_is_one_insertion_and_is_doubted(scripted):
    first, second = SENTENCES[:2]
    text = f"{first}. {second}"
    whole, result = (scripted(own, transcript=text) for own in (text, f"{first}. {TALK}. {second}"))
    assert (whole.status, result.status) == ("scored", "review")
    assert "unclear" in codes(result)
    assert (result.text, errors(result).count("inserted")) == (text, 1)


@pytest.mark.parametrize("said", [START, SENTENCES[0]], ids=["three phrases", "one phrase"])
def test_words_that_only_the_transcript_has_are_not_shown(scripted, said):
    result = scripted(said, transcript=f"{said} thanks for watching")
    assert (result.text, set(errors(result)), total(result)) == (said, {"none"}, 10)


def test_a_second_voice_in_an_answer_goes_to_a_person(scripted):
    result = scripted(f"{{{SENTENCES[0]}}}. {SENTENCES[1]}", transcript=". ".join(SENTENCES[:2]))
    assert result.status == "review"
    assert "other_voice" in codes(result)


@pytest.mark.parametrize(
    ("text", "silence"), [("I don't know. Sorry", 27), ("Yes", 0), (SENTENCE, 20)]
)
def test_too_little_speech_goes_to_a_person(scripted, text, silence):
    answered, read = (scripted(f"{text} <{silence}>", own, text) for own in (None, text))
    assert (answered.status, read.status) == ("review", "scored")
    assert "too_little_speech" in codes(answered)


def test_a_title_that_is_read_does_not_start_the_clock(scripted):
    text = f"A Shopping Trip\n\n{START}."
    plain, titled = (
        scripted(own, text, timed=60) for own in (START, f"a shopping trip <4> {START}")
    )
    assert titled.reading == plain.reading


def test_a_recording_that_starts_after_the_reading_goes_to_a_person(scripted):
    samples = perform(START.split(maxsplit=2)[2])
    late, skipping = (
        scripted(own, START) for own in (samples[round(EDGE_SECONDS * RATE) :], samples)
    )
    assert ("cut_off" in codes(late), "cut_off" in codes(skipping)) == (True, False)


def test_a_reading_that_runs_into_more_talk_than_itself_is_still_found(scripted):
    talk = re.sub(r"[.,]", "", TALK)
    result = scripted(f"Hello. {talk} {talk} {SENTENCE} {talk}", SENTENCE)
    assert {word.error for word in result.words if word.in_prompt} == {"none"}
