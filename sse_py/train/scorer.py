"""Stage II: a scorer that learns from the ratings, and from the anchor through its loss."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sse_py.core.config import ScorerConfig
from sse_py.corpus.splits import speaker_folds
from sse_py.model.folder import Model
from sse_py.train.batch import Batch
from sse_py.train.examples import FINER_LEVELS, Example
from sse_py.train.export import trainable_member
from sse_py.train.loop import fit, shuffled_batches
from sse_py.train.losses import LOSSES, where_rated
from sse_py.train.network import Network
from sse_py.train.published import Published, predict

WELL_SAID = 0.5
"""The recogniser learns only from phones rated over this: 1.5 of 2."""
BAND_WIDTH = 0.2
MIN_STEPS_PER_EPOCH = 20
"""A small corpus gets smaller batches, or it would have too few steps to learn in."""


def train_network(
    examples: Sequence[Example],
    anchor: np.ndarray,
    config: ScorerConfig,
    seed: int,
    checkpoint: Path | None = None,
    start: Network | None = None,
    copies: Sequence[Example] = (),
    planted: Sequence[Example] = (),
) -> Network:
    """`anchor` is [examples, 1]: the anchor's prediction for each true prompt.

    An epoch has each example once, either as it is or as one of its `copies`. It also takes a
    share of the `planted` examples, which have no sentence ratings.
    """
    torch.manual_seed(seed)
    first = examples[0]
    model = start or Network(config.network, first.features.states.shape[1], len(first.sentence))
    if start is None:
        model.inputs.standardise([example.features for example in examples])
    batch_size = min(config.batch_size, max(len(examples) // MIN_STEPS_PER_EPOCH, 4))
    sentence_loss = LOSSES[config.loss]

    takes = [[example] for example in [*examples, *planted]]
    row_of = {example.utterance.id: row for row, example in enumerate(examples)}
    for copy in (copy for copy in copies if copy.utterance.id in row_of):
        takes[row_of[copy.utterance.id]].append(copy)
    weights = torch.from_numpy(
        band_weights(np.stack([e.sentence for e in examples]), config.band_balance)
    ).float()
    weights = torch.cat([weights, torch.ones(len(planted))])
    anchor = np.pad(anchor, [(0, len(planted)), (0, 0)])

    def batches(rng: np.random.Generator) -> list[list[tuple[int, Example]]]:
        extra = len(examples) + np.flatnonzero(rng.random(len(planted)) < config.planted_share)
        rows = [*range(len(examples)), *extra]
        drawn = [(row, takes[row][rng.integers(len(takes[row]))]) for row in rows]
        return shuffled_batches(drawn, batch_size, rng)

    def loss_of(batch: list[tuple[int, Example]]) -> Tensor:
        indices, chosen = [row for row, _ in batch], [example for _, example in batch]
        outputs = model(Batch.of([example.features for example in chosen]))
        ratings = torch.from_numpy(np.stack([example.panel_means for example in chosen]))
        pulls = torch.from_numpy(anchor[indices])
        said, rated, pulls, shares = where_rated(
            outputs.sentence, ratings, pulls, weights[indices, None]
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


class Folds:
    """Rated examples in folds by speaker, with their copies, planted errors and anchor scores."""

    def __init__(
        self,
        examples: Sequence[Example],
        count: int,
        anchor: Published,
        copies: Sequence[Example],
        planted: Sequence[Example],
    ) -> None:
        self._examples, self._copies, self._planted = examples, copies, planted
        self._fold_of = speaker_folds([example.utterance for example in examples], count)
        self._anchor = predict(anchor, [example.features for example in examples])

    def held_out(self, fold: int) -> list[Example]:
        return [e for e in self._examples if self._fold_of[e.utterance.speaker] == fold]

    def train_without(
        self,
        fold: int,
        config: ScorerConfig,
        seed: int,
        checkpoint: Path | None = None,
        start: Network | None = None,
    ) -> Network:
        speakers = {speaker for speaker, own in self._fold_of.items() if own != fold}
        rows = [row for row, e in enumerate(self._examples) if e.utterance.speaker in speakers]
        planted = [example for example in self._planted if example.utterance.speaker in speakers]
        examples = [self._examples[row] for row in rows]
        return train_network(
            examples, self._anchor[rows], config, seed, checkpoint, start, self._copies, planted
        )


def starting_point(initial: Model, fold: int, aspects: list[str]) -> Network:
    """An aspect starts from the one of its name, or else from the main one."""
    known = initial.info.rubric
    rows = [known.aspects.index(a if a in known.aspects else known.main_aspect) for a in aspects]
    return trainable_member(initial.scorer, fold).with_aspects(rows)


def band_weights(ratings: np.ndarray, balance: float) -> np.ndarray:
    """A weight for each row of [recordings, aspects]: the rarer its level, the larger.

    A `balance` of 0 weighs recordings alike, and one of 1 weighs levels alike.
    """
    levels, grid = np.nanmean(ratings, axis=1), np.linspace(-1, 1, 41)
    density = np.exp(-(((grid[:, None] - levels) / BAND_WIDTH) ** 2) / 2).mean(1)
    return np.asarray(np.interp(levels, grid, density) ** -balance)
