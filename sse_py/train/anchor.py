"""Stage I: an anchor that predicts the label of a pseudo reference, trained without ratings."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from sse_py.core.config import AnchorConfig, NetworkConfig
from sse_py.core.files import read_json, write_json
from sse_py.corpus.weights import by_weight
from sse_py.features.phone_features import PhoneFeatures
from sse_py.train.batch import Batch
from sse_py.train.examples import Example
from sse_py.train.loop import fit, save_weights, shuffled_batches, spread
from sse_py.train.published import Gopt, predict

RECORDINGS_FOR_STATISTICS = 40

References = tuple[list[PhoneFeatures], list[float]]
"""One recording's features against each pseudo reference, and their labels from 0 to 1."""


def train_anchor(
    weights: Mapping[str, float],
    load: Callable[[str], References],
    config: AnchorConfig,
    seed: int,
    checkpoint: Path,
) -> Gopt:
    """`load` pools a recording's frames when its batch is made, so no features are stored."""
    torch.manual_seed(seed)
    sample = [
        features
        for key in spread(list(weights), RECORDINGS_FOR_STATISTICS)
        for features in load(key)[0][::3]
    ]
    model = Gopt(config.network, sample[0].states.shape[1], aspects=1)
    model.standardise(sample)

    def loss_of(batch: list[str]) -> Tensor:
        features, labels = zip(*map(load, batch), strict=True)
        predicted = model(Batch.of([f for references in features for f in references]))
        targets = 2 * torch.from_numpy(np.concatenate(labels)).float() - 1
        return ((predicted[:, 0] - targets) ** 2).mean()

    fit(
        model,
        lambda rng: shuffled_batches(by_weight(weights.items(), rng), config.batch_recordings, rng),
        loss_of,
        name="anchor",
        epochs=config.epochs,
        learning_rate=config.learning_rate,
        seed=seed,
        checkpoint=checkpoint,
    )
    return model


def anchor_scores(anchor: Gopt, examples: Sequence[Example]) -> dict[str, float]:
    """Its prediction for each true prompt, by id."""
    scores = predict(anchor, [example.features for example in examples])[:, 0].tolist()
    return {e.utterance.id: score for e, score in zip(examples, scores, strict=True)}


def save_anchor(anchor: Gopt, folder: Path) -> None:
    write_json(folder / "anchor.json", anchor.config.model_dump())
    save_weights(anchor.state_dict(), folder / "anchor.safetensors")


def load_anchor(folder: Path) -> Gopt:
    weights = load_file(folder / "anchor.safetensors")
    config = NetworkConfig(**read_json(folder / "anchor.json"))
    anchor = Gopt(config, len(weights["inputs.state_mean"]), aspects=1)
    anchor.load_state_dict(weights)
    return anchor.eval()
