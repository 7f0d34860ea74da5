"""Stage II: a scorer that learns from the ratings, and from the anchor through its loss."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sse_py.core.config import ScorerConfig
from sse_py.corpus.weights import by_weight
from sse_py.train.batch import Batch
from sse_py.train.examples import FINER_LEVELS, Example
from sse_py.train.flaws import labelled_twins
from sse_py.train.loop import fit, shuffled_batches
from sse_py.train.losses import LOSSES, where_rated
from sse_py.train.network import Network

WELL_SAID = 0.5
"""The recogniser learns only from phones rated over this: 1.5 of 2."""
BAND_WIDTH = 0.2
MIN_STEPS_PER_EPOCH = 20
"""A small corpus gets smaller batches, or it would have too few steps to learn in."""


@dataclass(frozen=True)
class Extras:
    """What a network learns from besides its examples."""

    copies: Sequence[Example] = ()
    planted: Sequence[Example] = ()
    """These have no sentence ratings. Like copies, they count only where their recording does."""
    natives: Sequence[Example] = ()
    twins: Sequence[Example] = ()
    """The natives with flaws. The ratings of the examples say what those cost."""


def train_network(
    examples: Sequence[Example],
    anchor: Mapping[str, float],
    config: ScorerConfig,
    seed: int,
    checkpoint: Path | None = None,
    start: Network | None = None,
    extras: Extras | None = None,
) -> Network:
    """`anchor` is the anchor's prediction for each true prompt, by id. For natives it is the top.

    An epoch has each example by its weight, as it is or as one of its copies. It also draws some
    planted errors, some natives, and as many of their twins.
    """
    torch.manual_seed(seed)
    first, extras = examples[0], extras or Extras()
    model = start or Network(config.network, first.features.states.shape[1], len(first.sentence))
    if start is None:
        model.inputs.standardise([example.features for example in examples])
    batch_size = min(config.batch_size, max(len(examples) // MIN_STEPS_PER_EPOCH, 4))
    sentence_loss = LOSSES[config.loss]

    ids, copies = {example.utterance.id for example in examples}, defaultdict(list)
    for copy in extras.copies:
        copies[copy.utterance.id].append(copy)
    takes = [[example, *copies[example.utterance.id]] for example in examples]
    planted = [example for example in extras.planted if example.utterance.id in ids]
    weights = band_weights(np.stack([e.sentence for e in examples]), config.band_balance).tolist()
    twins = labelled_twins(extras.twins, extras.natives, examples)

    def batches(rng: np.random.Generator) -> list[list[tuple[float, Example]]]:
        rows = by_weight(enumerate(example.utterance.weight for example in examples), rng)
        drawn = [(weights[row], takes[row][rng.integers(len(takes[row]))]) for row in rows]
        for pool, count in (
            (planted, config.planted_share * len(planted)),
            (extras.natives, config.native_ratio * len(rows)),
            (twins, config.native_ratio * len(rows)),
        ):
            drawn += [(1.0, pool[int(row)]) for row in rng.permutation(len(pool))[: round(count)]]
        return shuffled_batches(drawn, batch_size, rng)

    def loss_of(batch: list[tuple[float, Example]]) -> Tensor:
        chosen = [example for _, example in batch]
        outputs = model(Batch.of([example.features for example in chosen]))
        said, rated, pulls, shares = where_rated(
            outputs.sentence,
            torch.from_numpy(np.stack([example.panel_means for example in chosen])),
            torch.tensor([[anchor.get(example.utterance.id, 1.0)] for example in chosen]),
            torch.tensor([[weight] for weight, _ in batch]),
        )
        losses = [sentence_loss(said, rated, pulls, config.rho) * shares / shares.mean()]
        finer = {
            level: torch.from_numpy(np.concatenate([getattr(e, level) for e in chosen]))
            for level in FINER_LEVELS
        }
        for level, marks in finer.items():
            said, rated = where_rated(getattr(outputs, level), marks)
            losses.append(config.finer_weight * (said - rated) ** 2)
        losses.append(-config.recognition_weight * outputs.recognition[finer["phones"] > WELL_SAID])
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


def band_weights(ratings: np.ndarray, balance: float) -> np.ndarray:
    """A weight for each row of [recordings, aspects]: the rarer its level, the larger.

    A `balance` of 0 weighs recordings alike, and one of 1 weighs levels alike.
    """
    levels, grid = np.nanmean(ratings, axis=1), np.linspace(-1, 1, 41)
    density = np.exp(-(((grid[:, None] - levels) / BAND_WIDTH) ** 2) / 2).mean(1)
    return np.asarray(np.interp(levels, grid, density) ** -balance)
