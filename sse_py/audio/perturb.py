"""Seeded changes of voice and channel, for training on more than the corpus holds."""

from collections.abc import Sequence

import av
import av.filter
import numpy as np

from sse_py.audio.decode import to_frame
from sse_py.audio.level import frame_levels, speech_level
from sse_py.core.frames import SAMPLE_RATE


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


def coloured_noise(length: int, rng: np.random.Generator) -> np.ndarray:
    """Noise of a random slope between white and brown."""
    size = 1 << (length - 1).bit_length()
    spectrum = np.fft.rfft(rng.standard_normal(size))
    hertz = np.maximum(np.fft.rfftfreq(size, 1 / SAMPLE_RATE), 80)
    return np.fft.irfft(spectrum / hertz ** rng.uniform(0, 1), size)[:length]


def add_noise(samples: np.ndarray, noise: np.ndarray, snr: float) -> np.ndarray:
    """Mix at `snr` dB below the power of the frames that hold speech."""
    levels = frame_levels(samples)
    active = levels[levels >= 0.05 * speech_level(levels)]
    gain = np.sqrt(np.mean(active**2) / np.mean(noise**2)) * 10 ** (-snr / 20)
    return np.asarray(samples + gain * noise, np.float32)


def toward_learner(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Make a native adult's reading slower, more like a child's, and less clean."""
    changed = change_voice(samples, rng.uniform(1.0, 1.35), rng.uniform(0.7, 1.0))
    padded = np.pad(changed, rng.integers(0, SAMPLE_RATE // 2, 2))
    return add_noise(padded, coloured_noise(len(padded), rng), rng.uniform(12, 40))


PERTURBATIONS = {"learner": toward_learner}
