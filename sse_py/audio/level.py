"""Level and trimming, so that neither the gain nor silence at the ends moves a score."""

import numpy as np

from sse_py.core.frames import FRAME_SAMPLES


def decibels(count: float) -> float:
    """As a ratio of levels."""
    return float(10 ** (count / 20))


TARGET_LEVEL = 0.15
QUIET_RATIO = decibels(-32)
MARGIN_FRAMES = 15
LOUDEST_FRAMES = 15
EDGE_FRAMES, EDGE_RATIO, EDGE_OVER_QUIET = 2, decibels(-25), decibels(12)


def frame_levels(samples: np.ndarray) -> np.ndarray:
    """Each whole frame's RMS about its own mean."""
    whole = len(samples) // FRAME_SAMPLES * FRAME_SAMPLES
    return np.asarray(samples[:whole].reshape(-1, FRAME_SAMPLES).std(axis=1))


def speech_level(levels: np.ndarray) -> float:
    """The median of the loudest frames, which a click or added silence does not change."""
    loudest = np.sort(levels)[-LOUDEST_FRAMES:]
    return float(loudest[len(loudest) // 2]) if len(loudest) else 0.0


def loud_edges(samples: np.ndarray) -> tuple[bool, bool]:
    """Whether it starts as loud as speech and louder than its room, and whether it ends so."""
    levels = frame_levels(samples)
    least = max(speech_level(levels) * EDGE_RATIO, np.quantile(levels, 0.1) * EDGE_OVER_QUIET)
    return bool(levels[:EDGE_FRAMES].max() > least), bool(levels[-EDGE_FRAMES:].max() > least)


def normalise(
    samples: np.ndarray, level: float | None = None, margin: int = MARGIN_FRAMES
) -> tuple[np.ndarray, int]:
    """Whole frames at a fixed level without quiet ends, and how many were cut from the start.

    `level` is that which they are taken to have, where it is not their own.
    """
    samples = np.pad(samples - samples.mean(), (0, -len(samples) % FRAME_SAMPLES))
    levels = frame_levels(samples)
    level = level or speech_level(levels)
    loud = np.flatnonzero(levels >= min(level * QUIET_RATIO, levels.max()))
    first, last = max(int(loud[0]) - margin, 0), int(loud[-1]) + 1 + margin
    kept = samples[first * FRAME_SAMPLES : last * FRAME_SAMPLES]
    return (kept * (TARGET_LEVEL / max(level, 1e-6))).astype(np.float32), first
