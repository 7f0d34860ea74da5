"""Ways to spoil speech far past what the scorer learns from. Only its doubt learns from these.

experiments/channels.py has other ways, for testing.
"""

from collections.abc import Callable

import numpy as np

from sse_py.core.frames import SAMPLE_RATE
from sse_py.train.perturb import (
    add_noise,
    change_voice,
    changing_noise,
    coloured_noise,
    reverberate,
)

Spoiler = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def drowned(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return add_noise(samples, changing_noise(samples, rng), rng.uniform(-7, 5))


def cavernous(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    length = int(rng.uniform(0.8, 3) * SAMPLE_RATE)
    return reverberate(samples, coloured_noise(length, rng, 0.5) * np.logspace(0, -3, length))


def filtered(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Through a response that wanders by tens of dB."""
    spectrum, knots = np.fft.rfft(samples), int(rng.integers(3, 14))
    places = np.linspace(0, 1, len(spectrum)) ** 0.5
    gains = np.interp(places, np.linspace(0, 1, knots), rng.normal(0, rng.uniform(15, 35), knots))
    shaped = np.fft.irfft(spectrum * 10 ** (gains / 20), len(samples))
    return add_noise(shaped, rng.standard_normal(len(samples)), rng.uniform(25, 45))


def distorted(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    level = samples / (samples.std() + 1e-9)
    return np.sin(level * rng.uniform(0.7, 4) + rng.uniform(0, 1.5))


def warbling(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    times, hertz = np.arange(len(samples)), rng.uniform(3, 25)
    step = 2 * np.pi * hertz / SAMPLE_RATE
    return np.interp(times + rng.uniform(0.08, 0.4) / step * np.sin(step * times), times, samples)


def resized(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """In the voice of a far larger or smaller speaker."""
    return change_voice(samples, rng.uniform(1.3, 1.8) ** rng.choice([-1, 1]), 1.0)


def humming(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Beside a buzz or a whistle that jumps in pitch."""
    notes = np.exp(rng.uniform(np.log(50), np.log(1500), rng.integers(1, 12)))
    phase = np.cumsum(notes[np.arange(len(samples)) * len(notes) // len(samples)]) / SAMPLE_RATE
    return add_noise(samples, (phase % 1 - 0.5) ** rng.choice([1, 3, 9]), rng.uniform(-8, 5))


def crackling(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    size = int(rng.integers(30, 1500))
    bursts = np.r_[1, rng.random(len(samples) // size) < rng.uniform(0.05, 0.3)].repeat(size)
    noise = coloured_noise(len(samples), rng) * bursts[: len(samples)]
    return add_noise(samples, noise, rng.uniform(-12, 0))


def aliased(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    step = int(rng.integers(4, 14))
    return samples[::step].repeat(step)[: len(samples)]


def doubled(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With loud, late copies of itself, as in a call that feeds back."""
    delay = int(rng.uniform(0.04, 0.35) * SAMPLE_RATE)
    response = np.zeros(4 * delay)
    response[::delay] = rng.uniform(0.5, 0.95) ** np.arange(4)
    return reverberate(samples, response)


SPOILERS: dict[str, Spoiler] = {
    way.__name__: way
    for way in (
        *(drowned, cavernous, filtered, distorted, warbling),
        *(resized, humming, crackling, aliased, doubled),
    )
}


def spoil(samples: np.ndarray, way: str, rng: np.random.Generator) -> np.ndarray:
    spoilt = SPOILERS[way](samples, rng)
    return np.asarray(spoilt * np.abs(samples).max() / (np.abs(spoilt).max() + 1e-9), np.float32)
