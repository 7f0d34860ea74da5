"""Whisper's encoder in ONNX Runtime, run on the real frames alone and not on 30 padded seconds."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view

from sse_py.core.frames import FRAME_SAMPLES, SAMPLE_RATE
from sse_py.encoders.base import Encoder
from sse_py.encoders.hub import Source
from sse_py.encoders.sessions import sessions_of

FFT_SIZE, HOP = 400, FRAME_SAMPLES // 2


class WhisperOnnxEncoder(Encoder):
    def __init__(self, source: Source) -> None:
        super().__init__(source.pinned)
        (self._session,) = sessions_of(source, "encoder")
        self._filters = mel_filters(source.settings["num_mel_bins"])
        self._options = onnxruntime.RunOptions()
        self._options.only_execute_path_to_fetches = True

    def encode_batch(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        names = list(map(str, self.config.layers))
        mels = ({"mel": log_mel(wave, self._filters)[None]} for wave in waves)
        return [np.concatenate(self._session.run(names, mel, self._options)) for mel in mels]


def log_mel(wave: np.ndarray, filters: np.ndarray) -> np.ndarray:
    """[bins, 100 a second]. Its floor follows the loudest frame, so it takes one wave."""
    padded = np.pad(wave.astype(np.float32), FFT_SIZE // 2, "reflect")
    taper = np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32)
    spectrum = np.fft.rfft(sliding_window_view(padded, FFT_SIZE)[:-1:HOP] * taper)
    logs = np.log10(np.maximum(filters @ (spectrum.real**2 + spectrum.imag**2).T, 1e-10))
    return np.asarray((np.maximum(logs, logs.max() - 8) + 4) / 4, np.float32)


def mel_filters(bins: int) -> np.ndarray:
    """Triangles of equal area on Slaney's scale: 15 mels to 1 kHz, then 27 for each 6.4-fold."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / step, bins + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))
    hertz = np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE)
    triangles = [np.interp(hertz, corners, [0, 1, 0]) for corners in sliding_window_view(edges, 3)]
    return np.asarray(triangles * (2 / (edges[2:] - edges[:-2]))[:, None], np.float32)
