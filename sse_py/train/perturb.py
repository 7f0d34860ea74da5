"""Seeded changes of voice and channel, for training on more than the corpus holds."""

from collections.abc import Sequence

import av
import av.filter
import numpy as np

from sse_py.audio.decode import to_frame
from sse_py.audio.level import frame_levels, speech_level
from sse_py.core.frames import SAMPLE_RATE

NARROW_RATES = (7000, 8000, 8000, 11025)
REAL_ECHO_SHARE = 0.5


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


def in_a_room(
    samples: np.ndarray, share: float, rng: np.random.Generator, echoes: Sequence[np.ndarray] = ()
) -> np.ndarray:
    """With a hiss and, in this share of rooms, one or more of echo, noise and a narrow band."""
    samples = add_noise(samples, coloured_noise(len(samples), rng), rng.uniform(20, 55))
    is_bad = rng.random() < share
    echo, noise, band = ((rng.random(3) < 0.2) | (np.arange(3) == rng.integers(3))) & is_bad
    if echo:
        samples = reverberate(samples, _response(rng, echoes))
    if noise:
        samples = add_noise(samples, changing_noise(samples, rng), rng.uniform(5, 20))
    if band:
        edges = [("highpass", f"f={rng.uniform(80, 400):.0f}")] * 2
        samples = run_filters(samples, [*edges, ("aresample", str(rng.choice(NARROW_RATES)))])
    return samples


def toward_learner(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Make a native adult's reading slower, more like a child's, and less clean."""
    changed = change_voice(samples, rng.uniform(1, 1.35), rng.uniform(0.7, 1))
    return in_a_room(np.pad(changed, rng.integers(0, SAMPLE_RATE // 2, 2)), 0.5, rng)


def _response(rng: np.random.Generator, echoes: Sequence[np.ndarray]) -> np.ndarray:
    """The direct sound, then a real room's echo, or noise that falls by 60 dB."""
    if echoes and rng.random() < REAL_ECHO_SHARE:
        # Such rooms are large, and ring for so long that a microphone must be nearer.
        tail, level = echoes[int(rng.integers(len(echoes)))], rng.uniform(-12, 3)
    else:
        length, level = int(rng.uniform(0.2, 0.9) * SAMPLE_RATE), rng.uniform(-6, 9)
        tail = coloured_noise(length, rng, steepest=0.4) * np.logspace(0, -3, length)
    return np.r_[1, tail / np.linalg.norm(tail) * 10 ** (level / 20)]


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
