"""Choose a grader and calibrate it, all on speakers that the scorer did not learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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
from sse_py.train.familiarity import NO_FOLD
from sse_py.train.graders import GRADERS, load_grader


@dataclass(frozen=True)
class FittedGrader:
    """`doubts` are of copies of the grader that never met the recording's speaker."""

    state: Arrays
    doubts: np.ndarray
    auc_rr: float


class HeldOut:
    """One aspect's rated recordings: out-of-fold for the training speakers, and the dev set."""

    def __init__(
        self,
        aspect: str,
        rubric: Rubric,
        utterances: Sequence[Utterance],
        responses: Sequence[Response],
        vectors: np.ndarray,
        natives: np.ndarray | None = None,
    ) -> None:
        self._natives = vectors[:0] if natives is None else natives
        rows = [row for row, utterance in enumerate(utterances) if aspect in utterance.ratings]
        own, column = [responses[row] for row in rows], rubric.aspects.index(aspect)
        scores = [discount(r.mean(r.prediction.sentence), r.credit)[column] for r in own]
        self.rows, self.vectors, self.scores = (
            rows,
            vectors[rows],
            rubric.scale.from_unit(np.array(scores)),
        )
        self.errors = np.array([utterances[row].ratings[aspect] for row in rows]) - self.scores
        self.rmse = max(float(np.sqrt(np.mean(self.errors**2))), 1e-6)
        self.folds = np.array([NO_FOLD if r.member is None else r.member for r in own])
        self.speakers = list(members_by(utterances[row].speaker for row in rows).values())

    def fit_grader(self, name: str, seed: int) -> FittedGrader:
        def learnt(rows: np.ndarray) -> Arrays:
            # Natives lie beyond the rated speech, and would get more doubt than its best readers.
            errors, best = self.errors[rows], np.argsort(-self.scores[rows])[: rows.sum() // 10 + 1]
            errors = np.r_[errors, np.resize(errors[best], len(self._natives))]
            vectors = np.r_[self.vectors[rows], self._natives]
            return GRADERS[name]().fit(vectors, errors / self.rmse, seed)

        state = learnt(is_training := self.folds != NO_FOLD)
        doubts = doubt(load_grader(name, state), self.vectors)
        for own in (self.folds == fold for fold in np.unique(self.folds[is_training])):
            if (others := is_training & ~own).any():
                doubts[own] = doubt(load_grader(name, learnt(others)), self.vectors[own])
        found = rejection(self.scores, self.scores + self.errors, doubts)
        return FittedGrader(state, doubts, found.auc_rr if found else 0.0)

    def calibrate(self, doubts: np.ndarray) -> AspectCalibration:
        response = Calibration.fit(errors := self.errors, doubts)
        stds = doubts * response.factor
        shared = shared_share([errors[own] / stds[own] for own in self.speakers])
        speaker = Calibration.fit(
            np.array([errors[own].mean() for own in self.speakers]),
            np.array([doubt_of_mean(stds[own], shared) for own in self.speakers]),
        )
        return AspectCalibration(response=response, speaker=speaker, shared=shared)
