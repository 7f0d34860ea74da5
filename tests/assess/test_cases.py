"""Inputs that break other scorers, put to the shipped model as synthetic speech."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sse_py.train.perturb import coloured_noise
from tests.assess.readings import SENTENCE
from tests.assess.results import codes, total
from tests.speech import PASSAGE, RATE, encode, save, say

GRADED = ("scored", "review")


def test_a_clear_reading_scores_high(assess):
    result = assess(SENTENCE, SENTENCE)
    assert (result.status, result.completeness) == ("scored", 1)
    assert total(result) > 8
    assert 120 < result.words_correct_per_minute < 240


def test_a_score_is_the_same_alone_and_among_long_and_short_recordings(assess):
    alone = assess(SENTENCE, SENTENCE)
    texts = [PASSAGE, SENTENCE, "hello", SENTENCE]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(assess, [say(text) for text in texts], texts))
    assert together[1] == together[3] == alone


@pytest.mark.parametrize("times", [1, 8], ids=["40 seconds", "5 minutes"])
def test_every_word_of_a_long_reading_is_timed_and_scored(assess, times):
    samples = np.tile(say(PASSAGE, slowness=1.7), times)
    result = assess(samples, " ".join([PASSAGE] * times))
    assert sum(word.in_prompt for word in result.words) == 70 * times
    words = [word for word in result.words if word.was_said]
    assert len(words) >= 0.97 * 70 * times
    assert all(word.start < word.end and 0 <= word.accuracy <= 10 for word in words)
    assert [word.start for word in words] == sorted(word.start for word in words)
    assert words[-1].end > len(samples) / RATE - 1
    assert all(0 <= s.low <= s.value <= s.high <= 10 for s in result.scores.values())
    assert total(result) > 7


def test_other_words_are_off_prompt_and_the_prompt_is_not_echoed(assess):
    pairs = [("orange", "sit"), ("see you tomorrow", "close the door"), ("window", "fish")]
    pairs += [("pencil", "jump"), ("blue", "garden"), ("table", "sheep")]
    results = list(itertools.starmap(assess, pairs))
    assert "scored" not in {result.status for result in results}
    refused = [result for result in results if result.status == "off_prompt"]
    assert len(refused) >= 0.8 * len(pairs)
    for result in refused:
        assert (total(result), result.completeness) == (0, 0)
        assert not any(p.heard for word in result.words if word.in_prompt for p in word.phones)
        assert result.words[-1].error == "inserted"


def test_a_minute_of_other_talk_is_reported_and_no_word_stretches_over_it(assess):
    result = assess(np.concatenate([say("thank you"), *[say(PASSAGE)] * 3]), "Thank you")
    thank, you = (word for word in result.words if word.in_prompt)
    assert thank.start < you.end < 1.5
    assert sum(word.end - word.start for word in result.words if not word.in_prompt) > 45


def test_silence_around_a_reading_moves_its_times_and_not_its_fluency(assess):
    plain = assess("good evening", "Good evening")
    padded = assess(np.pad(say("good evening"), 3 * RATE), "Good evening")
    assert padded.words[0].start == pytest.approx(3 + plain.words[0].start, abs=0.06)
    assert padded.scores["fluency"].value == pytest.approx(plain.scores["fluency"].value, abs=0.2)
    assert not padded.pauses


def test_slow_unbroken_speech_has_no_pause_and_a_real_one_is_counted(assess):
    text = "we were away all year"
    assert not assess(say(text, slowness=1.7), text).pauses
    assert len(assess("we were away. all year", text).pauses) == 1


@pytest.mark.parametrize(("said", "word"), [("need", "nede"), ("shaoling", "Xiaoling")])
def test_an_unknown_word_is_guessed_with_a_warning(assess, said, word):
    result = assess(f"I {said} a banana", f"I {word} a banana")
    assert result.status in GRADED
    assert result.words[1].start is not None
    assert any(r.code == "guessed_pronunciation" and word in r.message for r in result.reasons)


def test_a_single_vowel_is_scored(scorer):
    result = scorer.score(say("e", slowness=1.5), phones="IY1", sample_rate=RATE)
    assert result.status in GRADED
    assert [(p.phone, p.heard) for p in result.words[0].phones] == [("IY", "IY")]


def declare_length(path, length):
    data = path.read_bytes()
    path.write_bytes(data[:40] + length.to_bytes(4, "little") + data[44:])
    return path


SAVERS = {
    "48 kHz stereo": lambda d, x: encode(d / "a.wav", x, "pcm_s16le", layout="stereo"),
    "24-bit": lambda d, x: save(d / "a.wav", x, "PCM_24"),
    "float": lambda d, x: save(d / "a.wav", x, "FLOAT"),
    "mp3": lambda d, x: encode(d / "a.mp3", x, "libmp3lame", 44100),
    "m4a": lambda d, x: encode(d / "a.m4a", x, "aac", 44100),
    "webm": lambda d, x: encode(d / "a.webm", x, "libopus"),
    "20 dB quieter": lambda d, x: save(d / "a.wav", x / 10),
    "one silent channel": lambda d, x: save(d / "a.wav", np.stack([0 * x, x], axis=1)),
    "mp3 named wav": lambda d, x: encode(d / "a.wav", x, "libmp3lame", 44100, container="mp3"),
    "no length": lambda d, x: declare_length(save(d / "a.wav", x), 0),
    "length too short": lambda d, x: declare_length(save(d / "a.wav", x), 5000),
    "length too long": lambda d, x: declare_length(save(d / "a.wav", x), 5_000_000),
}


@pytest.mark.parametrize("kind", SAVERS)
def test_the_way_that_a_reading_is_saved_does_not_move_its_score(scorer, assess, tmp_path, kind):
    clean = assess(SENTENCE, SENTENCE)
    result = scorer.score(SAVERS[kind](tmp_path, say(SENTENCE)), SENTENCE)
    assert result.status == clean.status
    assert total(result) == pytest.approx(total(clean), abs=0.3)
    assert result.duration == pytest.approx(clean.duration, abs=0.1)


@pytest.mark.parametrize("text", [SENTENCE, None], ids=["prompt", "no prompt"])
@pytest.mark.parametrize("kind", ["silence", "hiss", "rumble", "hum", "50 ms"])
def test_a_recording_without_speech_has_no_scores(scorer, kind, text):
    samples = {
        "silence": lambda: np.zeros(3 * RATE),
        "hiss": lambda: np.random.default_rng(0).normal(0, 0.1, 3 * RATE),
        "rumble": lambda: coloured_noise(3 * RATE, np.random.default_rng(1)),
        "hum": lambda: 0.3 * np.sin(2 * np.pi * 120 * np.arange(3 * RATE) / RATE),
        "50 ms": lambda: say(SENTENCE)[RATE : RATE + 800],
    }[kind]()
    result = scorer.score(samples, text, sample_rate=RATE)
    assert (result.status, result.scores, result.words) == ("no_speech", None, [])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("empty", "empty"),
        ("text", "not audio"),
        ("a.wav", "truncated"),
        ("a.m4a", "truncated"),
        ("a.mp3", "truncated"),
        ("missing", "no file"),
    ],
)
def test_a_bad_file_is_an_error_with_its_cause(scorer, tmp_path, name, cause):
    (tmp_path / "empty").touch()
    (tmp_path / "text").write_text("Dear teacher, here is my recording.\n")
    for kind in ("24-bit", "m4a", "mp3"):
        path = SAVERS[kind](tmp_path, say(SENTENCE))
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    result = scorer.score(tmp_path / name, SENTENCE)
    assert (result.status, result.scores) == ("error", None)
    assert cause in result.reasons[0].message


@pytest.mark.parametrize(
    ("prompt", "cause"), [("?! …", "punctuation"), ("你好，世界", "not written in English")]
)
def test_a_prompt_without_english_words_is_an_error(assess, prompt, cause):
    result = assess("hello", prompt)
    assert (result.status, codes(result)) == ("error", ["bad_prompt"])
    assert cause in result.reasons[0].message
