"""Teach a small network to hear fillers, which are planted since no corpus at hand marks any."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch.nn import functional

from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES
from sse_py.model.perceptron import Perceptron
from sse_py.train.hesitations import (
    GAP_SECONDS,
    AlignedSpeech,
    brisk_filler,
    filler,
    restart,
    silence,
    with_inserts,
)
from sse_py.train.perceptron import TrainablePerceptron, fit_perceptron
from sse_py.train.perturb import add_noise, coloured_noise, random_channel

SECONDS_AN_INSERT, BRISK_SHARE = 1.5, 0.8
RESTART_SHARE, GAP_SHARE, CHANNEL_SHARE, SNRS = 0.25, 0.7, 0.3, (25, 55)
UNKNOWN = -1
COMPONENTS, WIDTH, DROPOUT, EPOCHS = 48, 48, 0.3, 4


def plant_fillers(speech: AlignedSpeech, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The samples, and for each frame whether it is a filler's.

    Restarts are planted too, so that a splice is no sign of a filler. Speech beside the prompt may
    be a real filler, so it is `UNKNOWN`.
    """
    frames, words = len(speech.hertz), np.unique(speech.alignment.words)
    labels = np.zeros(frames, np.float32)
    for _, start, end in speech.alignment.extras:
        labels[start:end] = UNKNOWN
    inserts, count = {}, 1 + int(frames / FRAME_RATE / SECONDS_AN_INSERT)
    for word in sorted(rng.permutation(words)[:count], reverse=True):
        is_filler = rng.random() >= RESTART_SHARE
        make = brisk_filler if rng.random() < BRISK_SHARE else filler
        if (sound := make(speech, rng) if is_filler else restart(speech, word)) is None:
            continue
        before, after = (
            silence(GAP_SECONDS, rng) if rng.random() < GAP_SHARE else sound[:0] for _ in range(2)
        )
        parts = [np.pad(part, (0, -len(part) % FRAME_SAMPLES)) for part in (before, sound, after)]
        own = np.repeat([0, is_filler, 0], [len(part) // FRAME_SAMPLES for part in parts])
        inserts[word] = np.concatenate(parts)
        labels = np.insert(labels, speech.extent(word, word)[0], own)
    samples = with_inserts(speech, 0, frames, inserts)
    samples = add_noise(samples, coloured_noise(len(samples), rng), rng.uniform(*SNRS))
    return random_channel(samples, rng) if rng.random() < CHANNEL_SHARE else samples, labels


def principal_axes(frames: np.ndarray) -> np.ndarray:
    """[width, components], of the standardised columns."""
    frames = frames.astype(np.float32)
    scale = 1 / (frames.std(0) + 1e-3)
    axes = PCA(min(COMPONENTS, *frames.shape), random_state=0).fit(frames * scale).components_
    return np.asarray(axes.T * scale[:, None], np.float16)


def fit_filler_network(
    inputs: Sequence[np.ndarray], labels: Sequence[np.ndarray], seed: int
) -> Perceptron:
    rows, marks = np.concatenate(inputs), np.concatenate(labels)
    rows, marks = rows[marks != UNKNOWN].astype(np.float32), marks[marks != UNKNOWN]
    torch.manual_seed(seed)
    model = TrainablePerceptron(Perceptron.linear([0.0], -2.0), rows, WIDTH, DROPOUT)
    targets = torch.from_numpy(marks)
    return fit_perceptron(
        model,
        [rows],
        lambda odds, own: functional.binary_cross_entropy_with_logits(odds, targets[own]),
        "fillers",
        EPOCHS,
        seed,
    )
