"""What is gained by handing the most doubtful responses to a person."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Rejection:
    """`curve` is PCC when 0, 1, ... all of the responses take their human score."""

    curve: np.ndarray
    auc: float
    auc_rr: float

    def pcc_at(self, share: float) -> float:
        return float(self.curve[round(share * (len(self.curve) - 1))])


def rejection(scores: np.ndarray, ratings: np.ndarray, doubt: np.ndarray) -> Rejection | None:
    """AUC_RR is the area above random rejection, over that area for rejection by true error.

    Random rejection is the straight line to 1, as on the poster. None where PCC is undefined.
    """
    if len(scores) < 3 or not np.ptp(scores) or not np.ptp(ratings):
        return None
    curve = rejection_curve(scores, ratings, doubt)
    best = rejection_curve(scores, ratings, np.abs(scores - ratings))
    auc, chance = _area(curve), (curve[0] + 1) / 2
    return Rejection(curve, auc, (auc - chance) / max(_area(best) - chance, 1e-9))


def rejection_curve(scores: np.ndarray, ratings: np.ndarray, doubt: np.ndarray) -> np.ndarray:
    order = np.argsort(-doubt, kind="stable")
    model, human = (np.asarray(v, float)[order] - np.mean(ratings) for v in (scores, ratings))

    def mean_after_each(kept: np.ndarray, replaced: np.ndarray) -> np.ndarray:
        return (kept.sum() + np.r_[0, np.cumsum(replaced - kept)]) / len(kept)

    variance = mean_after_each(model**2, human**2) - mean_after_each(model, human) ** 2
    covariance = mean_after_each(model * human, human**2)
    return covariance / np.sqrt(np.maximum(variance, 1e-12) * human.var())


def _area(curve: np.ndarray) -> float:
    return float((curve[1:] + curve[:-1]).mean() / 2)
