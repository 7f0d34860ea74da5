"""From a grader's doubt to a 90% interval and a threshold for review."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from sse_py.core.rubric import Scale, Score

COVERAGE = 0.9
PERCENTILES = np.linspace(0, 1, 101)


class Calibration(BaseModel):
    """std is `factor` × the doubt, and the interval runs from `below` to `above` stds away."""

    factor: float
    below: float
    above: float
    percentiles: list[float]
    """Of the std on speakers that the scorer did not learn from."""

    @classmethod
    def fit(cls, errors: np.ndarray, doubt: np.ndarray) -> "Calibration":
        """`errors` are ratings less scores. They and `doubt` must be of held-out speakers."""
        factor = max(float(np.sqrt(np.mean((errors / doubt) ** 2))), 1e-6)
        tail = (1 - COVERAGE) / 2
        below, above = np.quantile(errors / doubt / factor, [tail, 1 - tail])
        percentiles = np.quantile(doubt * factor, PERCENTILES).tolist()
        return cls(factor=factor, below=min(below, 0), above=max(above, 0), percentiles=percentiles)

    def estimate(self, value: float, std: float, scale: Scale) -> Score:
        low, high = np.clip(
            [value + self.below * std, value + self.above * std], scale.low, scale.high
        )
        return Score(
            value=round(value, 3), std=round(std, 3), low=round(low, 3), high=round(high, 3)
        )


def is_doubtful(std: float, percentiles: Sequence[float], review_rate: float) -> bool:
    """Whether it is among the `review_rate` most doubtful of speech like the held-out speakers'."""
    if review_rate in (0, 1):
        return bool(review_rate)
    return std > float(np.interp(1 - review_rate, PERCENTILES, percentiles))


def shared_share(standard_errors: Sequence[np.ndarray]) -> float:
    """The correlation between the errors of one speaker's responses, given each speaker's."""
    pairs = sum(len(own) * (len(own) - 1) for own in standard_errors)
    products = sum(own.sum() ** 2 - (own**2).sum() for own in standard_errors)
    power = np.mean(np.concatenate(standard_errors) ** 2)
    return float(np.clip(products / pairs / power, 0, 1)) if pairs and power else 1.0


def doubt_of_mean(stds: np.ndarray, shared: float) -> float:
    """The std of a speaker's mean score. The shared part of the errors does not average out."""
    return float(np.sqrt(shared * stds.sum() ** 2 + (1 - shared) * (stds**2).sum()) / len(stds))
