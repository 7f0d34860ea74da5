"""Fit the sentence scores and the intervals of speech without a prompt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import Ridge

from sse_py.core.rubric import Rubric
from sse_py.features.phone_features import PhoneFeatures
from sse_py.model.calibration import COVERAGE
from sse_py.model.ensemble import Ensemble
from sse_py.model.trust import Trust
from sse_py.model.unscripted import SOUND_COLUMNS, Cues, UnscriptedHead, sound_of
from sse_py.model.vectors import Response
from sse_py.train.examples import Example

SUMMARY_WEIGHT = 6.0
"""So that the penalty, which the many encoder states need, spares the few summaries."""
PENALTY, BLEND_PENALTY = 4000.0, 10.0
MIN_ANSWERS = 10


@dataclass(frozen=True)
class Answer:
    """Speech against its own transcript. Its ratings run from -1 to 1, and may be NaN."""

    speaker: str
    features: PhoneFeatures
    cues: Cues
    ratings: np.ndarray
    is_joined: bool


def fit_unscripted_head(
    examples: Sequence[Example],
    answers: Sequence[Answer],
    scorer: Ensemble,
    fold_of: Mapping[str, int],
) -> tuple[UnscriptedHead, list[Response]]:
    """Also its response to each answer, from a regression and a member that never met its speaker.

    No weight of the blend is below 0, so that hesitating can never earn marks.
    """
    sounds = np.stack([sound_of(example.features) for example in examples])
    ratings = np.stack([example.panel_means for example in examples])
    folds = np.array([fold_of.get(example.utterance.speaker, -1) for example in examples])
    whole = _regression(sounds, ratings)
    if len(answers) < MIN_ANSWERS:
        return whole, []
    heads = {
        fold: _regression(sounds[folds != fold], ratings[folds != fold])
        for fold in set(fold_of.values())
        if np.isfinite(ratings[folds != fold]).any(0).all()
    }
    responses, rows = [], []
    for answer in answers:
        fold = fold_of.get(answer.speaker)
        own = Response(answer.features, scorer.predict(answer.features), 1.0, fold)
        head = whole if fold is None else heads.get(fold, whole)
        rows.append(head.blend_inputs(own.mean(own.prediction.sentence), own.features, answer.cues))
        responses.append(own)
    inputs, targets = np.array(rows), np.array([answer.ratings for answer in answers])
    blend = np.array(
        [_blend(inputs[:, n], targets[:, n], whole.blend[n]) for n in range(len(whole.bias))]
    )
    scores = (inputs * blend).sum(2).clip(-1, 1)
    return replace(whole, blend=blend), [
        replace(own, prediction=own.prediction.with_sentence(values))
        for own, values in zip(responses, scores, strict=True)
    ]


def _regression(sounds: np.ndarray, ratings: np.ndarray) -> UnscriptedHead:
    scale = 1 / (sounds.std(0) + 1e-4)
    scale[: len(SOUND_COLUMNS)] *= SUMMARY_WEIGHT
    models = [
        Ridge(PENALTY).fit(sounds[~np.isnan(own)] * scale, own[~np.isnan(own)]) for own in ratings.T
    ]
    weights = np.stack([model.coef_ * scale for model in models])
    return UnscriptedHead.of({"weights": weights, "bias": np.array([m.intercept_ for m in models])})


def _blend(inputs: np.ndarray, ratings: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    if (known := ~np.isnan(ratings)).sum() < MIN_ANSWERS:
        return otherwise
    scale = 1 / (inputs[:, 1:].std(0) + 1e-2)
    model = Ridge(BLEND_PENALTY, positive=True).fit(inputs[known, 1:] * scale, ratings[known])
    return np.r_[model.intercept_, model.coef_ * scale]


def fit_widening(
    trust: Trust, rubric: Rubric, answers: Sequence[Answer], responses: Sequence[Response]
) -> float:
    """How much wider the intervals must be to cover the answers that have real ratings."""
    main, needed = rubric.aspects.index(rubric.main_aspect), []
    calibration = trust.info.aspects[rubric.main_aspect].response
    for answer, response in zip(answers, responses, strict=False):
        values = rubric.scale.from_unit(response.mean(response.prediction.sentence))
        error = rubric.scale.from_unit(answer.ratings[main]) - values[main]
        if not answer.is_joined and not np.isnan(error):
            scores = dict(zip(rubric.aspects, values.tolist(), strict=True))
            std = trust.estimates(response, scores, rubric.scale)[rubric.main_aspect].std
            reach = std * (calibration.above if error > 0 else calibration.below)
            needed.append(abs(error) / max(abs(reach), 0.01))
    return max(float(np.quantile(needed, COVERAGE)), 1.0) if needed else 1.0
