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
from tests.speech import PASSAGE, RATE, real_reading, real_speech, say

TEXT = "My sister plays tennis every day"


def codes(assessment):
    return {reason.code for reason in assessment.reasons}


def spanish():
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    text = "Buenos días, señoras y señores. Hoy vamos a hablar de la historia de nuestra ciudad."
    return subprocess.check_output(["espeak-ng", "-v", "es", "-s", "140", "--stdout", text])


def test_the_review_rate_sets_who_is_flagged(scorer):
    results = [
        Scorer(scorer.model, review_rate=r).score(say(TEXT), TEXT, sample_rate=RATE) for r in (0, 1)
    ]
    assert [(result.status, codes(result)) for result in results] == [
        ("scored", set()),
        ("review", {"uncertain"}),
    ]
    assert results[0].scores == results[1].scores
    with pytest.raises(UserError, match="from 0 to 1"):
        Scorer(scorer.model, review_rate=10)


@pytest.mark.parametrize("fault", ["clipped", "noisy"])
def test_unusual_audio_goes_to_a_person(scorer, fault):
    clean = say(TEXT)
    noise = coloured_noise(len(clean), np.random.default_rng(0))
    samples = (10 * clean).clip(-1, 1) if fault == "clipped" else add_noise(clean, noise, snr=3)
    result = scorer.score(samples, TEXT, sample_rate=RATE)
    assert result.status == "review"
    assert fault in codes(result)


@pytest.mark.parametrize("text", [TEXT, None])
def test_another_language_goes_to_a_person(scorer, text):
    result = scorer.score(spanish(), text)
    assert result.status == "review"
    assert "not_english" in codes(result)


def test_speech_without_a_prompt_is_scored_against_its_transcript(scorer):
    result, prompted = (scorer.score(say(TEXT), text, sample_rate=RATE) for text in (None, TEXT))
    assert (result.text_source, prompted.text_source) == ("transcript", "prompt")
    assert result.text.lower().rstrip(".") == TEXT.lower()
    assert result.scores["total"].value == pytest.approx(prompted.scores["total"].value, abs=1.5)
    assert [word.accuracy for word in result.words] == [word.accuracy for word in prompted.words]
    assert result.completeness is None


def test_a_long_answer_with_a_silence_gains_no_words(scorer):
    samples = np.concatenate([say(PASSAGE), np.zeros(40 * RATE), say(PASSAGE, slowness=1.5)])
    result = scorer.score(samples, sample_rate=RATE)
    assert len(result.text.split()) == pytest.approx(140, abs=4)
    assert result.words[-1].end > len(samples) / RATE - 1
    assert max(pause.end - pause.start for pause in result.pauses) == pytest.approx(41, abs=0.5)


def test_an_answer_that_repeats_itself_keeps_its_words(scorer):
    result = scorer.score(np.tile(say("the dog ran to the park"), 9), sample_rate=RATE)
    assert result.scores
    assert len(result.words) == pytest.approx(54, abs=6)


def test_an_answer_that_whisper_writes_in_another_script_goes_to_a_person(scorer):
    result = scorer.score(real_reading("096100013")[0])
    assert (result.status, result.text.isascii()) == ("review", True)
    assert "not_english" in codes(result)


UNNOTICED = pytest.mark.xfail(reason="its novelty stays under the limit")


@pytest.mark.parametrize(
    "spoil",
    [pytest.param(way, marks=UNNOTICED) for way in (through_a_wall, robot, overdone_denoising)],
)
def test_unfamiliar_sound_widens_the_interval_and_goes_to_a_person(scorer, spoil):
    audio, text = real_reading("000240060")
    samples = load_audio(audio)
    clean, spoilt = (
        scorer.score(own, text, sample_rate=RATE)
        for own in (samples, spoil(samples, np.random.default_rng(0)))
    )
    assert (clean.status, spoilt.status) == ("scored", "review")
    assert "unfamiliar" in codes(spoilt)
    assert spoilt.scores["total"].std > 1.2 * clean.scores["total"].std


@pytest.fixture(scope="module")
def walled(scorer):
    """Six real readings, each as it is and through a wall."""

    def both(key):
        audio, text = real_reading(key)
        samples = load_audio(audio)
        spoilt = through_a_wall(samples, np.random.default_rng(0))
        return [scorer.score(own, text, sample_rate=RATE) for own in (samples, spoilt)]

    keys = ("000240031", "000240010", "000480108", "005750290", "020020285", "028970052")
    return list(map(both, keys))


def test_most_readings_through_a_wall_get_a_wider_interval(walled):
    assert not any("unfamiliar" in codes(clean) for clean, _ in walled)
    assert np.mean([b.scores["total"].std > a.scores["total"].std for a, b in walled]) > 0.5


@pytest.mark.xfail(reason="three of the six do")
def test_most_readings_through_a_wall_go_to_a_person(walled):
    assert np.mean([spoilt.status == "review" for _, spoilt in walled]) > 0.5


def test_natives_on_their_own_microphones_are_not_unfamiliar(scorer):
    rows = read_table(real_speech("accents", "table")).rows
    natives = [row for row in rows if row.get("first_language") == "english"][::17]
    assert [scorer.score(row.audio, row.get("text")).status for row in natives] == ["scored"] * 4


def test_chunks_cover_the_speech_once_and_fit_whisper():
    stretches = [(0, RATE), (2 * RATE, 70 * RATE), (200 * RATE, 201 * RATE)]
    found = list(chunks(stretches))
    covered = np.zeros(202 * RATE, int)
    for start, end in found:
        covered[start:end] += 1
        assert end - start <= MAX_CHUNK_SAMPLES + RATE
    assert covered.max() == 1
    assert all(covered[start:end].all() for start, end in stretches)


def test_a_speakers_grade_is_surer_than_a_response_and_ignores_a_dead_microphone(scorer):
    good, dead = (scorer.score(x, TEXT, sample_rate=RATE) for x in (say(TEXT), np.zeros(RATE)))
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


def test_a_reading_refused_in_bad_audio_has_no_score_and_enters_no_grade(scorer):
    good = scorer.score(say(TEXT), TEXT, sample_rate=RATE)
    clipped = (10 * say("see you tomorrow")).clip(-1, 1)
    refused = scorer.score(clipped, "Close the door", sample_rate=RATE)
    assert (refused.status, codes(refused)) == ("review", {"clipped", "off_prompt"})
    assert (refused.scores, refused.completeness) == (None, None)
    grade = grade_speaker("ann", [good, refused], scorer.model, 0.1)
    assert grade.scores["total"].value == good.scores["total"].value
