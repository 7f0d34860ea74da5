"""Give the scores the ratings' mean and spread.

A model that minimises its squared error stays near the mean. So it flatters the weakest readers and
holds back the best, and it favours a weaker group over a stronger one at the same rating.
"""

from dataclasses import replace

import numpy as np

from sse_py.model.ensemble import Ensemble
from sse_py.model.scores import discount

ROUNDS = 200
ALMOST_ONE = 1 - 1e-6


def stretched(
    scorer: Ensemble, scores: np.ndarray, credits: np.ndarray, ratings: np.ndarray, most: float
) -> Ensemble:
    """`scores` and `ratings` are [recordings, aspects], and the scores are out of fold.

    The change is made under the last tanh, so it needs no new weights and keeps to the scale.
    """
    gains, shifts = np.array(
        [_fit(own, credits, rated, most) for own, rated in zip(scores.T, ratings.T, strict=True)],
        np.float32,
    ).T
    members = [
        own
        | {
            "sentence_weights": own["sentence_weights"] * gains[:, None],
            "sentence_bias": own["sentence_bias"] * gains + shifts,
        }
        for own in scorer.members
    ]
    return replace(scorer, members=members)


def _fit(
    scores: np.ndarray, credits: np.ndarray, ratings: np.ndarray, most: float
) -> tuple[float, float]:
    """The gain is limited, since a scorer that agrees little would only have its noise spread."""
    known = ~np.isnan(ratings)
    inputs, ratings = np.arctanh(scores[known].clip(-ALMOST_ONE, ALMOST_ONE)), ratings[known]
    gain, level = 1.0, inputs.mean()
    for _ in range(ROUNDS):
        values = discount(np.tanh(gain * (inputs - inputs.mean()) + level), credits[known])
        gain = np.clip(gain * np.sqrt(ratings.std() / (values.std() + 1e-6)), 1, most)
        level += (ratings.mean() - values.mean()) / 2
    return gain, level - gain * inputs.mean()
