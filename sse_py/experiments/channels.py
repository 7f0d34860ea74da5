"""Channels for testing. They share no noise, filter or room with those that training draws."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pyroomacoustics

from sse_py.audio.decode import load_audio
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.frames import SAMPLE_RATE
from sse_py.train.perturb import add_noise, reverberate, run_filters

NOISE_SNR = 10
ROOMS = 12
MU = 255

Channel = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def noise_files(folder: Path) -> list[Path]:
    files = sorted(p for p in folder.rglob("*") if p.is_file() and not p.name.startswith("."))
    if not files:
        raise UserError(f"{folder} holds no files. --noise takes a folder of noise recordings.")
    return files


@lru_cache(16)
def load_noise(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Its samples, and the places that are not silent."""
    try:
        samples = load_audio(path)
    except RecordingError as error:
        raise UserError(f"{path} cannot be used as noise. {error}") from None
    if not samples.any():
        raise UserError(f"{path} cannot be used as noise. It is silent.")
    return samples, np.flatnonzero(samples).astype(np.int32)


def real_noise(files: Sequence[Path]) -> Channel:
    def mix(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        noise, sounding = load_noise(files[int(rng.integers(len(files)))])
        start = rng.choice(sounding)
        stretch = noise.take(np.arange(len(samples)) + start, mode="wrap")
        return add_noise(samples, stretch, NOISE_SNR)

    return mix


def telephone(samples: np.ndarray, _rng: np.random.Generator) -> np.ndarray:
    """300 to 3,400 Hz, sampled at 8 kHz and companded to 8 bits."""
    band = [("highpass", "f=300")] * 3 + [("lowpass", "f=3400")] * 3
    narrow = run_filters(samples, [*band, ("aresample", "8000")])[::2]
    peak = np.abs(narrow).max() + 1e-9
    steps = np.round(127 * np.log1p(MU * np.abs(narrow) / peak) / np.log1p(MU))
    return load_audio(np.sign(narrow) * np.expm1(steps / 127 * np.log1p(MU)) * peak / MU, 8000)


def reverberation(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return reverberate(samples, _room_response(int(rng.integers(ROOMS))))


@cache
def _room_response(number: int) -> np.ndarray:
    """By image sources, for a reverberation time of 0.3 to 0.7 s, 0.5 to 1.5 m from the speaker."""
    rng = np.random.default_rng(number)
    size = rng.uniform([5, 4, 2.6], [9, 7, 3.4])
    absorption, order = pyroomacoustics.inverse_sabine(rng.uniform(0.3, 0.7), size)
    room = pyroomacoustics.ShoeBox(
        size, SAMPLE_RATE, materials=pyroomacoustics.Material(absorption), max_order=order
    )
    speaker = size * rng.uniform(0.25, 0.55, 3)
    room.add_source(speaker)
    room.add_microphone(speaker + np.array([rng.uniform(0.5, 1.5), 0, 0]))
    room.compute_rir()
    return np.asarray(room.rir[0][0])
