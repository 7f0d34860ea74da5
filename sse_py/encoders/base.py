"""What every encoder offers, and the overlapping windows in which long audio is encoded."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.core.cancelling import checkpoint
from sse_py.core.config import EncoderConfig
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES, Arrays

# Whisper's frames carry their position, so windows stay near the length of training sentences.
WINDOW_FRAMES = 12 * FRAME_RATE
CONTEXT_FRAMES = FRAME_RATE


@dataclass(frozen=True)
class Window:
    """Frames `start` to `end` are encoded, and those from `keep_start` to `keep_end` are kept."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def windows(frames: int) -> Iterator[Window]:
    count = (
        1 if frames <= WINDOW_FRAMES else math.ceil(frames / (WINDOW_FRAMES - 2 * CONTEXT_FRAMES))
    )
    for index in range(count):
        start, end = frames * index // count, frames * (index + 1) // count
        yield Window(max(start - CONTEXT_FRAMES, 0), min(end + CONTEXT_FRAMES, frames), start, end)


class Encoder(ABC):
    def __init__(self, config: EncoderConfig) -> None:
        self.config = config

    @abstractmethod
    def encode_batch(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        """[layers, frames, width] for each wave, the same whatever else is in the batch."""

    def encode(self, waves: Sequence[np.ndarray], batch_frames: int = 0) -> list[Arrays]:
        """Float16 frames by layer number, for waves of whole frames and of any length."""
        work = [
            (index, window)
            for index, wave in enumerate(waves)
            for window in windows(len(wave) // FRAME_SAMPLES)
        ]
        kept: list[list[np.ndarray]] = [[] for _ in waves]
        size = max(batch_frames // WINDOW_FRAMES, 1)
        for first in range(0, len(work), size):
            checkpoint()
            batch = work[first : first + size]
            cuts = [waves[i][w.start * FRAME_SAMPLES : w.end * FRAME_SAMPLES] for i, w in batch]
            encoded = self.encode_batch(list(map(self._padded, cuts)))
            for (index, w), frames in zip(batch, encoded, strict=True):
                inner = frames[:, w.keep_start - w.start : w.keep_end - w.start]
                kept[index].append(inner.astype(np.float16))
        names = [str(layer) for layer in self.config.layers]
        return [dict(zip(names, np.concatenate(parts, axis=1), strict=True)) for parts in kept]

    def _padded(self, wave: np.ndarray) -> np.ndarray:
        """Whisper learnt with silence after speech, and mishears a word alone without it."""
        least = round(self.config.min_seconds * FRAME_RATE) * FRAME_SAMPLES
        return np.pad(wave, (0, max(least - len(wave), 0)))
