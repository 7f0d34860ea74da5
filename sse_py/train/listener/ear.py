"""The ear: a small TDNN on the encoder's lower layers, which do not yet know what word it is.

It learns from natives alone, so never takes an accented phone for the right one.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from sse_py.asr.rivals import BOUNDARY
from sse_py.asr.tdnn import Tdnn
from sse_py.core.config import EarConfig, TdnnConfig
from sse_py.train.asr.tdnn import TrainableTdnn
from sse_py.train.listener.lessons import Lesson, teach
from sse_py.train.loop import spread

LESSONS_FOR_STATISTICS = 200
READ_RATIO = 0.6
"""Frames of plain reading for each spliced one, in an epoch. More would teach it the words."""


def train_ear(
    read: Sequence[Lesson],
    spliced: Sequence[Lesson],
    width: int,
    config: EarConfig,
    seed: int,
    checkpoint: Path | None = None,
) -> Tdnn:
    """It reads the first `width` columns of the frames."""
    torch.manual_seed(seed)
    some = spread([*read, *spliced], LESSONS_FOR_STATISTICS)
    sample = torch.from_numpy(np.concatenate([x.load_frames().tdnn_input[:, :width] for x in some]))
    model = TrainableTdnn(sample.shape[1], TdnnConfig(**config.model_dump(exclude={"layers"})))
    model.mean, model.scale = sample.float().mean(0), 1 / (sample.float().std(0) + 1e-3)
    model.heads = nn.Conv1d(config.width, 2 * (BOUNDARY + 1), 1)
    frames = [max(sum(own.length for own in part), 1) for part in (read, spliced)]
    share = READ_RATIO * frames[1] / frames[0] if spliced else 1

    def draw(rng: np.random.Generator) -> list[Lesson]:
        return [*spliced, *(lesson for lesson in read if rng.random() < share)]

    return teach(model, draw, config, seed, checkpoint)
