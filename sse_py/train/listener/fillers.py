"""Teach a small network to hear fillers, which are planted since no corpus at hand marks any."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch.nn import functional

from sse_py.features.analysis import Hearing
from sse_py.model.fillers import FillerDetector, filler_inputs
from sse_py.model.perceptron import Perceptron
from sse_py.train.hesitations import UNKNOWN
from sse_py.train.perceptron import TrainablePerceptron, fit_perceptron

COMPONENTS, WIDTH, DROPOUT, EPOCHS = 48, 48, 0.3, 4
EVERY_FRAME, EVERY_FRAME_FOR_AXES = 2, 10


def fit_fillers(
    heard: Sequence[Hearing], labels: Sequence[np.ndarray], seed: int
) -> FillerDetector:
    frames = np.concatenate(
        [own.frames.tdnn_input[::EVERY_FRAME_FOR_AXES] for own in heard], dtype="f4"
    )
    scale = 1 / (frames.std(0) + 1e-3)
    axes = PCA(min(COMPONENTS, *frames.shape), random_state=0).fit(frames * scale).components_
    projection = np.asarray(axes.T * scale[:, None], np.float16)
    rows = np.concatenate([filler_inputs(own, projection)[::EVERY_FRAME].copy() for own in heard])
    marks = np.concatenate([own[::EVERY_FRAME] for own in labels])
    rows, targets = rows[marks != UNKNOWN], torch.from_numpy(marks[marks != UNKNOWN])
    torch.manual_seed(seed)
    network = fit_perceptron(
        TrainablePerceptron(Perceptron.linear([0.0], -2.0), rows, WIDTH, DROPOUT),
        [rows],
        lambda odds, own: functional.binary_cross_entropy_with_logits(odds, targets[own]),
        "fillers",
        EPOCHS,
        seed,
    )
    return FillerDetector(projection, network)
