"""What the guide and the ear learn from, and how.

The first head of each is CTC's, so its scores of two pronunciations compare as probabilities. The
second learns each frame's phone.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from sse_py.asr.rivals import BOUNDARY, NOTHING
from sse_py.asr.tdnn import Tdnn
from sse_py.core.config import TdnnConfig
from sse_py.core.frames import Frames
from sse_py.corpus.weights import by_weight
from sse_py.text.phones import PHONE_ID, SILENCE, without_stress
from sse_py.train.asr.tdnn import TrainableTdnn
from sse_py.train.listener.takes import Take
from sse_py.train.loop import batches_by_length, fit

ANY_PHONE = BOUNDARY + 1
"""The label of a phone that was not said well, so that it is unknown what was."""
ANY_PHONE_COST = 1.0
"""A frame. Without it, the guide would learn to fill the blanks around such a phone."""
LEAST_MARK = 1.5
UNKNOWN_FRAME = -100


@dataclass(frozen=True)
class Lesson:
    labels: list[int]
    frame_labels: np.ndarray
    load_frames: Callable[[], Frames]
    weight: float

    @property
    def length(self) -> int:
        return len(self.frame_labels)

    @classmethod
    def of(
        cls, take: Take, length: int, load_frames: Callable[[], Frames], weight: float
    ) -> "Lesson":
        labels, frames = [BOUNDARY], np.full(length, SILENCE)
        for _, start, end in take.alignment.extras:
            frames[start:end] = UNKNOWN_FRAME
        for attempt in take.attempts:
            marked = zip(without_stress(attempt.phones), take.marks(attempt), strict=True)
            own = [PHONE_ID[phone] if mark >= LEAST_MARK else ANY_PHONE for phone, mark in marked]
            labels += [*own, BOUNDARY]
            for label, (start, end) in zip(own, attempt.spans, strict=True):
                frames[start:end] = UNKNOWN_FRAME if label == ANY_PHONE else label
        return cls(labels, frames, load_frames, weight)


def teach(
    model: TrainableTdnn,
    draw: Callable[[np.random.Generator], Sequence[Lesson]],
    config: TdnnConfig,
    seed: int,
    checkpoint: Path | None = None,
) -> Tdnn:
    """`draw` gives an epoch's lessons."""

    def batches(rng: np.random.Generator) -> list[list[Lesson]]:
        weighted = by_weight(((own, own.weight) for own in draw(rng)), rng)
        return batches_by_length(weighted, config.batch_frames, rng)

    def loss_of(batch: list[Lesson]) -> Tensor:
        read = (lesson.load_frames().tdnn_input[:, : len(model.mean)] for lesson in batch)
        inputs = pad_sequence(list(map(torch.from_numpy, read)), True)
        present = pad_sequence([torch.ones(lesson.length) for lesson in batch], True)
        spiky, by_frame = model(inputs.float(), present)
        wanted = [torch.from_numpy(lesson.frame_labels) for lesson in batch]
        frame_loss = functional.nll_loss(
            by_frame.transpose(1, 2),
            pad_sequence(wanted, True, UNKNOWN_FRAME),
            ignore_index=UNKNOWN_FRAME,
            reduction="sum",
        )
        labels = [lesson.labels for lesson in batch]
        total = ctc_loss(spiky, present, labels) + config.cross_entropy_weight * frame_loss
        return total / sum(map(len, labels))

    fit(
        model,
        batches,
        loss_of,
        name=checkpoint.stem if checkpoint else "heads",
        epochs=config.epochs,
        learning_rate=config.learning_rate,
        seed=seed,
        checkpoint=checkpoint,
    )
    return model.export()


def ctc_loss(scores: Tensor, present: Tensor, labels: Sequence[Sequence[int]]) -> Tensor:
    """Summed over [batch, frames, labels], where a label may be `ANY_PHONE`."""
    any_phone = scores[..., NOTHING + 1 : BOUNDARY].logsumexp(2, keepdim=True) - ANY_PHONE_COST
    widened = torch.cat([scores, any_phone], dim=2)
    # torch's gradient is right only for normalised scores, so the norm is taken out and put back.
    norms = widened.logsumexp(2)
    losses = functional.ctc_loss(
        (widened - norms[..., None]).transpose(0, 1),
        torch.tensor([label for own in labels for label in own]),
        present.sum(1).long(),
        torch.tensor(list(map(len, labels))),
        blank=NOTHING,
        reduction="none",
        zero_infinity=True,
    )
    return torch.where(losses > 0, losses - (norms * present).sum(1), 0).sum()
