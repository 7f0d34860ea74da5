"""What every encoder offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from sse_py.core.cancelling import checkpoint
from sse_py.core.config import EncoderConfig
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES, Arrays


class Encoder(ABC):
    def __init__(self, config: EncoderConfig) -> None:
        self.config = config

    @abstractmethod
    def encode_batch(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        """[layers, frames, width] for each wave, the same whatever else is in the batch."""

    def encode(self, waves: Sequence[np.ndarray], batch_size: int = 1) -> list[Arrays]:
        """Float16 frames by layer number, for the waves of segments."""
        names, found = [str(layer) for layer in self.config.layers], []
        for first in range(0, len(waves), batch_size):
            checkpoint()
            batch = waves[first : first + batch_size]
            encoded = self.encode_batch(list(map(self._padded, batch)))
            for wave, layers in zip(batch, encoded, strict=True):
                own = layers[:, : len(wave) // FRAME_SAMPLES].astype(np.float16, copy=False)
                found.append(dict(zip(names, own, strict=True)))
        return found

    def _padded(self, wave: np.ndarray) -> np.ndarray:
        """Whisper learnt with silence after speech, and mishears a word alone without it."""
        least = round(self.config.min_seconds * FRAME_RATE) * FRAME_SAMPLES
        return np.pad(wave, (0, max(least - len(wave), 0)))
