"""The poster's test of doubt: familiar speech, mixed with as much that is unfamiliar."""

from collections.abc import Mapping, Sequence

import numpy as np

from sse_py.assess.reasons import UNFAMILIAR
from sse_py.assess.scorer import Scorer
from sse_py.core.metrics import members_by, pcc, share
from sse_py.core.rubric import Rubric
from sse_py.evaluation.intervals import rejection_figures
from sse_py.evaluation.judged import Figures, rounded
from sse_py.experiments.shifts import Outcome
from sse_py.model.graders import Predictor, doubt

TRANSCRIPTS = "prompt withheld"
FAR_MOVE = 0.15
"""Of the scale."""


class Trial(Outcome):
    kind: str
    unfamiliar: bool
    vector: list[float] | None
    """What the grader saw, where the model gave the score."""

    @classmethod
    def run(
        cls, scorer: Scorer, kind: str, samples: np.ndarray, text: str | None, phones: str | None
    ) -> "Trial":
        session, vector = scorer.session(text, phones=phones), None
        session.accept(samples)
        outcome = Outcome.of(result := session.finish(), scorer.rubric)
        if session.marks and outcome.scores and not outcome.refused:
            vector = scorer.model.trust.vectoriser([session.marks.response])[0].tolist()
        flagged = result.has_reason(UNFAMILIAR)
        return cls(**outcome.model_dump(), kind=kind, unfamiliar=flagged, vector=vector)


def mixture_figures(
    ratings: np.ndarray,
    familiar: Sequence[Trial],
    unfamiliar: Sequence[Trial],
    graders: Mapping[str, Predictor],
    transcript_widening: float,
    rubric: Rubric,
) -> Figures:
    """Each recording is tried once of each sort. Doubt is judged where the model gave a score."""
    trials, both = [*familiar, *unfamiliar], np.r_[ratings, ratings]
    found = [trial.scores[rubric.main_aspect] if trial.scores else None for trial in trials]
    scores, stds, lows, highs = np.array(
        [(s.value, s.std, s.low, s.high) if s else [np.nan] * 4 for s in found]
    ).T
    is_scored = np.array([trial.vector is not None for trial in trials])
    review, flagged = np.array([(trial.review, trial.unfamiliar) for trial in trials]).T
    moved = np.abs(scores - np.tile(scores[: len(ratings)], 2)) > FAR_MOVE * rubric.scale.span

    def part(rows: np.ndarray) -> Figures:
        own = rows[is_scored[rows]]
        figures = {
            "count": len(rows),
            "unscored": len(rows) - len(own),
            "pcc": pcc(scores[own], both[own]),
            "coverage": share((lows[own] <= both[own]) & (both[own] <= highs[own])),
            "unfamiliar": share(flagged[rows]),
            "review": share(review[rows]),
            "moved": share(moved[rows]),
            "moved_unseen": share((moved & ~review)[rows]),
        }
        return rounded(figures)

    is_new = np.arange(len(trials)) >= len(ratings)
    is_transcript = np.array([trial.kind == TRANSCRIPTS for trial in trials])
    kinds = members_by(trial.kind for trial in unfamiliar)
    parts = {
        "familiar": np.flatnonzero(~is_new),
        "all unfamiliar": np.flatnonzero(is_new),
        "all spoilt": np.flatnonzero(is_new & ~is_transcript),
        **{kind: np.array(rows) + len(ratings) for kind, rows in kinds.items()},
    }
    vectors = np.array([trial.vector for trial in trials if trial.vector is not None])
    widening = np.where(is_transcript, transcript_widening, 1)[is_scored]
    doubts = {n: doubt(own, vectors) * widening for n, own in graders.items() if len(vectors)}
    doubts |= {"lowest scores": -scores[is_scored], "exported": stds[is_scored]}
    sets = {"familiar": ~is_new[is_scored], "mixture": np.ones(is_scored.sum(), bool)}
    return {
        "parts": {name: part(rows) for name, rows in parts.items()},
        "auc_rr": {
            name: {
                label: rejection_figures(
                    scores[is_scored][rows], both[is_scored][rows], own[rows]
                ).get("auc_rr")
                for label, rows in sets.items()
            }
            for name, own in doubts.items()
        },
    }
