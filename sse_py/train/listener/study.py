"""The judge's cases from one take: as it was read, and with errors in its prompt or its speech."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.asr.rivals import Heads
from sse_py.core.config import AlignConfig
from sse_py.features.rival_features import slots_of
from sse_py.text.phones import Marked
from sse_py.train.listener.judge import UNKNOWN, Cases, Reference, true_labels
from sse_py.train.listener.takes import Take

WEIGHTS = {
    "learners": {"read": 1.0, "prompt": 0.15, "speech": 1.0, "seams": 1.0},
    "native": {"read": 1.0, "prompt": 0.25, "speech": 3.0, "seams": 1.0},
    "alone": {"read": 1.0, "prompt": 0.8},
}
"""By source and origin. They set the judge's prior odds, and clear speech can afford more flags."""


@dataclass(frozen=True)
class Study:
    take: Take
    heads: Sequence[Heads]
    chain: np.ndarray
    costs: AlignConfig
    rng: np.random.Generator

    def as_read(self) -> Cases:
        slots = slots_of(self.take.attempts, self.take.alignment, self.heads)
        return Cases.of(slots, true_labels(self.take), self.rng)

    def with_other_prompts(self, count: int) -> Iterator[tuple[Cases, np.ndarray]]:
        """Each with its margins, for the weights of a choice.

        The changes together weigh as the take's well-said words, however many they are. Or else the
        judge would learn which speech gets more changes, and not what a change sounds like.
        """
        for reference in (Reference.pseudo(self.take, self.rng) for _ in range(count)):
            if found := reference.changes and reference.labelled(
                self.heads, self.chain, self.costs
            ):
                slots, labels, is_changed = found
                weight = sum(self.take.well_said) / count / len(reference.changes)
                cases = Cases.of(slots, np.where(is_changed, labels, UNKNOWN), self.rng, weight)
                yield cases, reference.margins(self.heads)

    def as_misread(self, asked: Sequence[Marked]) -> Iterator[tuple[str, Cases]]:
        """By origin. Its other words are right, though they may have seams too."""
        reference = Reference.of(self.take, dict(enumerate(map(tuple, asked))))
        if found := reference.labelled(self.heads, self.chain, self.costs):
            slots, labels, is_changed = found
            for origin, is_own in (("speech", is_changed), ("seams", ~is_changed)):
                yield origin, Cases.of(slots, np.where(is_own, labels, UNKNOWN), self.rng)
