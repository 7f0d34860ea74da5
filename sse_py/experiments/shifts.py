"""Test sets that differ from the training data. They stand in for the paper's private SingaKids."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from pydantic import BaseModel

from sse_py.assess.assessment import Assessment
from sse_py.assess.reasons import OFF_PROMPT
from sse_py.core.files import seed_of
from sse_py.core.metrics import pcc, whole_points
from sse_py.core.rubric import Rubric, Scale, Score
from sse_py.evaluation.agreement import agreement, summary
from sse_py.evaluation.judged import Figures, Judged, groups_of, rounded
from sse_py.model.scores import Scores
from sse_py.tables.utterance import Utterance

FIVE_POINTS = Scale(low=1, high=5)
MISMATCHED, MISMATCHED_SHARE = "mismatched", 0.05
AGES = ("adults", "children")


class Outcome(BaseModel):
    """A refused reading has the lowest scores, or else bad audio would flatter the figures."""

    scores: dict[str, Score] | None
    refused: bool
    review: bool

    @classmethod
    def of(cls, assessment: Assessment, rubric: Rubric) -> "Outcome":
        low, refused = rubric.scale.low, assessment.has_reason(OFF_PROMPT)
        lowest = dict.fromkeys(rubric.aspects, Score(value=low, std=0, low=low, high=low))
        scores = lowest if refused else assessment.scores
        return cls(scores=scores, refused=refused, review=assessment.status == "review")


def judged_of(test: Sequence[Utterance], outcomes: Sequence[Outcome]) -> list[Judged]:
    """Those that got scores."""
    return [
        Judged(
            utterance, Scores({a: s.value for a, s in own.scores.items()}), own.scores, own.review
        )
        for utterance, own in zip(test, outcomes, strict=True)
        if own.scores
    ]


def plain_figures(
    test: Sequence[Utterance], outcomes: Sequence[Outcome], rubric: Rubric
) -> Figures:
    judged = judged_of(test, outcomes)
    counts = {"scored": len(judged), "unscored": len(test) - len(judged)}
    return {
        **counts,
        "refused": sum(own.refused for own in outcomes),
        "test": agreement(judged, rubric),
    }


def shifted_figures(
    test: Sequence[Utterance],
    outcomes: Mapping[str, Sequence[Outcome]],
    swapped: list[int],
    rubric: Rubric,
) -> Figures:
    """`outcomes` are by channel. Those under `MISMATCHED` are of the rows `swapped`."""
    main, scale = rubric.main_aspect, rubric.scale

    def values(name: str) -> np.ndarray:
        return np.array(
            [o.scores[main].value if o.scores else np.nan for o in outcomes.get(name, [])]
        )

    ratings, clean, mixed = (
        np.array([u.ratings[main] for u in test]),
        values("clean"),
        values("clean"),
    )
    channels = {
        name: channel_figures(values(name), np.array([o.refused for o in own]), clean, ratings)
        for name, own in outcomes.items()
        if name != MISMATCHED
    }
    mixed[swapped] = values(MISMATCHED)
    points, scored = (
        five_point_ratings(scale.to_unit(ratings), np.array(swapped, int)),
        ~np.isnan(mixed),
    )
    five_points = summary(FIVE_POINTS.from_unit(scale.to_unit(mixed[scored])), points[scored])
    return {"channels": channels, "five_points": five_points}


def mismatched(utterances: Sequence[Utterance]) -> set[str]:
    """The ids of the recordings that get another prompt, and with it the lowest rating."""
    ids = sorted((utterance.id for utterance in utterances), key=seed_of)
    return set(ids[: max(round(MISMATCHED_SHARE * len(ids)), 1)])


def five_point_ratings(ratings: np.ndarray, mismatched_rows: np.ndarray) -> np.ndarray:
    """Ratings of -1 to 1, as whole points of 1 to 5."""
    points = whole_points(FIVE_POINTS.from_unit(ratings), FIVE_POINTS) + FIVE_POINTS.low
    points[mismatched_rows] = FIVE_POINTS.low
    return points


def across_ages(
    training: Sequence[Utterance], test: Sequence[Utterance]
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each direction's name, its rows of `training` and its rows of `test`."""
    sources, targets = (groups_of(part).get("age", {}) for part in (training, test))
    for source, target in (AGES, AGES[::-1]):
        if source in sources and target in targets:
            yield f"{source} to {target}", sources[source], targets[target]


def channel_figures(
    scores: np.ndarray, refused: np.ndarray, clean: np.ndarray, ratings: np.ndarray
) -> Figures:
    """A recording without a score is NaN. Each change is over those scored in both conditions."""
    scored = ~np.isnan(scores)
    both, accepted = scored & ~np.isnan(clean), scored & ~refused
    before, after = (pcc(values[both], ratings[both]) for values in (clean, scores))
    changes = {
        "pcc_change": None if before is None or after is None else after - before,
        "mean_change": float(np.mean((scores - clean)[both])) if both.any() else None,
        "unscored": int((~scored).sum()),
        "refused": int(refused.sum()),
        "pcc_of_accepted": pcc(scores[accepted], ratings[accepted]),
    }
    return summary(scores[scored], ratings[scored]) | rounded(changes)
