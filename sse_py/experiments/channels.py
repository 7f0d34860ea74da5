"""Channels for testing. They share no noise, filter or room with those that training draws."""

import io
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import av
import numpy as np
import pyroomacoustics
import torch

from sse_py.audio.decode import load_audio, to_frame
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.frames import FRAME_SAMPLES, SAMPLE_RATE
from sse_py.train.perturb import add_noise, reverberate, run_filters

NOISE_SNR, LOUD_NOISE_SNR = 10, -3
ROOMS, FAR_ROOMS = 12, 3
RoomRanges = tuple[tuple[float, float], tuple[float, float]]
"""Of the reverberation time in seconds, and of the distance to the speaker in metres."""
NEAR_ROOM, FAR_ROOM = ((0.3, 0.7), (0.5, 1.5)), ((0.9, 1.1), (3.0, 5.0))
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


def clean(samples: np.ndarray, _rng: np.random.Generator) -> np.ndarray:
    return samples


def real_noise(files: Sequence[Path], snr: float = NOISE_SNR) -> Channel:
    def mix(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        noise, sounding = load_noise(files[int(rng.integers(len(files)))])
        start = rng.choice(sounding)
        stretch = noise.take(np.arange(len(samples)) + start, mode="wrap")
        return add_noise(samples, stretch, snr)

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


def far_microphone(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """At the other end of a bare room."""
    return reverberate(samples, _room_response(int(rng.integers(FAR_ROOMS)), FAR_ROOM))


def starved_codec(samples: np.ndarray, _rng: np.random.Generator) -> np.ndarray:
    """Opus at its lowest rate, in the mode for music."""
    file = io.BytesIO()
    with av.open(file, "w", format="ogg") as output:
        stream = output.add_stream(
            "libopus", SAMPLE_RATE, {"application": "lowdelay"}, layout="mono"
        )
        stream.cctx.bit_rate = 6000
        frame = to_frame(samples, SAMPLE_RATE)
        frame.pts = 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return load_audio(file.getvalue())


def lost_packets(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A quarter of them, each of 60 ms."""
    size = 3 * FRAME_SAMPLES
    return samples * (rng.random(len(samples) // size + 1) > 0.25).repeat(size)[: len(samples)]


def through_a_wall(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    muffled = run_filters(samples, [("lowpass", "f=600")] * 3)
    return add_noise(muffled, rng.standard_normal(len(muffled)), 35)


def robot(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Ring modulation."""
    carrier = np.sin(2 * np.pi * rng.uniform(40, 400) * np.arange(len(samples)) / SAMPLE_RATE)
    return np.asarray(samples * carrier, np.float32)


def overdone_denoising(samples: np.ndarray, _rng: np.random.Generator) -> np.ndarray:
    """Only the loudest 3% of the spectrogram's cells are kept."""
    window = torch.hann_window(512)
    cells = torch.tensor(samples).stft(512, window=window, pad_mode="constant", return_complex=True)
    cells[cells.abs() < np.quantile(cells.abs(), 0.97)] = 0
    return cells.istft(512, window=window, length=len(samples)).numpy()


def unfamiliar_channels(noises: Sequence[Path]) -> dict[str, Channel]:
    """Damage of kinds that neither the scorer nor its doubt has met."""
    ways = (far_microphone, starved_codec, lost_packets, through_a_wall, robot, overdone_denoising)
    loud = {"loud noise": real_noise(noises, LOUD_NOISE_SNR)} if noises else {}
    return loud | {way.__name__.replace("_", " "): way for way in ways}


@cache
def _room_response(number: int, ranges: RoomRanges = NEAR_ROOM) -> np.ndarray:
    """By image sources."""
    rng = np.random.default_rng(number)
    size = rng.uniform([5, 4, 2.6], [9, 7, 3.4])
    absorption, order = pyroomacoustics.inverse_sabine(rng.uniform(*ranges[0]), size)
    room = pyroomacoustics.ShoeBox(
        size, SAMPLE_RATE, materials=pyroomacoustics.Material(absorption), max_order=order
    )
    speaker = size * rng.uniform(0.25, 0.55, 3)
    room.add_source(speaker)
    along = min(speaker[0] + rng.uniform(*ranges[1]), size[0] - 0.3)
    room.add_microphone([along, *speaker[1:]])
    room.compute_rir()
    return np.asarray(room.rir[0][0])
