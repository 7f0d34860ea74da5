"""The sentence losses, element by element. All scores are on the networks' range of -1 to 1."""

from collections.abc import Callable

import torch
from torch import Tensor


def mse(predicted: Tensor, rating: Tensor, anchor: Tensor, rho: float) -> Tensor:
    return (predicted - rating) ** 2


def imse(predicted: Tensor, rating: Tensor, anchor: Tensor, rho: float) -> Tensor:
    """Interpolated MSE: the anchor pulls too, and the less the more it differs from the rating."""
    trust = torch.exp(-((anchor - rating) ** 2) / 2)
    return (1 - rho) * (predicted - rating) ** 2 + rho * trust * (predicted - anchor) ** 2


LOSSES: dict[str, Callable[[Tensor, Tensor, Tensor, float], Tensor]] = {"mse": mse, "imse": imse}


def where_rated(scores: Tensor, ratings: Tensor, *others: Tensor) -> list[Tensor]:
    """Each argument, flat, without the places where the rating is missing."""
    rated = ~ratings.isnan()
    return [values.expand_as(ratings)[rated] for values in (scores, ratings, *others)]
