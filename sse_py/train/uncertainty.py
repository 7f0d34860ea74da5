"""Choose a grader and calibrate it, all on speakers that the scorer did not learn from."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sse_py.core.errors import UserError
from sse_py.core.frames import Arrays
from sse_py.core.metrics import members_by
from sse_py.core.rubric import Rubric
from sse_py.evaluation.rejection import rejection
from sse_py.model.calibration import Calibration, doubt_of_mean, shared_share
from sse_py.model.familiarity import widening_for
from sse_py.model.graders import doubt
from sse_py.model.scores import discount
from sse_py.model.trust import AspectCalibration
from sse_py.model.vectors import Response
from sse_py.tables.utterance import Utterance
from sse_py.train.familiarity import NO_FOLD
from sse_py.train.graders import GRADERS, GraderData, MissingDataError, load_grader

Kind = Literal["clean", "mild", "spoilt"]
WIDENINGS = np.linspace(0.02, 0.3, 15)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Take:
    """A rated recording or a changed copy, as seen by a scorer that never met its speaker."""

    utterance: Utterance
    response: Response
    kind: Kind

    @property
    def fold(self) -> int:
        return NO_FOLD if self.response.member is None else self.response.member


@dataclass(frozen=True)
class HeldOut:
    """One aspect's rated takes: out-of-fold for the training speakers, and the dev set."""

    vectors: np.ndarray
    scores: np.ndarray
    ratings: np.ndarray
    rater_variance: np.ndarray
    speakers: np.ndarray
    folds: np.ndarray
    kinds: np.ndarray
    novelty: np.ndarray
    artificial: Arrays

    @property
    def errors(self) -> np.ndarray:
        return self.ratings - self.scores

    @property
    def is_clean(self) -> np.ndarray:
        return np.asarray(self.kinds == "clean")

    @property
    def rmse(self) -> float:
        return max(float(np.sqrt(np.mean(self.errors[self.is_clean] ** 2))), 1e-6)

    @property
    def mixture(self) -> np.ndarray:
        """The rows of the spoilt takes, and of as many clean ones."""
        spoilt, clean = np.flatnonzero(self.kinds == "spoilt"), np.flatnonzero(self.is_clean)
        return np.r_[spoilt, np.random.default_rng(0).permutation(clean)[: len(spoilt) or None]]

    def lessons(self, rows: np.ndarray) -> GraderData:
        every = GraderData(
            self.vectors, self.errors / self.rmse, self.rater_variance / self.rmse**2
        )
        return replace(
            every.rows(rows & self.is_clean),
            artificial={**self.artificial, "noisy": self.vectors[rows & (self.kinds == "spoilt")]},
            changed=every.rows(rows & ~self.is_clean),
        )


@dataclass(frozen=True)
class FittedGrader:
    """`doubts` are of copies of the grader that met neither the take's speaker nor its damage."""

    state: Arrays
    doubts: np.ndarray
    auc_rr: float
    """On the mixture."""


def held_out_of(
    aspect: str,
    rubric: Rubric,
    takes: Sequence[Take],
    vectors: np.ndarray,
    artificial: dict[str, np.ndarray],
) -> HeldOut:
    rows = [index for index, take in enumerate(takes) if aspect in take.utterance.ratings]
    rated, own = [takes[row].utterance for row in rows], [takes[row].response for row in rows]
    scores = np.array([discount(r.mean(r.prediction.sentence), r.credit) for r in own])
    panels = [utterance.rater_scores.get(aspect, []) for utterance in rated]
    return HeldOut(
        vectors=vectors[rows],
        scores=rubric.scale.from_unit(scores[:, rubric.aspects.index(aspect)]),
        ratings=np.array([utterance.ratings[aspect] for utterance in rated]),
        rater_variance=np.array([np.var(p, ddof=1) / len(p) if p[1:] else np.nan for p in panels]),
        speakers=np.array([utterance.speaker for utterance in rated]),
        folds=np.array([takes[row].fold for row in rows]),
        kinds=np.array([takes[row].kind for row in rows]),
        novelty=np.array([response.novelty for response in own]),
        artificial=artificial,
    )


def fit_grader(name: str, held_out: HeldOut, seed: int) -> FittedGrader:
    is_dev, vectors = held_out.folds == NO_FOLD, held_out.vectors
    state = GRADERS[name]().fit(held_out.lessons(~is_dev), seed)
    doubts = doubt(load_grader(name, state), vectors)
    for fold in np.unique(held_out.folds[~is_dev]):
        own = held_out.folds == fold
        others = ~is_dev & ~own
        if others.any():
            copy = load_grader(name, GRADERS[name]().fit(held_out.lessons(others), seed))
            doubts[own] = doubt(copy, vectors[own])
    found = rejection(*(a[held_out.mixture] for a in (held_out.scores, held_out.ratings, doubts)))
    return FittedGrader(state, doubts, found.auc_rr if found else 0.0)


def fit_novelty_widening(held_out: HeldOut, doubts: np.ndarray) -> float:
    """The slope under which the held-out errors are likeliest."""

    def misfit(slope: float) -> float:
        stds = doubts * widening_for(held_out.novelty, slope)
        return float(np.log(np.mean((held_out.errors / stds) ** 2)) / 2 + np.log(stds).mean())

    return float(min(WIDENINGS, key=misfit))


def fit_candidates(names: Sequence[str], held_out: HeldOut, seed: int) -> dict[str, FittedGrader]:
    fitted = {}
    for name in names:
        try:
            fitted[name] = fit_grader(name, held_out, seed)
            log.info("%s: AUC_RR %.3f on the held-out mixture", name, fitted[name].auc_rr)
        except MissingDataError as error:
            log.info("%s is left out: %s", name, error)
    if not fitted:
        raise UserError("No grader of uncertainty.graders suits this corpus. Add 'ddn' to it.")
    return fitted


def calibrate(held_out: HeldOut, doubts: np.ndarray, novelty_widening: float) -> AspectCalibration:
    """On the clean takes alone, which are what the review rate is a share of."""
    clean = held_out.is_clean
    doubts = (doubts * widening_for(held_out.novelty, novelty_widening))[clean]
    response = Calibration.fit(held_out.errors[clean], doubts)
    errors, stds = held_out.errors[clean], doubts * response.factor
    speakers = list(members_by(held_out.speakers[clean]).values())
    shared = shared_share([errors[own] / stds[own] for own in speakers])
    speaker = Calibration.fit(
        np.array([errors[own].mean() for own in speakers]),
        np.array([doubt_of_mean(stds[own], shared) for own in speakers]),
    )
    return AspectCalibration(response=response, speaker=speaker, shared=shared)
