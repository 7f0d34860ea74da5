"""Fit the sentence scores of speech without a prompt."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from sse_py.model.unscripted import SOUND_COLUMNS, UnscriptedHead, sound_of
from sse_py.train.examples import Example

SUMMARY_WEIGHT = 6.0
"""So that the penalty, which the many encoder states need, spares the few summaries."""
PENALTY = 4000.0
BLEND = (-0.54, 0.6, 0.32, 0.2, 0.165)
"""Set on transcripts of training speakers. It differs little from aspect to aspect."""


def fit_unscripted_head(examples: Sequence[Example]) -> UnscriptedHead:
    sounds = np.stack([sound_of(example.features) for example in examples])
    ratings = np.stack([example.panel_means for example in examples])
    scale = 1 / (sounds.std(0) + 1e-4)
    scale[: len(SOUND_COLUMNS)] *= SUMMARY_WEIGHT
    models = [
        Ridge(PENALTY).fit(sounds[~np.isnan(own)] * scale, own[~np.isnan(own)]) for own in ratings.T
    ]
    weights, bias = (np.array([getattr(m, n) for m in models]) for n in ("coef_", "intercept_"))
    return UnscriptedHead(weights * scale, bias, np.tile(BLEND, (len(models), 1)))
