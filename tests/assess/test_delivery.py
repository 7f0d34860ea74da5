"""Rates, runs and fillers, and the fluency of open answers."""

import numpy as np
import pytest

from sse_py.assess.answer import without_written_fillers
from sse_py.assess.assessment import Assessment, Pause, PhoneResult, WordResult
from sse_py.assess.delivery import delivery_of
from sse_py.assess.pace import pauses
from sse_py.audio.decode import load_audio
from sse_py.train.perturb import change_voice
from tests.assess.results import share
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
    result = Assessment(status="scored", scale=(0, 10))
    words = without_written_fillers([word(0, text="Um,"), word(1, text="umbrella")], result)
    assert [own.text for own in words] == ["umbrella"]
    assert result.filled_pauses == [Pause(start=0, end=0.5)]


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


@pytest.fixture(scope="module")
def clean(scorer, answer):
    """The answer's assessments with its prompt and with none."""
    samples, text, _ = answer
    return [scorer.score(samples, own, sample_rate=RATE) for own in (text, None)]


@pytest.fixture(scope="module")
def filled(scorer, answer):
    """The same with fillers, and those fillers' times."""
    samples, text, cuts = answer
    insert = um(samples)
    samples = with_inserts(samples, cuts, insert)
    starts = np.array(cuts) + np.arange(len(cuts)) * len(insert)
    results = [scorer.score(samples, own, sample_rate=RATE) for own in (text, None)]
    return results, np.column_stack([starts, starts + len(insert)]) / RATE


def test_most_fillers_are_counted(clean, filled):
    results, spans = filled
    for before, result in zip(clean, results, strict=True):
        assert (
            0.6 * len(spans) <= result.delivery.fillers == len(result.filled_pauses) <= len(spans)
        )
        assert result.delivery.mean_run < before.delivery.mean_run


def test_most_fillers_are_no_word_and_no_part_of_one(filled):
    results, spans = filled
    outcomes = [
        (middle, not any(w.start < middle < w.end for w in result.words if w.start is not None))
        for result in results
        for middle in spans.mean(1).tolist()
    ]
    assert share(outcomes) >= 0.6


def test_most_fillers_in_a_voices_own_sentence_do_not_become_words(scorer):
    text = "I think, um, that my favourite place is, uh, the park. We go there, um, every Sunday"
    result = scorer.score(say(text, 1.3, "ljspeech"), sample_rate=RATE)
    assert 1 <= result.delivery.fillers <= 3
    assert 14 <= len(result.words) <= 16


def test_words_are_seldom_taken_for_fillers(scorer, clean):
    """A learner draws a word out, and a prompt's words sound just like fillers."""
    text = "The arm. Ah. Um. A car"
    results = [
        *clean,
        scorer.score(real_reading("024500228")[0]),
        scorer.score(say(text, slowness=1.8), text, sample_rate=RATE),
    ]
    assert share((own.text, not own.delivery.fillers) for own in results) >= 0.75


def fluency_of(scorer, samples):
    return scorer.score(samples, sample_rate=RATE).scores["fluency"].value


@pytest.mark.parametrize("flaw", ["pauses", "fillers", "slowness"])
def test_an_open_answer_loses_fluency_step_by_step(scorer, answer, clean, flaw):
    samples, _, cuts = answer
    insert = um(samples) if flaw == "fillers" else np.zeros(RATE, np.float32)
    worse = [with_inserts(samples, own, insert) for own in (cuts[::2], cuts)]
    if flaw == "slowness":
        worse = [change_voice(samples, 1, tempo) for tempo in (0.8, 0.6)]
    found = [clean[1].scores["fluency"].value, *(fluency_of(scorer, own) for own in worse)]
    assert np.diff(found).max() < -0.1
