"""Choose a grader and calibrate it, all on speakers that the scorer did not learn from."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.core.errors import UserError
from sse_py.core.frames import Arrays
from sse_py.core.metrics import members_by
from sse_py.core.rubric import Rubric
from sse_py.evaluation.rejection import rejection
from sse_py.model.calibration import Calibration, doubt_of_mean, shared_share
from sse_py.model.graders import doubt
from sse_py.model.scores import discount
from sse_py.model.trust import AspectCalibration
from sse_py.model.vectors import Response
from sse_py.tables.utterance import Utterance
from sse_py.train.graders import GRADERS, GraderData, MissingDataError, load_grader

DEV_FOLD = -1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class HeldOut:
    """One aspect's rated responses: out-of-fold for the training speakers, and the dev set."""

    vectors: np.ndarray
    scores: np.ndarray
    ratings: np.ndarray
    rater_variance: np.ndarray
    speakers: list[str]
    folds: np.ndarray
    artificial: Arrays

    @property
    def errors(self) -> np.ndarray:
        return self.ratings - self.scores

    @property
    def rmse(self) -> float:
        return max(float(np.sqrt(np.mean(self.errors**2))), 1e-6)


@dataclass(frozen=True)
class FittedGrader:
    """`doubts` come from copies of the grader that did not see the response's speaker."""

    state: Arrays
    doubts: np.ndarray
    auc_rr: float


def held_out_of(
    aspect: str,
    rubric: Rubric,
    utterances: Sequence[Utterance],
    responses: Sequence[Response],
    vectors: np.ndarray,
    artificial: dict[str, np.ndarray],
) -> HeldOut:
    rows = [index for index, utterance in enumerate(utterances) if aspect in utterance.ratings]
    rated, own = [utterances[row] for row in rows], [responses[row] for row in rows]
    scores = np.array([discount(r.mean(r.prediction.sentence), r.credit) for r in own])
    panels = [utterance.rater_scores.get(aspect, []) for utterance in rated]
    return HeldOut(
        vectors=vectors[rows],
        scores=rubric.scale.from_unit(scores[:, rubric.aspects.index(aspect)]),
        ratings=np.array([utterance.ratings[aspect] for utterance in rated]),
        rater_variance=np.array([np.var(p, ddof=1) / len(p) if p[1:] else np.nan for p in panels]),
        speakers=[utterance.speaker for utterance in rated],
        folds=np.array([DEV_FOLD if r.member is None else r.member for r in own]),
        artificial=artificial,
    )


def fit_grader(name: str, held_out: HeldOut, seed: int) -> FittedGrader:
    data = GraderData(
        held_out.vectors,
        held_out.errors / held_out.rmse,
        held_out.rater_variance / held_out.rmse**2,
        held_out.artificial,
    )
    is_dev = held_out.folds == DEV_FOLD
    state = GRADERS[name]().fit(data.rows(~is_dev), seed)
    doubts = doubt(load_grader(name, state), data.vectors)
    for fold in np.unique(held_out.folds[~is_dev]):
        own = held_out.folds == fold
        others = ~is_dev & ~own
        if others.any():
            copy = load_grader(name, GRADERS[name]().fit(data.rows(others), seed))
            doubts[own] = doubt(copy, data.vectors[own])
    found = rejection(held_out.scores, held_out.ratings, doubts)
    return FittedGrader(state, doubts, found.auc_rr if found else 0.0)


def fit_candidates(names: Sequence[str], held_out: HeldOut, seed: int) -> dict[str, FittedGrader]:
    fitted = {}
    for name in names:
        try:
            fitted[name] = fit_grader(name, held_out, seed)
            log.info("%s: AUC_RR %.3f on held-out speakers", name, fitted[name].auc_rr)
        except MissingDataError as error:
            log.info("%s is left out: %s", name, error)
    if not fitted:
        raise UserError("No grader of uncertainty.graders suits this corpus. Add 'ddn' to it.")
    return fitted


def calibrate(held_out: HeldOut, doubts: np.ndarray) -> AspectCalibration:
    response = Calibration.fit(held_out.errors, doubts)
    errors, stds = held_out.errors, doubts * response.factor
    speakers = list(members_by(held_out.speakers).values())
    shared = shared_share([errors[own] / stds[own] for own in speakers])
    speaker = Calibration.fit(
        np.array([errors[own].mean() for own in speakers]),
        np.array([doubt_of_mean(stds[own], shared) for own in speakers]),
    )
    return AspectCalibration(response=response, speaker=speaker, shared=shared)
