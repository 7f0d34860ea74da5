"""Test sets that differ from the training data. They stand in for the paper's private SingaKids."""

from collections.abc import Iterator, Sequence

import numpy as np

from sse_py.core.files import seed_of
from sse_py.core.metrics import pcc, whole_points
from sse_py.core.rubric import Scale
from sse_py.corpus.utterance import Utterance
from sse_py.evaluation.agreement import summary
from sse_py.evaluation.judged import Figures, groups_of, rounded

FIVE_POINTS = Scale(low=1, high=5)
MISMATCHED_SHARE = 0.05
AGES = ("adults", "children")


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
