"""Stage I: an anchor that predicts the label of a pseudo reference, trained without ratings."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sse_py.core.config import AnchorConfig
from sse_py.core.training import fit, shuffled_batches, spread
from sse_py.features.phone_features import WORD_COLUMNS, PhoneFeatures
from sse_py.scoring.batch import Batch
from sse_py.scoring.ensemble import Ensemble
from sse_py.scoring.examples import Example
from sse_py.scoring.network import Network

RECORDINGS_FOR_STATISTICS = 40

References = tuple[list[PhoneFeatures], list[float]]
"""One recording's features against each pseudo reference, and their labels from 0 to 1."""


def train_anchor(
    keys: Sequence[str],
    load: Callable[[str], References],
    config: AnchorConfig,
    seed: int,
    checkpoint: Path,
) -> Network:
    """`load` pools a recording's frames when its batch is made, so no features are stored."""
    torch.manual_seed(seed)
    sample = [
        features
        for key in spread(keys, RECORDINGS_FOR_STATISTICS)
        for features in load(key)[0][::3]
    ]
    model = Network(config.network, sample[0].states.shape[1], aspects=1)
    model.standardise(sample)
    # Only off-task references have real words, so word boundaries would give the label away.
    model.word_context.requires_grad_(False).weight.zero_()
    model.classical_scale[WORD_COLUMNS] = 0

    def loss_of(batch: list[str]) -> Tensor:
        features, labels = zip(*map(load, batch), strict=True)
        predicted = model(Batch.of([f for references in features for f in references])).sentence
        targets = 2 * torch.from_numpy(np.concatenate(labels)).float() - 1
        return ((predicted[:, 0] - targets) ** 2).mean()

    fit(
        model,
        lambda rng: shuffled_batches(keys, config.batch_recordings, rng),
        loss_of,
        name="anchor",
        epochs=config.epochs,
        learning_rate=config.learning_rate,
        seed=seed,
        checkpoint=checkpoint,
    )
    return model


def anchor_targets(anchor: Ensemble, examples: Sequence[Example], mapping: str) -> np.ndarray:
    """[examples, aspects]: what the anchor says of each true prompt, for iMSE to pull towards."""
    outputs = np.array([anchor.predict(example.features).sentence.item() for example in examples])
    ratings = np.stack([example.sentence for example in examples])
    if mapping == "quantile":
        return map_to_ratings(outputs, ratings)
    return np.broadcast_to(outputs[:, None], ratings.shape)


def map_to_ratings(anchor: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """[recordings, aspects]: the rating at the same quantile as each of the anchor's outputs.

    A missing rating is NaN.
    """
    columns = []
    for aspect in ratings.T:
        rated = ~np.isnan(aspect)
        columns.append(np.interp(anchor, np.sort(anchor[rated]), np.sort(aspect[rated])))
    return np.column_stack(columns)
