"""Rates, runs and fillers, and the fluency of open answers."""

import numpy as np
import pytest

from sse_py.assess.assessment import Pause, PhoneResult, WordResult
from sse_py.assess.delivery import delivery_of
from sse_py.assess.fillers import without_written_fillers
from sse_py.assess.pace import pauses
from sse_py.audio.decode import load_audio
from sse_py.train.perturb import change_voice
from tests.speech import RATE, real_reading, say, spoken_filler

LEARNERS = ("000240060", "000240031", "000240010")


def word(start, error="none", text="banana"):
    """Half a second with two vowels."""
    phones = [
        PhoneResult(phone=p, heard=p, ipa=p, heard_ipa=p, start=start + at, end=start + at + 0.25)
        for p, at in (("AH", 0), ("AE", 0.25))
    ]
    return WordResult(text=text, error=error, start=start, end=start + 0.5, phones=phones)


def test_delivery_by_hand():
    words = [word(1), word(1.5), word(3, "repeated"), word(3.5), word(4.25), word(6.5)]
    fillers = [Pause(start=4, end=4.25), Pause(start=5.5, end=6.4)]
    silent = pauses(words, fillers)
    assert [(own.start, own.end) for own in silent] == [(2, 3), (4.75, 5.5)]
    assert delivery_of(words, len(silent), fillers, seconds=6).model_dump() == {
        "speech_seconds": 3,
        "words_per_minute": 50,
        "syllables_per_second": 4,
        "mean_run": 1.2,
        "pauses_per_minute": 20,
        "fillers": 2,
    }


def test_a_filler_that_whisper_wrote_down_is_no_word():
    words, fillers = without_written_fillers([word(0, text="Um,"), word(1, text="umbrella")])
    assert ([own.text for own in words], fillers) == (["umbrella"], [Pause(start=0, end=0.5)])


@pytest.fixture(scope="module")
def answer(scorer):
    """Three sentences of a real learner, their text, and where every third word starts."""
    audios, texts = zip(*map(real_reading, LEARNERS), strict=True)
    samples, text = np.concatenate(list(map(load_audio, audios))), ". ".join(texts)
    words = scorer.score(samples, text, sample_rate=RATE).words
    return samples, text, [round(own.start * RATE) for own in words[2::3]]


def with_inserts(samples, cuts, insert):
    first, *rest = np.split(samples, cuts)
    return np.concatenate([first, *(np.r_[insert, part] for part in rest)])


def um(samples):
    sound = spoken_filler("Um,", voice="ljspeech")
    return np.pad(sound * np.abs(samples).max() / np.abs(sound).max() / 2, RATE // 8)


@pytest.fixture(scope="module", params=["a prompt", "no prompt"])
def filled(scorer, answer, request):
    """The answer's assessment as it is and with fillers, and those fillers' times."""
    samples, text, cuts = answer
    insert = um(samples)
    clean, result = (
        scorer.score(own, text if request.param == "a prompt" else None, sample_rate=RATE)
        for own in (samples, with_inserts(samples, cuts, insert))
    )
    starts = np.array(cuts) + np.arange(len(cuts)) * len(insert)
    return clean, result, np.column_stack([starts, starts + len(insert)]) / RATE


def test_fillers_are_counted(filled):
    clean, result, spans = filled
    assert clean.delivery.fillers == 0
    assert 0.7 * len(spans) <= result.delivery.fillers == len(result.filled_pauses) <= len(spans)
    assert result.delivery.mean_run < clean.delivery.mean_run


def test_fillers_are_not_words(filled, request):
    _, result, spans = filled
    if result.text_source == "transcript":
        request.applymarker(pytest.mark.xfail(reason="one of six is missed, and becomes 'bottom'"))
    said = [own for own in result.words if own.start is not None]
    assert not [own for own in said for start, end in spans if start < own.start < own.end < end]


@pytest.mark.xfail(reason="the aligner draws the L of 'ladder' out over the pause before it")
def test_no_word_takes_in_the_time_of_a_filler(filled):
    clean, result, spans = filled
    said = [own for own in result.words if own.start is not None]
    assert not [own for own in said for middle in spans.mean(1) if own.start < middle < own.end]
    assert result.delivery.speech_seconds == pytest.approx(clean.delivery.speech_seconds, abs=1)


@pytest.mark.xfail(strict=True, reason="one of three is missed, and Whisper writes it as 'all'")
def test_fillers_in_a_voices_own_sentence_do_not_become_words(scorer):
    text = "I think, um, that my favourite place is, uh, the park. We go there, um, every Sunday"
    result = scorer.score(say(text, 1.3, "ljspeech"), sample_rate=RATE)
    assert (result.delivery.fillers, len(result.words)) == (3, 14)


def test_a_learners_drawn_out_word_in_the_run_of_an_answer_is_no_filler(scorer):
    result = scorer.score(real_reading("024500228")[0])
    assert result.text.startswith("Where are you going")
    assert result.delivery.fillers == 0


def test_a_word_that_sounds_like_a_filler_stays_a_word_of_its_prompt(scorer):
    text = "The arm. Ah. Um. A car"
    result = scorer.score(say(text, slowness=1.8), text, sample_rate=RATE)
    assert (result.delivery.fillers, result.completeness) == (0, 1)


@pytest.fixture(scope="module")
def as_read(scorer, answer):
    return fluency_of(scorer, answer[0])


def fluency_of(scorer, samples):
    return scorer.score(samples, sample_rate=RATE).scores["fluency"].value


@pytest.mark.parametrize("flaw", ["pauses", "fillers", "slowness"])
def test_an_open_answer_loses_fluency_step_by_step(scorer, answer, as_read, flaw):
    samples, _, cuts = answer
    insert = um(samples) if flaw == "fillers" else np.zeros(RATE, np.float32)
    worse = [with_inserts(samples, own, insert) for own in (cuts[::2], cuts)]
    if flaw == "slowness":
        worse = [change_voice(samples, 1, tempo) for tempo in (0.8, 0.6)]
    found = [as_read, *(fluency_of(scorer, own) for own in worse)]
    assert np.diff(found).max() < -0.1


@pytest.mark.parametrize(
    ("text", "silence"),
    [("I don't know. Sorry", 27), ("Yes", 0), ("My sister plays tennis every day", 20)],
)
def test_too_little_speech_goes_to_a_person(scorer, text, silence):
    samples = np.pad(say(text), (0, silence * RATE))
    answered, read = (scorer.score(samples, own, sample_rate=RATE) for own in (None, text))
    assert answered.status == "review"
    assert "too_little_speech" in [reason.code for reason in answered.reasons]
    assert "too_little_speech" not in [reason.code for reason in read.reasons]
