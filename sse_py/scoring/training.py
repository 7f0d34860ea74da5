"""Stage II: a scorer that learns from the ratings, and from the anchor through its loss."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sse_py.core.config import ScorerConfig
from sse_py.core.training import fit, shuffled_batches, spread
from sse_py.scoring.batch import Batch
from sse_py.scoring.examples import Example
from sse_py.scoring.losses import LOSSES
from sse_py.scoring.network import Network

RECORDINGS_FOR_STATISTICS = 500
MIN_STEPS_PER_EPOCH = 20
"""A small corpus gets smaller batches, or it would have too few steps to learn in."""


def train_network(
    examples: Sequence[Example],
    anchor: np.ndarray,
    config: ScorerConfig,
    seed: int,
    checkpoint: Path | None = None,
    start: Network | None = None,
    planted: Sequence[Example] = (),
) -> Network:
    """`anchor` is [examples, aspects]: the anchor's prediction for each true prompt.

    Each epoch also takes a share of the `planted` examples, which have no sentence ratings.
    """
    torch.manual_seed(seed)
    model = start or Network(config.network, examples[0].features.states.shape[1], anchor.shape[1])
    if start is None:
        model.standardise([e.features for e in spread(examples, RECORDINGS_FOR_STATISTICS)])
    batch_size = min(config.batch_size, max(len(examples) // MIN_STEPS_PER_EPOCH, 4))
    sentence_loss = LOSSES[config.loss]

    everything = [*examples, *planted]
    anchor = np.pad(anchor, [(0, len(planted)), (0, 0)])

    def batches(rng: np.random.Generator) -> list[list[int]]:
        extra = len(examples) + np.flatnonzero(rng.random(len(planted)) < config.planted_share)
        return shuffled_batches([*range(len(examples)), *extra], batch_size, rng)

    def loss_of(indices: list[int]) -> Tensor:
        chosen = [everything[index] for index in indices]
        outputs = model(Batch.of([example.features for example in chosen]))
        ratings = torch.from_numpy(np.stack([example.sentence for example in chosen]))
        anchors = torch.from_numpy(anchor[indices]).float()
        rated = ~ratings.isnan()
        losses = [
            sentence_loss(outputs.sentence[rated], ratings[rated], anchors[rated], config.rho)
        ]
        for predicted, level in ((outputs.words, "words"), (outputs.phones, "phones")):
            ratings = torch.from_numpy(np.concatenate([getattr(e, level) for e in chosen]))
            rated = ~ratings.isnan()
            losses.append(config.finer_weight * (predicted[rated] - ratings[rated]) ** 2)
        return torch.stack([loss.mean() for loss in losses if len(loss)]).sum()

    fit(
        model,
        batches,
        loss_of,
        name=checkpoint.stem if checkpoint else "scorer",
        epochs=config.epochs,
        learning_rate=config.learning_rate,
        weight_decay=config.weight_decay,
        seed=seed,
        checkpoint=checkpoint,
    )
    return model
