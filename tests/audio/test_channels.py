import numpy as np
import pytest

from sse_py.core.errors import UserError
from sse_py.experiments import channels as conditions
from sse_py.train.perturb import in_a_room, reverberate, toward_learner
from tests.speech import RATE, save


def tones(*hertz):
    times = np.arange(RATE) / RATE
    return sum(0.2 * np.sin(2 * np.pi * f * times) for f in hertz).astype(np.float32)


def decibels(samples, hertz):
    return 20 * np.log10(np.abs(np.fft.rfft(samples, RATE))[hertz] + 1e-9)


def test_a_telephone_passes_its_band_alone():
    heard = conditions.telephone(tones(100, 1000, 6000), np.random.default_rng(0))
    assert len(heard) == RATE
    assert decibels(heard, 1000) == pytest.approx(decibels(tones(1000), 1000), abs=1)
    assert max(decibels(heard, 100), decibels(heard, 6000)) < decibels(heard, 1000) - 40


def test_a_short_noise_recording_is_looped_and_mixed_at_10_db(tmp_path):
    save(tmp_path / "hum.wav", tones(3000)[:4000])
    mix = conditions.real_noise(conditions.noise_files(tmp_path))
    heard = mix(tones(500), np.random.default_rng(0))
    assert decibels(heard, 500) - decibels(heard, 3000) == pytest.approx(10, abs=0.2)


def test_a_file_that_is_no_noise_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("birds and wind")
    with pytest.raises(UserError, match=r"notes\.txt cannot be used"):
        conditions.load_noise(tmp_path / "notes.txt")


def test_an_echo_follows_the_direct_sound_and_does_not_delay_it():
    heard = reverberate(np.array([0, 1, 0, 0, 0.0]), np.array([0, 0, 1, 0, 0.5]))
    np.testing.assert_allclose(heard, [0, 1, 0, 0.5, 0], atol=1e-6)
    click = np.eye(1, RATE, 100)[0]
    tail = conditions.reverberation(click, np.random.default_rng(0))[100 + RATE // 20 :]
    assert (tail**2).sum() > 1e-3


@pytest.mark.parametrize(
    "change", [lambda samples, rng: in_a_room(samples, 1, rng), toward_learner]
)
def test_perturbations_are_seeded_and_keep_the_samples_finite(change):
    for seed in range(12):
        first, again = (change(tones(220, 900), np.random.default_rng(seed)) for _ in range(2))
        np.testing.assert_array_equal(first, again)
        assert np.isfinite(first).all()
        assert 0.01 < first.std() < 10
