"""How one member of the ensemble is made: from a start, the ratings, and unrated speech."""

import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

from sse_py.core.config import ScorerConfig
from sse_py.corpus.splits import speaker_folds
from sse_py.model.folder import Model
from sse_py.train.examples import Example
from sse_py.train.export import as_ensemble, trainable_member
from sse_py.train.network import Network
from sse_py.train.scorer import Extras, train_network
from sse_py.train.unrated import labelled_by_teacher

PRETRAINING_FINER_WEIGHT = 0.5
RATED_REPEATS = 3
"""How much more often a student sees a rated recording than an unrated one."""


def pretrain(
    examples: Sequence[Example],
    extras: Extras,
    config: ScorerConfig,
    seed: int,
    checkpoint: Path | None = None,
) -> Network:
    """No label here may be a rating, since the held-out speakers are among the examples."""
    own = {
        "loss": "mse",
        "epochs": config.pretraining_epochs,
        "finer_weight": PRETRAINING_FINER_WEIGHT,
    }
    return train_network(
        examples, {}, config.model_copy(update=own), seed, checkpoint, None, extras
    )


def starting_point(initial: Model, fold: int, aspects: list[str]) -> Network:
    """An aspect starts from the one of its name, or else from the main one."""
    known = initial.info.rubric
    rows = [known.aspects.index(a if a in known.aspects else known.main_aspect) for a in aspects]
    return trainable_member(initial.scorer, fold).with_aspects(rows)


def folds_of(rated: Sequence[Example], count: int) -> dict[str, int]:
    return speaker_folds((example.utterance for example in rated), count)


@dataclass(frozen=True)
class Lessons:
    """All that a member may learn from."""

    rated: Sequence[Example]
    unrated: Sequence[Example]
    anchor: Mapping[str, float]
    extras: Extras

    def held_out(self, fold: int, folds: int) -> list[Example]:
        fold_of = folds_of(self.rated, folds)
        return [example for example in self.rated if fold_of[example.utterance.speaker] == fold]

    def without_fold(self, fold: int, folds: int) -> "Lessons":
        speakers = {example.utterance.speaker for example in self.held_out(fold, folds)}
        rated, unrated = (
            [example for example in examples if example.utterance.speaker not in speakers]
            for examples in (self.rated, self.unrated)
        )
        return replace(self, rated=rated, unrated=unrated)

    def teach(
        self,
        config: ScorerConfig,
        seed: int,
        start: Network | None = None,
        checkpoint: Path | None = None,
    ) -> Network:
        """With unrated speech, a first network labels it, and a second learns from it all."""
        examples = self.rated
        if self.unrated:
            own = checkpoint and checkpoint.with_stem(f"{checkpoint.stem}, teacher")
            teacher = replace(self, unrated=()).teach(config, seed, deepcopy(start), own)
            labelled = labelled_by_teacher(as_ensemble([teacher]), self.unrated, self.rated)
            examples = [*self.rated] * RATED_REPEATS + labelled
            config = config.model_copy(update={"epochs": math.ceil(config.epochs / RATED_REPEATS)})
        return train_network(examples, self.anchor, config, seed, checkpoint, start, self.extras)
