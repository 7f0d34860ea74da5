"""Inputs that break other scorers, put to the shipped model as synthetic speech."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sse_py.features.analysis import FORGIVEN_PHONES
from sse_py.tables.table import read_table
from sse_py.train.perturb import coloured_noise
from tests.speech import PASSAGE, RATE, encode, real_speech, save, say

SENTENCE = "My sister plays tennis every day"
GRADED = ("scored", "review")


@pytest.fixture
def assess(scorer):
    def assess(said, prompt=None, **options):
        samples = say(said) if isinstance(said, str) else said
        return scorer.score(samples, prompt or said, sample_rate=RATE, **options)

    return assess


def errors(assessment):
    return [word.error for word in assessment.words]


def total(assessment):
    return assessment.scores["total"].value


def codes(assessment):
    return [reason.code for reason in assessment.reasons]


def test_a_clear_reading_scores_high_with_no_error(assess):
    result = assess(SENTENCE)
    assert (result.status, result.completeness) == ("scored", 1)
    assert errors(result) == ["none"] * 6
    assert total(result) > 8
    assert 120 < result.words_correct_per_minute < 240


def test_a_score_is_the_same_alone_and_among_long_and_short_recordings(assess):
    alone = assess(SENTENCE)
    texts = [PASSAGE, SENTENCE, "hello", SENTENCE]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(assess, [say(text) for text in texts], texts))
    assert together[1] == together[3] == alone


@pytest.mark.parametrize("times", [1, 8], ids=["40 seconds", "5 minutes"])
def test_every_word_of_a_long_reading_is_timed_and_scored(assess, times):
    samples = np.tile(say(PASSAGE, slowness=1.7), times)
    result = assess(samples, " ".join([PASSAGE] * times))
    words = [word for word in result.words if word.in_prompt]
    assert len(words) == 70 * times
    assert all(word.start < word.end and 0 <= word.accuracy <= 10 for word in words)
    assert [word.start for word in words] == sorted(word.start for word in words)
    assert words[-1].end > len(samples) / RATE - 1
    assert all(0 <= s.low <= s.value <= s.high <= 10 for s in result.scores.values())
    assert total(result) > 7


@pytest.mark.parametrize(
    ("said", "prompt"), [("orange", "sit"), ("see you tomorrow", "close the door")]
)
def test_other_words_are_off_prompt_and_the_prompt_is_not_echoed(assess, said, prompt):
    result = assess(said, prompt)
    assert (result.status, total(result), result.completeness) == ("off_prompt", 0, 0)
    assert not any(phone.heard for word in result.words if word.in_prompt for phone in word.phones)
    assert result.words[-1].error == "inserted"


@pytest.mark.parametrize(("text", "phone"), [("night time", "T"), ("black cat", "K")])
def test_a_doubled_consonant_stays_two_phones(assess, text, phone):
    first, second = assess(text).words
    assert first.phones[-1].phone == second.phones[0].phone == phone
    assert first.phones[-1].start < first.phones[-1].end <= second.phones[0].start
    assert first.error == second.error == "none"


def test_half_a_sentence_is_half_complete(assess):
    result = assess("my sister plays", SENTENCE)
    assert result.completeness == 0.5
    assert errors(result) == ["none"] * 3 + ["omitted"] * 3
    assert (result.words[-1].start, result.words[-1].end) == (None, None)
    assert 3 < total(result) < 6


def test_omitted_words_cost_their_share_of_the_score_once(assess):
    whole, half = assess("my sister plays"), assess("my sister plays", SENTENCE)
    said, missing = 11, 11 - FORGIVEN_PHONES
    assert total(half) == pytest.approx(total(whole) * said / (said + missing), abs=0.05)


@pytest.mark.parametrize(
    "said",
    [
        "a, a dog ran park",
        pytest.param(
            "a a dog ran park", marks=pytest.mark.xfail(reason="it is heard as one long a")
        ),
    ],
)
def test_a_repeat_and_two_omissions(assess, said):
    result = assess(said, "A dog ran to the park")
    assert errors(result).count("repeated") == 1
    assert [word.text for word in result.words if word.error == "omitted"] == ["to", "the"]


def test_swapped_words_are_a_miscue(assess):
    result = assess("a red small box", "a small red box")
    assert result.status in GRADED
    assert {"inserted", "omitted"} <= set(errors(result))


@pytest.mark.parametrize(
    "before",
    [
        "answer the ",
        pytest.param("", marks=pytest.mark.xfail(reason="a weak F after silence is misheard")),
    ],
)
def test_one_wrong_phone_scores_low_and_the_others_stay_high(assess, before):
    word = assess(f"{before}felephone", f"{before}telephone").words[-1]
    assert (word.phones[0].phone, word.phones[0].heard, word.phones[0].heard_ipa) == ("T", "F", "f")
    assert word.phones[0].accuracy < 1
    assert all(phone.accuracy > 1.5 and phone.heard == phone.phone for phone in word.phones[1:])
    assert word.error == "mispronounced"


def test_a_dropped_last_phone_is_reported(assess):
    phones = assess("two cat", "two cats").words[-1].phones
    assert [phone.heard for phone in phones] == ["K", "AE", "T", None]


@pytest.mark.parametrize(
    ("prompt", "ways"),
    [
        ("I like either one", ["I like eether one", "I like eyether one"]),
        ("Open the book", ["open the book", "open thee book"]),
        ("We know this route", ["we know this root", "we know this rout"]),
    ],
)
def test_either_accepted_vowel_has_no_penalty(assess, prompt, ways):
    first, second = (assess(said, prompt) for said in ways)
    assert set(errors(first) + errors(second)) == {"none"}
    assert min(word.accuracy for word in first.words + second.words) > 8.5
    assert total(first) == pytest.approx(total(second), abs=0.5)


def test_a_minute_of_other_talk_is_reported_and_no_word_stretches_over_it(assess):
    result = assess(np.concatenate([say("thank you"), *[say(PASSAGE)] * 3]), "Thank you")
    thank, you = (word for word in result.words if word.in_prompt)
    assert thank.start < you.end < 1.5
    assert sum(word.end - word.start for word in result.words if not word.in_prompt) > 45


def test_silence_around_a_reading_moves_its_times_and_not_its_fluency(assess):
    plain = assess("Good evening")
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


def test_numbers_and_abbreviations_map_back_to_the_tokens_as_typed(assess):
    said = "doctor lee paid four dollars and fifty cents on may third. twenty nineteen. didn't she"
    prompt = "Dr. Lee paid $4.50 on May 3rd, 2019 – didn’t she?"
    result = assess(said, prompt)
    assert [word.text for word in result.words] == prompt.replace("– ", "").split()
    assert set(errors(result)) == {"none"}
    assert result.words[3].end - result.words[3].start > 1
    assert not result.reasons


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
def test_the_way_that_a_reading_is_saved_does_not_move_its_score(scorer, tmp_path, kind):
    samples = say(SENTENCE)
    clean = scorer.score(save(tmp_path / "clean.wav", samples), SENTENCE)
    result = scorer.score(SAVERS[kind](tmp_path, samples), SENTENCE)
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


@pytest.mark.parametrize(
    ("said", "prompt"),
    [
        ("we read about henry the eighth", "We read about Henry VIII"),
        ("we met on june fifth", "We met on June 5"),
        ("it was march fifteenth, twenty twenty four", "It was 03/15/2024"),
        (
            "the you ess and the double you aitch oh need eye tea staff",
            "The US and the WHO need IT staff",
        ),
        ("four minus five plus one", "4 − 5 + 1"),
    ],
)
def test_a_right_reading_of_numerals_dates_and_initialisms_is_not_blamed(assess, said, prompt):
    assert errors(assess(said, prompt)) == ["none"] * len(prompt.split())


@pytest.mark.parametrize(
    "said",
    [
        "good morning. how are you",
        "anna. good morning. smiles at a very old friend. how are you",
    ],
)
def test_notes_in_brackets_may_be_read_or_not(assess, said):
    result = assess(said, "[Anna] Good morning. (smiles at a very old friend) How are you? (exit)")
    assert (errors(result), result.completeness) == (["none"] * len(said.split()), 1)
    assert total(result) == pytest.approx(total(assess(said)), abs=0.1)


def test_a_note_that_is_read_is_among_the_words(assess):
    said = "good morning. smiles at a very old friend. how are you"
    result = assess(said, "Good morning. (smiles at a very old friend) How are you? (exit)")
    assert (errors(result), result.completeness) == (["none"] * len(said.split()), 1)


def test_a_word_has_its_syllables_with_their_stress(assess):
    word = assess("answer the telephone").words[-1]
    assert [(s.ipa, s.stressed) for s in word.syllables] == [
        ("ˈtɛ", True),
        ("lə", False),
        ("ˌfoʊn", False),
    ]
    assert (word.syllables[0].start, word.syllables[-1].end) == (word.start, word.end)
    assert [p.ipa for p in word.phones] == [p.heard_ipa for p in word.phones]


def test_a_guess_is_told_in_ipa(assess):
    assert "/ˈblɔɹə/" in assess("hello blorra").reasons[0].message


def test_a_real_readers_roman_numeral_is_right(scorer):
    audio = real_speech("LibriSpeech", "163-122947-0000")
    assert errors(scorer.score(audio, "Chapter VII. Our Virtues")) == ["none"] * 4


def test_a_sound_is_reported_as_another_only_in_a_word_that_is_marked(scorer):
    rows = read_table(real_speech("accents", "table")).rows[:6]
    words = [w for row in rows for w in scorer.score(row.audio, row.get("text")).words]
    differing = {
        w.error for w in words if w.in_prompt and any(p.heard != p.phone for p in w.phones)
    }
    assert "mispronounced" in differing
    assert "none" not in differing
