"""Fit the sentence scores and the intervals of speech without a prompt."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from sse_py.assess.scorer import Scorer
from sse_py.core.progress import track
from sse_py.core.threads import side_by_side
from sse_py.model.calibration import COVERAGE
from sse_py.model.folder import Model
from sse_py.model.unscripted import SOUND_COLUMNS, UnscriptedHead, sound_of
from sse_py.tables.utterance import Utterance
from sse_py.train.examples import Example

SUMMARY_WEIGHT = 6.0
"""So that the penalty, which the many encoder states need, spares the few summaries."""
PENALTY = 4000.0


def fit_unscripted_head(examples: Sequence[Example]) -> UnscriptedHead:
    rows = np.stack([sound_of(example.features) for example in examples])
    scale = 1 / (rows.std(0) + 1e-4)
    scale[: len(SOUND_COLUMNS)] *= SUMMARY_WEIGHT
    models = [
        Ridge(PENALTY).fit(rows[~np.isnan(ratings)] * scale, ratings[~np.isnan(ratings)])
        for ratings in np.stack([example.sentence for example in examples]).T
    ]
    weights = np.stack([model.coef_ * scale for model in models])
    return UnscriptedHead(weights, np.array([model.intercept_ for model in models]))


def fit_widening(model: Model, dev: Sequence[Utterance]) -> float:
    """How much wider the intervals must be to cover dev recordings whose prompts are withheld."""
    scorer, main, needed = Scorer(model), model.info.rubric.main_aspect, []
    calibration = model.trust.info.aspects[main].response
    results = side_by_side(scorer.score, (utterance.audio for utterance in dev))
    for utterance, result in zip(
        track(dev, "scoring with the prompt withheld"), results, strict=True
    ):
        if result.scores:
            score = result.scores[main]
            error = utterance.ratings[main] - score.value
            reach = score.std * (calibration.above if error > 0 else calibration.below)
            needed.append(abs(error) / max(abs(reach), 0.01))
    return max(float(np.quantile(needed, COVERAGE)), 1.0) if needed else 1.0
