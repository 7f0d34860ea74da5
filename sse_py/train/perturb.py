"""Seeded changes of voice and channel, for training on more than the corpus holds."""

from collections.abc import Sequence

import av
import av.filter
import numpy as np

from sse_py.audio.decode import to_frame
from sse_py.audio.level import frame_levels, speech_level
from sse_py.core.frames import SAMPLE_RATE

NARROW_RATES = (7000, 8000, 8000, 11025)


def run_filters(samples: np.ndarray, filters: Sequence[tuple[str, str]]) -> np.ndarray:
    """Pass samples through FFmpeg filters, each a name and its arguments."""
    graph = av.filter.Graph()
    source = graph.add("abuffer", f"sample_rate={SAMPLE_RATE}:sample_fmt=flt:channel_layout=mono")
    chain = [*filters, ("aformat", f"sample_fmts=flt:sample_rates={SAMPLE_RATE}")]
    nodes = [graph.add(name, arguments) for name, arguments in chain]
    graph.link_nodes(source, *nodes, graph.add("abuffersink")).configure()
    graph.push(to_frame(samples, SAMPLE_RATE))
    graph.push(None)
    blocks = []
    while True:
        try:
            blocks.append(graph.pull().to_ndarray()[0])
        except av.EOFError:
            return np.concatenate(blocks)


def change_voice(samples: np.ndarray, shift: float, tempo: float) -> np.ndarray:
    """Scale pitch and formants by `shift`, as a shorter vocal tract would, and speed by `tempo`."""
    return run_filters(
        samples,
        [
            ("asetrate", str(round(SAMPLE_RATE * shift))),
            ("aresample", str(SAMPLE_RATE)),
            ("atempo", f"{max(tempo / shift, 0.5):.3f}"),
        ],
    )


def coloured_noise(length: int, rng: np.random.Generator, steepest: float = 1) -> np.ndarray:
    """Noise of a random slope, from white (0) to `steepest` (1 is brown)."""
    size = 1 << (length - 1).bit_length()
    spectrum = np.fft.rfft(rng.standard_normal(size))
    hertz = np.maximum(np.fft.rfftfreq(size, 1 / SAMPLE_RATE), 80)
    return np.fft.irfft(spectrum / hertz ** rng.uniform(0, steepest), size)[:length]


def add_noise(samples: np.ndarray, noise: np.ndarray, snr: float) -> np.ndarray:
    """Mix at `snr` dB below the power of the frames that hold speech."""
    levels = frame_levels(samples)
    active = levels[levels >= 0.05 * speech_level(levels)]
    gain = np.sqrt(np.mean(active**2) / np.mean(noise**2)) * 10 ** (-snr / 20)
    return np.asarray(samples + gain * noise, np.float32)


def reverberate(samples: np.ndarray, response: np.ndarray) -> np.ndarray:
    """Convolve with a room's impulse response, keeping the length and the direct sound's time."""
    delay, size = int(np.abs(response).argmax()), 1 << (len(samples) + len(response)).bit_length()
    heard = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size), size)
    return heard[delay : delay + len(samples)].astype(np.float32)


def random_channel(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One or more of echo, noise and a narrow band. All is synthetic, so it needs no corpus."""
    echo, noise, band = (rng.random(3) < 0.2) | (np.arange(3) == rng.integers(3))
    if echo:
        samples = reverberate(samples, _decaying_response(rng))
    if noise:
        samples = add_noise(samples, changing_noise(samples, rng), rng.uniform(5, 20))
    if band:
        edges = [("highpass", f"f={rng.uniform(80, 400):.0f}")] * 2
        samples = run_filters(samples, [*edges, ("aresample", str(rng.choice(NARROW_RATES)))])
    return samples


def another_take(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A reading in another voice, through another channel, or both. Its ratings stay true."""
    new_voice, new_channel = rng.choice([(0, 1), (1, 0), (1, 1)], p=[0.5, 0.25, 0.25])
    if new_voice:
        samples = change_voice(samples, rng.uniform(0.85, 1.18), rng.uniform(0.97, 1.03))
    return random_channel(samples, rng) if new_channel else samples


def toward_learner(
    samples: np.ndarray,
    rng: np.random.Generator,
    shifts: tuple[float, float] = (1.0, 1.35),
    tempos: tuple[float, float] = (0.7, 1.0),
    snrs: tuple[float, float] = (20, 45),
    channel_share: float = 0.5,
) -> np.ndarray:
    """Make a native adult's reading slower, more like a child's, and less clean."""
    changed = change_voice(samples, rng.uniform(*shifts), rng.uniform(*tempos))
    padded = np.pad(changed, rng.integers(0, SAMPLE_RATE // 2, 2))
    hissing = add_noise(padded, coloured_noise(len(padded), rng), rng.uniform(*snrs))
    return random_channel(hissing, rng) if rng.random() < channel_share else hissing


def _decaying_response(rng: np.random.Generator) -> np.ndarray:
    """The direct sound, then noise that falls by 60 dB in a reverberation time."""
    length = int(rng.uniform(0.2, 0.9) * SAMPLE_RATE)
    tail = coloured_noise(length, rng, steepest=0.4) * np.logspace(0, -3, length)
    return np.r_[1, tail / np.linalg.norm(tail) * 10 ** (rng.uniform(-6, 9) / 20)]


def changing_noise(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Coloured noise, or a babble of the recording played backwards, at a wandering level."""
    noise = coloured_noise(len(samples), rng)
    noise /= noise.std()
    if rng.random() < 0.35:
        voices = (change_voice(samples[::-1], rng.uniform(0.7, 1.3), 1.0) for _ in range(2))
        babble = sum(
            np.roll(np.resize(voice, len(samples)), rng.integers(len(samples)))
            for voice in voices
            for _ in range(3)
        )
        noise = 0.2 * noise + babble / (np.std(babble) + 1e-9)
    levels = rng.normal(0, rng.uniform(0, 1), len(samples) // rng.integers(400, 8000) + 2)
    return noise * np.exp(
        np.interp(np.linspace(0, len(levels) - 1, len(samples)), range(len(levels)), levels)
    )
