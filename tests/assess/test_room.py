"""Whose speech is scored, and how much of it: other talk, other voices and timed readings."""

import numpy as np
import pytest

from sse_py.audio.decode import load_audio
from sse_py.report.alignments import write_textgrid
from tests.speech import PASSAGE, RATE, real_reading, real_speech, say

SENTENCES = PASSAGE.rstrip(".").split(". ")
TALK = (
    "Put your bags under the table and sit quietly. Tomorrow we shall visit a museum. Remember to "
    "bring some lunch. Who has finished the homework. Open that window please"
)


@pytest.fixture
def assess(scorer, tmp_path):
    def assess(parts, prompt=PASSAGE, **options):
        result = scorer.score(np.concatenate(parts), prompt, sample_rate=RATE, **options)
        write_textgrid(result, tmp_path / "times that overlap would be refused.TextGrid")
        return result

    return assess


def teacher(text):
    return say(text, voice="ljspeech")


def silence(seconds):
    return np.random.default_rng(0).normal(0, 1e-3, int(seconds * RATE))


def total(result):
    return result.scores["total"].value


def marked(result, *errors):
    return [word.text for word in result.words if word.error in errors]


def words_in(sentences):
    return len(" ".join(sentences).split())


def test_a_real_weak_reader_does_not_get_the_score_of_whoever_repeats_the_sentence(scorer, assess):
    (weak, text), (good, _) = map(real_reading, ("070010003", "000240060"))
    result = assess([load_audio(weak), load_audio(good)], text)
    assert total(result) == pytest.approx(total(scorer.score(weak, text)), abs=0.5)
    assert (result.status, result.reasons[0].code) == ("review", "other_voice")


def test_a_real_readers_worst_words_are_not_taken_for_talk(scorer):
    result = scorer.score(*real_reading("096090027"))
    assert result.completeness == 1


def test_real_talk_after_a_real_reading_is_one_insertion(scorer, assess):
    audio, text = real_reading("020020285")
    talk = [load_audio(real_speech("LibriSpeech", f"118-47824-000{n}")) for n in (1, 2)]
    alone, result = scorer.score(audio, text), assess([load_audio(audio), *talk], text)
    assert total(result) == pytest.approx(total(alone), abs=0.3)
    assert [word.text for word in result.words[:-1] if word.was_said] == text.split()
    assert [word.in_prompt for word in result.words] == [True] * len(alone.words) + [False]


def test_a_real_reader_who_goes_on_with_other_sentences_repeats_nothing(assess):
    readings = [real_reading(f"118-47824-00{n:02}") for n in range(1, 13)]
    passage = " ".join(text for _, text in readings[:7])
    alone = assess([load_audio(audio) for audio, _ in readings[:7]], passage)
    result = assess([load_audio(audio) for audio, _ in readings], passage)
    assert marked(result, "repeated") == marked(alone, "repeated")
    assert result.words[-1].error == "inserted"
    assert result.words[-1].end - result.words[-1].start > result.duration - alone.duration - 2


def test_a_real_reader_of_a_long_passage_is_found_again_after_each_missed_sentence(assess):
    readings = [real_reading(f"118-47824-00{n:02}") for n in range(1, 46)]
    read = [reading for number, reading in enumerate(readings[:15]) if number % 3 != 1]
    result = assess([load_audio(a) for a, _ in read], " ".join(text for _, text in readings))
    said = sum(word.was_said for word in result.words)
    assert said == pytest.approx(words_in(text for _, text in read), abs=2)


@pytest.mark.parametrize("voice", ["john", "ljspeech"])
def test_talk_before_inside_and_after_a_reading_is_one_insertion_each(assess, voice):
    first, second = map(say, SENTENCES[:2])
    talk, text = say(TALK, voice=voice), ". ".join(SENTENCES[:2])
    alone, result = assess([first, second], text), assess([talk, first, talk, second, talk], text)
    errors, middle = [word.error for word in alone.words], words_in(SENTENCES[:1])
    expected = ["inserted", *errors[:middle], "inserted", *errors[middle:], "inserted"]
    assert [word.error for word in result.words] == expected
    assert total(result) == pytest.approx(total(alone), abs=0.5)
    assert result.words_correct_per_minute == pytest.approx(alone.words_correct_per_minute, rel=0.1)
    shift = result.words[1].phones[0].start - alone.words[0].phones[0].start
    assert shift == pytest.approx(len(talk) / RATE, abs=0.1)
    assert result.status == alone.status


@pytest.mark.parametrize("timed", [None, 60])
def test_a_teachers_words_around_half_a_passage_supply_none_of_it(assess, timed):
    parts = [teacher("Read this aloud when I say go"), say(". ".join(SENTENCES[:4]))]
    result = assess([*parts, teacher("Stop there, well done")], timed=timed)
    said = [word.text for word in result.words if word.was_said]
    assert said == PASSAGE.split()[: words_in(SENTENCES[:4])]
    assert len(marked(result, "inserted")) == 2
    assert not marked(result, "repeated", "told")


def test_words_that_another_voice_gives_are_told(assess):
    parts = [
        *(say("The old farmer walked down to the"), silence(2), teacher("river")),
        *(say("every morning. He carried a"), silence(2), teacher("basket")),
        *(
            say("basket of bread for the ducks. One day he found a small boat under the"),
            silence(2),
        ),
        teacher("bridge"),
    ]
    result = assess(parts, ". ".join(SENTENCES[:3]), timed=60)
    assert marked(result, "told") == ["river", "basket", "bridge"]
    assert (marked(result, "repeated"), marked(result, "omitted", "inserted")) == (["basket"], [])
    assert result.reading.words_attempted == words_in(SENTENCES[:3])
    assert result.reading.words_correct <= result.reading.words_attempted - 3
    assert "other_voice" not in [reason.code for reason in result.reasons]


@pytest.mark.parametrize(
    ("sentence", "place"),
    [
        *[(0, 6), (2, 8), (3, 2), (4, 4)],
        pytest.param(1, 4, marks=pytest.mark.xfail(reason='a lone "of" is not heard as told')),
    ],
)
def test_a_short_word_that_is_given_and_then_repeated_is_told(assess, sentence, place):
    words = SENTENCES[sentence].split()
    before, after = (say(" ".join(part)) for part in (words[:place], words[place:]))
    result = assess([before, silence(2), teacher(words[place]), after], SENTENCES[sentence])
    assert marked(result, "told") == [words[place]]


def test_of_two_who_read_it_all_the_first_is_scored_and_a_person_is_asked(assess):
    first = say("My sister. plays. tennis. every. day", slowness=1.6)
    result = assess(
        [first, teacher("My sister plays tennis every day")], "My sister plays tennis every day"
    )
    assert (result.status, result.reasons[0].code) == ("review", "other_voice")
    assert [word.end < len(first) / RATE for word in result.words if word.in_prompt] == [True] * 6


def test_one_who_reads_it_twice_is_no_other_voice(assess):
    result = assess([say(SENTENCES[0], 1.4), say(SENTENCES[0])], SENTENCES[0])
    assert marked(result, "repeated") == SENTENCES[0].split()
    assert "other_voice" not in [reason.code for reason in result.reasons]


@pytest.mark.parametrize("text", ["a horse", "the bridge", "two ducks", "my boat", "he painted"])
def test_a_stall_in_a_short_prompt_makes_no_second_voice(assess, text):
    first, second = map(say, text.split())
    result = assess([first, silence(2), second], text)
    assert not marked(result, "told")
    assert "other_voice" not in [reason.code for reason in result.reasons]


def test_a_timed_reading_is_scored_for_the_words_read_in_time(assess):
    read = say(". ".join(SENTENCES[:3]))
    seconds, count = round(len(read) / RATE - 0.7, 1), words_in(SENTENCES[:3])
    alone = assess([read], ". ".join(SENTENCES[:3]))
    result = assess([silence(2), say(PASSAGE)], timed=seconds)
    assert marked(result, "not_reached") == PASSAGE.split()[count:]
    assert total(result) == pytest.approx(total(alone), abs=0.3)
    assert (result.completeness, result.reading.words_attempted) == (1, count)
    assert result.words_correct_per_minute == round(60 * result.reading.words_correct / seconds, 1)
    assert result.words[-1].accuracy is None


def test_one_who_gives_up_is_rated_over_the_whole_minute(assess):
    read, count = say(". ".join(SENTENCES[:3])), words_in(SENTENCES[:3])
    for wait in (0, 50):
        result = assess([read, silence(wait)], timed=60)
        assert (result.reading.seconds, result.reading.words_attempted) == (60, count)
        assert result.words_correct_per_minute == len(marked(result, "none")) >= count - 2


def test_one_who_finishes_is_rated_over_the_time_taken(assess):
    timed, plain = (assess([say(PASSAGE), silence(5)], timed=seconds) for seconds in (60, None))
    assert timed.reading.seconds == pytest.approx(plain.words[-1].end - plain.words[0].start)
    assert (timed.words_correct_per_minute, plain.reading) == (plain.words_correct_per_minute, None)


def test_a_word_not_begun_within_three_seconds_is_late(assess):
    parts = [say("The old farmer"), silence(4), say("walked down"), silence(1), say("to the river")]
    result = assess(parts, timed=60)
    assert [word.text for word in result.words if word.late] == ["walked"]
    assert result.reading.words_correct == len(marked(result, "none")) - 1


def test_another_passage_is_off_the_prompt_when_timed_too(assess):
    result = assess([say(TALK)], timed=60)
    assert (result.status, result.reading.words_correct) == ("off_prompt", 0)


@pytest.mark.parametrize(
    ("prompt", "timed"),
    [(PASSAGE, 1), (PASSAGE, 601), (PASSAGE, np.nan), (PASSAGE, "yes"), (None, 60)],
)
def test_a_time_that_is_none_or_has_no_passage_is_an_error(scorer, prompt, timed):
    result = scorer.score(say("hello"), prompt, timed=timed, sample_rate=RATE)
    assert (result.status, result.reasons[0].code) == ("error", "bad_timed")


def test_a_self_correction_across_other_words_spares_its_neighbours(assess):
    result = assess(
        [say("we went to the ship, sorry, the shop today")], "We went to the shop today"
    )
    *before, shop, today = (word for word in result.words if word.in_prompt)
    assert (shop.error, shop.heard_text) == ("self_corrected", "ship")
    assert all(word.error == "none" for word in [*before, today])
