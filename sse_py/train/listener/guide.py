"""The guide: a copy of the TDNN that learns further from learners, and from words alone.

It takes a fair accent for the right phone, so the search can follow a weak reader with it.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sse_py.asr.tdnn import Tdnn
from sse_py.core.config import ListenerConfig
from sse_py.model.listener import untrained_guide
from sse_py.train.asr.tdnn import TrainableTdnn
from sse_py.train.listener.lessons import Lesson, teach

FRAME_WEIGHT, BATCH_FRAMES = 0.1, 1500


def train_guide(
    start: Tdnn,
    lessons: Mapping[str, Sequence[Lesson]],
    config: ListenerConfig,
    seed: int,
    checkpoint: Path | None = None,
) -> Tdnn:
    """`lessons` are by kind. Each epoch draws from the native ones, of which there are many."""
    frames = {kind: sum(x.length * x.weight for x in own) for kind, own in lessons.items()}
    native_share = config.native_ratio * frames["learners"] / max(frames["native"], 1)

    def draw(rng: np.random.Generator) -> list[Lesson]:
        native = [lesson for lesson in lessons["native"] if rng.random() < native_share]
        return [*lessons["learners"], *lessons["cut"], *native]

    own = {"batch_frames": BATCH_FRAMES, "cross_entropy_weight": FRAME_WEIGHT}
    own |= config.model_dump(include={"epochs", "learning_rate"})
    model = TrainableTdnn.of(untrained_guide(start))
    return teach(model, draw, start.config.model_copy(update=own), seed, checkpoint)


def mean_guide(guides: Sequence[Tdnn]) -> Tdnn:
    """They grew from one start, so the mean of their weights is a guide too, at the cost of one."""
    names = guides[0].weights
    return Tdnn(guides[0].config, {n: np.mean([g.weights[n] for g in guides], 0) for n in names})
