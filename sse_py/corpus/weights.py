"""What a corpus's weight does."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")


def by_weight(weighted: Iterable[tuple[Item, float]], rng: np.random.Generator) -> list[Item]:
    """An epoch, which has each item as often as its weight on average, and is never empty."""
    pairs, drawn = list(weighted), []
    for item, weight in pairs:
        whole, chance = divmod(weight, 1)
        drawn += [item] * (int(whole) + (chance > 0 and rng.random() < chance))
    return drawn or [item for item, _ in pairs[:1]]
