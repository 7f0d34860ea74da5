"""Whether a model's doubts are true: the coverage of its intervals, and the gain from rejection."""

from collections.abc import Sequence

import numpy as np

from sse_py.core.metrics import bands, pcc, share
from sse_py.core.rubric import Scale
from sse_py.evaluation.judged import (
    Figures,
    Judged,
    doubts,
    groups_of,
    rounded,
    scores_and_ratings,
)
from sse_py.evaluation.rejection import rejection

CURVE_SHARES = np.linspace(0, 1, 21)


def interval_figures(rated: Sequence[Judged], aspect: str, scale: Scale) -> Figures:
    scores, ratings = scores_and_ratings(rated, aspect)
    estimates = [item.estimates[aspect] for item in rated]
    lows, highs = np.array([(e.low, e.high) for e in estimates]).T
    covered, review = (lows <= ratings) & (ratings <= highs), np.array([j.review for j in rated])

    def among(own: np.ndarray | slice) -> Figures:
        width = (highs - lows)[own]
        return rounded(
            {
                "count": len(width),
                "coverage": share(covered[own]),
                "width": float(width.mean()) if len(width) else None,
                "review": share(review[own]),
            }
        )

    return {
        **among(slice(None)),
        "auc_rr": rejection_figures(scores, ratings, doubts(rated, aspect)).get("auc_rr"),
        "auc_rr_of_lowest_scores": rejection_figures(scores, ratings, -scores).get("auc_rr"),
        "predicted_bands": {name: among(own) for name, own in bands(scores, scale).items()},
        "groups": {
            column: {name: among(own) for name, own in members.items()}
            for column, members in groups_of([item.utterance for item in rated]).items()
        },
    }


def rejection_figures(scores: np.ndarray, ratings: np.ndarray, doubt: np.ndarray) -> Figures:
    """A row of the poster's table, with its curve. It is empty where PCC is undefined."""
    found = rejection(scores, ratings, doubt)
    if found is None:
        return {}
    return rounded(
        {
            "pcc": pcc(scores, ratings),
            "mse": float(np.mean((scores - ratings) ** 2)),
            "pcc_at_10": found.pcc_at(0.1),
            "auc": float(found.auc),
            "auc_rr": float(found.auc_rr),
            "curve": [round(found.pcc_at(rejected), 4) for rejected in CURVE_SHARES],
        }
    )
