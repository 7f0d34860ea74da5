import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sse_py.audio.level import TARGET_LEVEL, frame_levels, speech_level
from sse_py.audio.segments import MAX_FRAMES, Segmenter, rows_of, segments_of
from sse_py.core.config import SegmentConfig
from sse_py.core.frames import FRAME_SAMPLES
from tests.speech import PASSAGE, RATE, say

CONFIG = SegmentConfig()
FIRST, SECOND = PASSAGE.split(". ")[:2]


def level_of(segment):
    return speech_level(frame_levels(segment.wave))


@settings(max_examples=8)
@given(st.lists(st.integers(0, 9 * RATE), max_size=12))
def test_the_way_that_samples_arrive_changes_no_segment(cuts):
    samples, segmenter = say(f"{FIRST}. {SECOND}. Yes"), Segmenter(CONFIG)
    found = [own for part in np.split(samples, sorted(cuts)) for own in segmenter.accept(part)]
    for own, whole in zip([*found, *segmenter.finish()], segments_of(samples, CONFIG), strict=True):
        assert own.start == whole.start
        np.testing.assert_array_equal(own.wave, whole.wave)


def test_a_segment_depends_on_nothing_outside_it():
    def whole_frames(samples):
        return samples[: len(samples) // FRAME_SAMPLES * FRAME_SAMPLES]

    own, louder = whole_frames(say(FIRST)) / 8, whole_frames(say(SECOND, voice="ljspeech"))
    (alone,) = segments_of(own, CONFIG)
    before, after = segments_of(np.r_[louder, own], CONFIG)
    assert (level_of(before), level_of(after)) == pytest.approx([TARGET_LEVEL] * 2, rel=0.01)
    assert after.start - len(louder) // FRAME_SAMPLES == alone.start
    assert abs(len(after.wave) - len(alone.wave)) <= FRAME_SAMPLES
    np.testing.assert_allclose(after.wave[: 3 * RATE], alone.wave[: 3 * RATE], atol=1e-3)


@pytest.mark.parametrize("decibels", [20, 34])
@pytest.mark.parametrize("place", [0, -1], ids=["before", "after"])
def test_a_thump_does_not_set_the_level(decibels, place):
    samples = np.pad(say(FIRST) / 60, RATE // 4)
    times = np.arange(3 * RATE // 10) / RATE
    thump = np.sin(2 * np.pi * 70 * times) * np.exp(-4 * times) * np.abs(samples).max()
    struck = samples.copy()
    struck[place * len(thump) :][: len(thump)] += thump * 10 ** (decibels / 20)
    clean, found = (
        max(segments_of(own, CONFIG), key=lambda segment: len(segment.wave))
        for own in (samples, struck)
    )
    middle = (clean.start + clean.end) // 2
    sizes = [
        own.wave[(middle - own.start) * FRAME_SAMPLES :][:RATE].std() for own in (clean, found)
    ]
    assert abs(20 * np.log10(sizes[1] / sizes[0])) < 2


def test_speech_without_a_pause_is_cut_and_none_of_it_is_lost():
    samples = np.tile(say(FIRST)[RATE // 2 : -RATE // 2], 14)
    found = segments_of(samples, CONFIG)
    assert max(own.end - own.start for own in found) <= MAX_FRAMES
    assert sum(len(own.wave) for own in found) == pytest.approx(len(samples), abs=FRAME_SAMPLES)


def test_a_long_silence_is_not_encoded_but_keeps_its_time():
    found = segments_of(np.r_[say(FIRST), np.zeros(30 * RATE, np.float32), say(SECOND)], CONFIG)
    assert sum(len(own.wave) for own in found) < 8 * RATE
    assert len(rows_of(found)) == found[-1].end - found[0].start > 30 * 50


@pytest.mark.parametrize("length", [0, 1, RATE])
def test_silence_still_has_a_segment(length):
    (only,) = segments_of(np.zeros(length, np.float32), CONFIG)
    assert not only.is_speech
