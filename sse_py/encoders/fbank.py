"""Log mel filterbanks, as an encoder of one layer and no weights."""

from collections.abc import Sequence

import numpy as np
from transformers.audio_utils import mel_filter_bank, spectrogram, window_function

from sse_py.core.config import EncoderConfig
from sse_py.core.frames import FRAME_SAMPLES, SAMPLE_RATE
from sse_py.encoders.base import Encoder

BINS, WINDOW_SAMPLES, FFT_SIZE = 80, 400, 512


class FbankEncoder(Encoder):
    """A frame is two 10 ms filterbanks side by side, less the window's mean."""

    def __init__(self, config: EncoderConfig) -> None:
        super().__init__(config)
        self._window = window_function(WINDOW_SAMPLES, "povey")
        self._filters = mel_filter_bank(
            FFT_SIZE // 2 + 1, BINS, 20, SAMPLE_RATE // 2, SAMPLE_RATE, mel_scale="kaldi"
        )

    def encode_batch(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [self._encode(wave) for wave in waves]

    def _encode(self, wave: np.ndarray) -> np.ndarray:
        hop = FRAME_SAMPLES // 2
        logs = spectrogram(
            np.pad(wave, (WINDOW_SAMPLES - hop) // 2),
            self._window,
            WINDOW_SAMPLES,
            hop,
            FFT_SIZE,
            power=2,
            center=False,
            preemphasis=0.97,
            mel_filters=self._filters,
            mel_floor=1e-7,
            log_mel="log",
        ).T
        return np.asarray((logs - logs.mean(0)).reshape(1, -1, 2 * BINS))
