"""A session gives what `score` gives, and hears each stretch once."""

import numpy as np
import pytest

from sse_py.audio.decode import load_audio
from sse_py.tables.table import read_table
from tests.assess import scripted as stand_ins
from tests.assess.readings import SENTENCE, TALK
from tests.assess.results import codes, marked, share, total
from tests.speech import PASSAGE, RATE, real_reading, real_speech, say

THREE = ". ".join(PASSAGE.split(". ")[:3])


def streamed(scorer, samples, size, *text, **options):
    session = scorer.session(*text, **options)
    for first in range(0, len(samples), size):
        part = samples[first : first + size]
        session.accept(part[:, None] if size == RATE else part)
    return session.finish()


@pytest.mark.parametrize(
    ("size", "rate", "options"),
    [
        (317, RATE, {"text": THREE}),
        (4410, 44100, {"text": PASSAGE, "timed": 10}),
        (RATE, 8000, {"choices": [THREE, SENTENCE]}),
        (5 * RATE, RATE, {}),
    ],
    ids=["prompt", "timed", "choices", "open"],
)
def test_a_stream_has_the_result_of_its_file(scorer, size, rate, options):
    said = say(THREE)
    times = np.arange(len(said) * rate // RATE) * RATE / rate
    samples = (np.interp(times, np.arange(len(said)), said) * 2**15).astype(np.int16)
    whole = scorer.score(samples, sample_rate=rate, **options)
    assert whole.scores
    assert streamed(scorer, samples, size, sample_rate=rate, **options) == whole


def test_fillers_talk_and_told_words_are_encoded_once(scripted, monkeypatch):
    encoded, encode = [], stand_ins.ToneEncoder.encode
    monkeypatch.setattr(
        stand_ins.ToneEncoder,
        "encode",
        lambda own, waves: encoded.extend(waves) or encode(own, waves),
    )
    said = f"{{{TALK}}}. My sister, um, plays <2.5> {{tennis}}. every day. {TALK}"
    result = scripted(said, SENTENCE)
    assert (marked(result, "told"), result.delivery.fillers) == (["tennis"], 1)
    assert 0.8 < sum(map(len, encoded)) / RATE / result.duration <= 1


@pytest.mark.parametrize(
    ("options", "samples", "code"),
    [
        ({"text": "..."}, np.zeros(9), "bad_prompt"),
        ({"text": SENTENCE}, np.full(9, np.nan), "bad_audio"),
        ({"text": SENTENCE}, np.zeros((9, 2)), "bad_audio"),
        ({"text": SENTENCE}, b"\0\0", "bad_audio"),
        ({"text": SENTENCE, "sample_rate": 16}, np.zeros(9), "bad_audio"),
        ({"text": SENTENCE, "sample_rate": 1000}, np.zeros(601_001), "too_long"),
    ],
)
def test_a_fault_is_the_sessions_error_whatever_follows(scorer, options, samples, code):
    session = scorer.session(**options)
    for part in (samples, say(SENTENCE)):
        session.accept(part)
    assert (session.finish().status, codes(session.finish())) == ("error", [code])


def test_a_session_without_audio_has_no_speech_and_takes_none_once_it_is_finished(scorer):
    session = scorer.session(SENTENCE)
    assert session.finish().status == "no_speech"
    with pytest.raises(ValueError, match="finished"):
        session.accept(np.zeros(9))


def test_a_thump_changes_few_scores(scorer, assess_real):
    times, outcomes = np.arange(3 * RATE // 10) / RATE, []
    keys = ("000240031", "000240010", "000480108", "005750290", "020020285", "028970052")
    for number, key in enumerate(keys):
        audio, text = real_reading(key)
        samples = load_audio(audio)
        thump = np.sin(2 * np.pi * 80 * times) * np.exp(-5 * times) * samples.std()
        parts = [thump * 10 ** ((26 + 3 * number) / 20), samples][:: (-1) ** number]
        struck, clean = (
            scorer.score(np.concatenate(parts), text, sample_rate=RATE),
            assess_real(key),
        )
        is_near = struck.scores and abs(total(struck) - total(clean)) < 0.5
        outcomes.append((key, is_near and "unfamiliar" not in codes(struck)))
    assert share(outcomes) > 0.8


def test_long_silences_cost_fluency(assess):
    def fluency(seconds):
        parts = [np.pad(say(own), (0, seconds * RATE)) for own in THREE.split(". ")]
        return assess(np.concatenate(parts), THREE).scores["fluency"].value

    assert fluency(0) - 1 > fluency(9) > fluency(30)


@pytest.mark.parametrize("corpus", ["an4", "vowels"])
def test_most_clean_words_alone_are_scored(scorer, corpus):
    rows = [r for r in read_table(real_speech(corpus, "table")).rows if " " not in r.get("text")]
    results = [scorer.score(row.audio, row.get("text")) for row in rows[:: len(rows) // 30]]
    assert share((result.id, result.status == "scored") for result in results) >= 0.75
