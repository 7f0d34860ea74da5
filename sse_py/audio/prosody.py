"""Pitch and loudness, at the encoders' frame rate.

Pitch follows Boersma's autocorrelation method (1993) with Praat's default costs, since Praat itself
is under the GPL.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sse_py.audio.level import TARGET_LEVEL, frame_levels
from sse_py.core.frames import FRAME_SAMPLES, SAMPLE_RATE

PITCH_FLOOR, PITCH_CEILING = 70.0, 600.0
WINDOW, FFT_SIZE = 2 * round(1.5 * SAMPLE_RATE / PITCH_FLOOR), 1024
CANDIDATES, FRAMES_A_BLOCK = 6, 1000
VOICING_THRESHOLD, SILENCE_THRESHOLD = 0.45, 0.03
OCTAVE_COST, JUMP_COST, SWITCH_COST = 0.01, 0.175, 0.07


def track_prosody(samples: np.ndarray) -> np.ndarray:
    """[frames, 2]: pitch in Hz (0 where unvoiced), and the log level against the speech's."""
    levels = frame_levels(samples)
    hertz = _track_pitch(samples, len(levels)) if len(levels) else np.zeros(0)
    return np.stack([hertz, np.log(levels / TARGET_LEVEL + 0.01)], axis=1).astype(np.float32)


def _track_pitch(samples: np.ndarray, frames: int) -> np.ndarray:
    padded = np.pad(samples.astype(np.float32), (WINDOW - FRAME_SAMPLES) // 2)
    windows = sliding_window_view(padded, WINDOW)[::FRAME_SAMPLES][:frames]
    peak = float(np.abs(samples - samples.mean()).max()) + 1e-9
    starts = range(0, frames, FRAMES_A_BLOCK)
    blocks = (_candidates(windows[start : start + FRAMES_A_BLOCK], peak) for start in starts)
    hertz, strengths = map(np.concatenate, zip(*blocks, strict=True))
    return hertz[np.arange(frames), _best_path(hertz, strengths)]


def _candidates(windows: np.ndarray, peak: float) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's likeliest pitches and their strengths. The first is 0: no voice."""
    taper = np.hanning(WINDOW + 2)[1:-1].astype(np.float32)
    tapered = (windows - windows.mean(1, keepdims=True)) * taper
    lags = np.arange(int(SAMPLE_RATE / PITCH_CEILING), int(SAMPLE_RATE / PITCH_FLOOR) + 1)
    likeness = (
        _autocorrelation(tapered)[:, : lags[-1] + 2] / _autocorrelation(taper)[: lags[-1] + 2]
    )
    before, at, after = (likeness[:, lags + shift] for shift in (-1, 0, 1))
    is_peak = (at > before) & (at >= after) & (at > VOICING_THRESHOLD / 2)
    offset = np.where(
        is_peak, (after - before) / np.maximum(4 * at - 2 * before - 2 * after, 1e-9), 0
    )
    height, hertz = at + offset * (after - before) / 4, SAMPLE_RATE / (lags + offset)
    # Dividing by the taper's own likeness can lift a peak over 1.
    height = np.minimum(height, 1 / np.maximum(height, 1))
    strengths = np.where(is_peak, height - OCTAVE_COST * np.log2(PITCH_CEILING / hertz), -np.inf)
    best = np.argpartition(-strengths, CANDIDATES, axis=1)[:, :CANDIDATES]
    loudness = np.abs(tapered[:, WINDOW // 3 : -WINDOW // 3]).max(1) / peak
    quiet = np.maximum(2 - loudness * (1 + VOICING_THRESHOLD) / SILENCE_THRESHOLD, 0)
    return (
        np.column_stack([np.zeros(len(best)), np.take_along_axis(hertz, best, 1)]),
        np.column_stack([VOICING_THRESHOLD + quiet, np.take_along_axis(strengths, best, 1)]),
    )


def _autocorrelation(windows: np.ndarray) -> np.ndarray:
    spectrum = np.fft.rfft(windows, FFT_SIZE)
    products = np.fft.irfft(spectrum.real**2 + spectrum.imag**2)
    return np.asarray(products / (products[..., :1] + 1e-20))


def _best_path(hertz: np.ndarray, strengths: np.ndarray) -> list[int]:
    """A candidate for each frame, trading strength against jumps and switches of voicing."""
    octaves = np.log2(np.maximum(hertz, 1))
    costs = JUMP_COST * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    costs[:, 0, 1:] = costs[:, 1:, 0] = SWITCH_COST
    gains, totals, sources = strengths[1:, :, None] - costs, strengths[0], []
    for gain in gains:
        options = gain + totals
        sources.append(options.argmax(1))
        totals = options.max(1)
    path = [int(totals.argmax())]
    for source in reversed(sources):
        path.append(source[path[-1]])
    return path[::-1]
