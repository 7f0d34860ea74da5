"""Review flags, and speech without a prompt."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from sse_py import Scorer, UserError
from sse_py.assess.speakers import grade_speaker
from sse_py.audio.decode import load_audio
from sse_py.encoders.transcriber import MAX_CHUNK_SAMPLES, chunks
from sse_py.experiments.channels import overdone_denoising, robot, through_a_wall
from sse_py.model.location import SHIPPED_MODEL
from sse_py.tables.table import read_table
from sse_py.train.perturb import add_noise, coloured_noise
from tests.assess.readings import SENTENCE
from tests.assess.results import codes, share
from tests.speech import PASSAGE, RATE, real_reading, real_speech, say


def spanish():
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    text = "Buenos días, señoras y señores. Hoy vamos a hablar de la historia de nuestra ciudad."
    return subprocess.check_output(["espeak-ng", "-v", "es", "-s", "140", "--stdout", text])


def test_the_review_rate_sets_who_is_flagged(scorer):
    results = [
        Scorer(scorer.model, review_rate=r).score(say(SENTENCE), SENTENCE, sample_rate=RATE)
        for r in (0, 1)
    ]
    assert [(result.status, codes(result)) for result in results] == [
        ("scored", []),
        ("review", ["uncertain"]),
    ]
    assert results[0].scores == results[1].scores
    with pytest.raises(UserError, match="from 0 to 1"):
        Scorer(scorer.model, review_rate=10)


@pytest.mark.parametrize("fault", ["clipped", "noisy"])
def test_unusual_audio_goes_to_a_person(scorer, fault):
    clean = say(SENTENCE)
    noise = coloured_noise(len(clean), np.random.default_rng(0))
    samples = (10 * clean).clip(-1, 1) if fault == "clipped" else add_noise(clean, noise, snr=3)
    result = scorer.score(samples, SENTENCE, sample_rate=RATE)
    assert result.status == "review"
    assert fault in codes(result)


@pytest.mark.parametrize("text", [SENTENCE, None])
def test_another_language_goes_to_a_person(scorer, text):
    result = scorer.score(spanish(), text)
    assert result.status == "review"
    assert "not_english" in codes(result)


def test_speech_without_a_prompt_is_scored_against_its_transcript(assess):
    result, prompted = (assess(SENTENCE, text) for text in (None, SENTENCE))
    assert (result.text_source, prompted.text_source) == ("transcript", "prompt")
    assert result.text.lower().rstrip(".") == SENTENCE.lower()
    assert result.scores["total"].value == pytest.approx(prompted.scores["total"].value, abs=1.5)
    assert [word.accuracy for word in result.words] == [word.accuracy for word in prompted.words]
    assert result.completeness is None


def test_a_long_answer_with_a_silence_gains_no_words(scorer):
    samples = np.concatenate([say(PASSAGE), np.zeros(40 * RATE), say(PASSAGE, slowness=1.5)])
    result = scorer.score(samples, sample_rate=RATE)
    assert len(result.text.split()) == pytest.approx(140, abs=4)
    assert result.words[-1].end > len(samples) / RATE - 1
    assert max(pause.end - pause.start for pause in result.pauses) == pytest.approx(41, abs=0.5)


def test_answers_that_repeat_themselves_keep_their_words_or_are_doubted(scorer):
    repeated = {"the dog ran to the park": 9, "my sister plays tennis every day": 3}
    for text, times in repeated.items():
        result = scorer.score(np.tile(say(text), times), sample_rate=RATE)
        assert result.scores
        # Whisper loses count, and then the rest must be shown as speech, or the answer doubted.
        shown = sum(word.error != "inserted" for word in result.words)
        assert shown <= 6 * times
        assert shown >= 6 * (times - 1) or "unclear" in codes(result)
        assert sum(len(word.phones) for word in result.words) >= 16 * times


def test_an_answer_that_whisper_writes_in_another_script_goes_to_a_person(scorer):
    result = scorer.score(real_reading("096100013")[0])
    assert (result.status, result.text.isascii()) == ("review", True)


@pytest.fixture(scope="module")
def spoilt(scorer, assess_real):
    """Real readings, each as it is and with an unfamiliar sound."""

    def both(key, spoil):
        audio, text = real_reading(key)
        samples = spoil(load_audio(audio), np.random.default_rng(0))
        return assess_real(key), scorer.score(samples, text, sample_rate=RATE)

    keys = ("000240031", "000240010", "000480108", "005750290", "020020285", "028970052")
    return [
        *(both(key, through_a_wall) for key in keys),
        *(both("000240060", way) for way in (through_a_wall, robot, overdone_denoising)),
    ]


def test_unfamiliar_sound_mostly_widens_the_interval(spoilt):
    assert share((a.id, "unfamiliar" not in codes(a)) for a, _ in spoilt) >= 0.85
    assert share((a.id, b.scores["total"].std > a.scores["total"].std) for a, b in spoilt) > 0.6


@pytest.mark.xfail(reason="its novelty mostly stays under the limit", raises=AssertionError)
def test_unfamiliar_sound_mostly_goes_to_a_person(spoilt):
    assert share((a.id, b.status == "review" and "unfamiliar" in codes(b)) for a, b in spoilt) > 0.7


def test_natives_on_their_own_microphones_are_not_unfamiliar(scorer):
    rows = read_table(real_speech("accents", "table")).rows
    natives = [row for row in rows if row.get("first_language") == "english"][::17]
    results = [scorer.score(row.audio, row.get("text")) for row in natives]
    assert share((result.id, result.status == "scored") for result in results) >= 0.75


def test_chunks_cover_the_speech_once_and_fit_whisper():
    stretches = [(0, RATE), (2 * RATE, 70 * RATE), (200 * RATE, 201 * RATE)]
    found = list(chunks(stretches))
    covered = np.zeros(202 * RATE, int)
    for start, end in found:
        covered[start:end] += 1
        assert end - start <= MAX_CHUNK_SAMPLES + RATE
    assert covered.max() == 1
    assert all(covered[start:end].all() for start, end in stretches)


def test_a_speakers_grade_is_surer_than_a_response_and_ignores_a_dead_microphone(scorer, assess):
    good, dead = (assess(said, SENTENCE) for said in (SENTENCE, np.zeros(RATE)))
    grade = grade_speaker("ann", [good] * 5 + [dead], scorer.model, 0.1)
    assert (grade.status, grade.responses, grade.scored) == ("scored", 6, 5)
    assert grade.scores["total"].value == good.scores["total"].value
    assert grade.scores["total"].std < good.scores["total"].std
    assert grade_speaker("bob", [good, dead], scorer.model, 0.1).status == "review"
    assert grade_speaker("cy", [dead], scorer.model, 0.1).scores is None


def test_a_newer_or_damaged_model_folder_is_refused_by_name(tmp_path):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    (folder / "scorer.safetensors").write_bytes(b"half")
    with pytest.raises(UserError, match="damaged"):
        Scorer.load(folder)
    (folder / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(UserError, match="newer release"):
        Scorer.load(folder)


def test_a_model_with_another_phone_set_is_refused(tmp_path):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    info = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(info | {"phones": info["phones"][::-1]}))
    with pytest.raises(UserError, match="another phone set"):
        Scorer.load(folder)


def test_a_reading_refused_in_bad_audio_has_no_score_and_enters_no_grade(scorer, assess):
    good = assess(SENTENCE, SENTENCE)
    clipped = (10 * say("see you tomorrow")).clip(-1, 1)
    prompts = ["Close the door", "My sister plays tennis", "We found the box", "The dog ran home"]
    results = [scorer.score(clipped, prompt, sample_rate=RATE) for prompt in prompts]
    refused = [own for own in results if codes(own) == ["clipped", "off_prompt"]]
    assert {own.status for own in results} == {"review"} and len(refused) >= 3
    assert all((own.scores, own.completeness) == (None, None) for own in refused)
    grade = grade_speaker("ann", [good, *refused], scorer.model, 0.1)
    assert grade.scores["total"].value == good.scores["total"].value
