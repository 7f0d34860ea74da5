"""Planted hesitations and spoilt speech."""

import numpy as np
import pytest

from sse_py.asr.alignment import Alignment
from sse_py.audio.prosody import track_prosody
from sse_py.core.frames import FRAME_SAMPLES, Frames
from sse_py.experiments.channels import unfamiliar_channels
from sse_py.text.phones import PHONE_ID
from sse_py.train.hesitations import (
    MARGIN_FRAMES,
    AlignedSpeech,
    brisk_filler,
    cut_out,
    filler,
    plant_fillers,
)
from tests.speech import RATE, say

HERTZ = 160


def speech_of(phones):
    """A buzz, cut into words of one phone and ten frames."""
    spans = [(n, PHONE_ID[phone], 5 + 10 * n, 15 + 10 * n) for n, phone in enumerate(phones)]
    frames = 10 * len(phones) + 10
    buzz = np.arange(frames * FRAME_SAMPLES) * HERTZ / RATE % 1 - 0.5
    return AlignedSpeech(buzz.astype(np.float32), Alignment.of(spans), np.full(frames, HERTZ))


def test_words_are_cut_out_with_a_margin_from_the_untrimmed_recording():
    alignment, unused = speech_of(["AH"] * 6).alignment, np.zeros((70, 2))
    numbered = np.arange(100).repeat(FRAME_SAMPLES)
    speech = AlignedSpeech.of(numbered, Frames(unused, unused, unused, offset=5), alignment)
    frames = cut_out(speech, range(2, 4), {}).reshape(-1, FRAME_SAMPLES).max(1)
    assert frames[[0, -1]] == pytest.approx([30 - MARGIN_FRAMES, 49 + MARGIN_FRAMES], rel=0.01)


@pytest.mark.parametrize("make", [filler, brisk_filler])
@pytest.mark.parametrize("seed", range(4))
def test_a_filler_is_long_and_near_the_speakers_pitch(make, seed):
    sound = make(speech_of(["AH", "M", "S"]), np.random.default_rng(seed))
    hertz = track_prosody(sound)[:, 0]
    assert 0.2 <= len(sound) / RATE <= 1
    assert 0.65 < np.median(hertz) / HERTZ < 1.1
    assert make(speech_of(["S", "IY"]), np.random.default_rng(seed)) is None


@pytest.mark.parametrize("seed", range(4))
def test_planted_fillers_have_a_label_for_each_frame(seed):
    speech = speech_of(["AH", "M"] * 20)
    samples, labels = plant_fillers(speech, np.random.default_rng(seed))
    assert len(samples) / FRAME_SAMPLES == pytest.approx(len(labels), abs=1)
    assert 10 <= labels.sum() <= len(labels) - len(speech.hertz)


def test_every_way_of_spoiling_changes_the_sound_and_keeps_its_length():
    samples, rng = say("My sister plays tennis every day"), np.random.default_rng(0)
    spoilt = [channel(samples, rng) for channel in unfamiliar_channels([]).values()]
    for own in spoilt:
        shared = min(len(own), len(samples))
        assert len(own) == pytest.approx(len(samples), rel=0.05)
        assert np.corrcoef(own[:shared], samples[:shared])[0, 1] < 0.98
