"""A cut word is not blamed, and an unknown name excuses no other speech."""

import pytest

from sse_py.audio.decode import load_audio
from sse_py.tables.table import read_table
from tests.assess.results import codes, errors, share, word_of
from tests.speech import RATE, real_reading, real_speech, save, say


def test_a_real_word_that_the_recording_cuts_is_seldom_blamed(scorer, assess_real):
    outcomes = {}
    for key, start, end, place in [("000940012", 0.9, 9, 0), ("020300147", 0, 2.68, -1)]:
        audio, text = real_reading(key)
        samples = load_audio(audio)[round(start * RATE) : round(end * RATE)]
        cut = scorer.score(samples, text, sample_rate=RATE)
        assert "cut_off" not in codes(assess_real(key))
        outcomes[key] = "cut_off" in codes(cut) and errors(cut)[place] == "none"
    row = read_table(real_speech("accents", "table")).rows[0]
    samples, text = load_audio(real_speech("accents", "english10")), row.get("text")
    word = word_of(scorer.score(samples, text, sample_rate=RATE), "plastic")
    end = (word.start + word.end) / 2
    timed = scorer.score(samples[: round(end * RATE)], text, timed=round(end), sample_rate=RATE)
    outcomes["timed"] = (timed.status, word_of(timed, "plastic").error) == ("scored", "none")
    assert share(outcomes.items()) >= 0.6


@pytest.mark.parametrize("text", ["Hello Aoife", "Zorblat quimph drazzle"])
def test_guessed_words_do_not_let_any_speech_pass(scorer, text):
    result = scorer.score(say("see you tomorrow my friend"), text, sample_rate=RATE)
    assert result.status == "off_prompt"


def test_two_recordings_that_were_joined_byte_by_byte_are_both_scored(scorer, tmp_path):
    parts = ["My sister plays tennis", "The dog ran home"]
    data = b"".join(save(tmp_path / "part.wav", say(part)).read_bytes() for part in parts)
    assert scorer.score(data, ". ".join(parts)).completeness == 1


def test_a_rare_word_is_not_given_the_doubt_for_quite_another(scorer):
    result = scorer.score(
        say("then we walked to the park"), "Then we snorkelled to the park", sample_rate=RATE
    )
    assert not next(word for word in result.words if word.text == "snorkelled").is_correct
