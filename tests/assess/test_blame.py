"""A reader is not blamed for the passage's layout, an unknown name, or where the recording ends."""

import pytest

from sse_py.audio.decode import load_audio
from sse_py.tables.table import read_table
from tests.speech import RATE, real_reading, real_speech, save, say


def codes(result):
    return [reason.code for reason in result.reasons]


def errors(result):
    return [word.error for word in result.words]


@pytest.mark.parametrize(
    ("key", "start", "end"), [("000940012", 0.9, 9), ("020300147", 0, 2.68)], ids=["start", "end"]
)
def test_a_word_that_the_recording_cuts_is_not_blamed(scorer, key, start, end):
    audio, text = real_reading(key)
    samples = load_audio(audio)[round(start * RATE) : round(end * RATE)]
    whole, cut = scorer.score(audio, text), scorer.score(samples, text, sample_rate=RATE)
    assert (whole.status, cut.status, codes(cut)) == ("scored", "review", ["cut_off"])
    assert errors(cut) == errors(whole)


@pytest.fixture(scope="module")
def paragraph(scorer):
    audio = real_speech("accents", "english10")
    text = read_table(real_speech("accents", "table")).rows[0].get("text")
    return load_audio(audio), text, scorer.score(audio, text, timed=60)


def test_a_missed_last_word_does_not_cost_the_rest_of_the_minute(scorer, paragraph):
    samples, text, whole = paragraph
    result = scorer.score(
        samples[: round(whole.words[-1].start * RATE)], text, timed=60, sample_rate=RATE
    )
    assert result.words[-1].error == "omitted"
    assert result.words_correct_per_minute == pytest.approx(whole.words_correct_per_minute, abs=8)


def test_a_title_counts_and_a_closing_line_change_no_figure(scorer, paragraph):
    samples, text, whole = paragraph
    words = text.split()
    lines = [f"{' '.join(words[n : n + 10])}\t{len(words[: n + 10])}" for n in range(0, 69, 10)]
    pasted = "\n".join(["Shopping With Stella", "by Ann Lee", "", *lines, "The End"])
    result = scorer.score(samples, pasted, timed=60, sample_rate=RATE)
    assert (result.status, result.reading) == ("scored", whole.reading)


@pytest.mark.parametrize(
    ("timed", "status", "code"), [(60, "review", "ended_early"), (None, "scored", "unfinished")]
)
def test_a_recording_that_stops_half_way_says_so(scorer, paragraph, timed, status, code):
    samples, text, _ = paragraph
    result = scorer.score(samples[: 10 * RATE], text, timed=timed, sample_rate=RATE)
    assert (result.status, codes(result)) == (status, [code])


def test_a_timed_recording_may_stop_inside_a_word_when_its_time_is_up(scorer, paragraph):
    samples, text, whole = paragraph
    word = next(word for word in whole.words if word.text == "plastic")
    end = (word.start + word.end) / 2
    result = scorer.score(samples[: round(end * RATE)], text, timed=round(end), sample_rate=RATE)
    last = [word for word in result.words if word.start is not None][-1]
    assert (result.status, last.text, last.error) == ("scored", "plastic", "none")


@pytest.mark.parametrize("said", ["help. go. stop. yes", "one help. two go. three stop. four yes"])
def test_labels_may_be_read_or_not(scorer, said):
    result = scorer.score(say(said), "1. help\n2. go\n3. stop\n4. yes", sample_rate=RATE)
    assert errors(result) == ["none"] * len(said.split())


@pytest.mark.parametrize(
    ("said", "name"), [("eefa", "Aoife"), ("shaow ming", "Xiaoming"), ("burr", "Brrr")]
)
def test_a_guessed_word_is_given_the_doubt_if_it_is_said(scorer, said, name):
    read, skipped = (
        scorer.score(
            say(f"then {own} ran to the park"), f"Then {name} ran to the park", sample_rate=RATE
        )
        for own in (said, "")
    )
    assert errors(read) == ["none"] * 6
    assert read.scores["total"].value > 9
    assert errors(skipped)[1] == "omitted"


@pytest.mark.parametrize("text", ["Hello Aoife", "Zorblat quimph drazzle"])
def test_guessed_words_do_not_let_any_speech_pass(scorer, text):
    result = scorer.score(say("see you tomorrow my friend"), text, sample_rate=RATE)
    assert result.status == "off_prompt"


def test_two_recordings_that_were_joined_byte_by_byte_are_both_scored(scorer, tmp_path):
    parts = ["My sister plays tennis", "The dog ran home"]
    data = b"".join(save(tmp_path / "part.wav", say(part)).read_bytes() for part in parts)
    assert scorer.score(data, ". ".join(parts)).completeness == 1
