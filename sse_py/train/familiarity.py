"""Learn what the training speech sounds like."""

from dataclasses import replace

import numpy as np
from sklearn.decomposition import PCA

from sse_py.model.familiarity import Familiarity

AXES, PRINTS_AN_AXIS = 64, 4
NO_FOLD = -1


def fit_familiarity(
    prints: np.ndarray, folds: np.ndarray, is_familiar: np.ndarray, natives: np.ndarray
) -> tuple[Familiarity, np.ndarray]:
    """Also each print's novelty, from axes that were found without its fold of speakers."""

    def without(fold: int) -> Familiarity:
        own = prints[is_familiar & (folds != fold) & (folds != NO_FOLD)]
        known = np.concatenate([own, natives.reshape(-1, own.shape[1])])[:, 1:]
        mean, scale = known.mean(0), 1 / (known.std(0) + 1e-3)
        count = max(min(AXES, min(known.shape) // PRINTS_AN_AXIS), 1)
        axes = PCA(count, random_state=0).fit((known - mean) * scale).components_
        return Familiarity(mean, scale, axes, np.zeros(3))

    whole, leftovers = without(NO_FOLD), np.zeros(len(prints))
    for fold in np.unique(folds):
        model = whole if fold == NO_FOLD else without(fold)
        leftovers[folds == fold] = model.leftover(prints[folds == fold])
    shortness = whole.shortness(prints)
    slopes = np.linalg.lstsq(shortness[is_familiar], leftovers[is_familiar], rcond=None)[0]
    excess = leftovers - shortness @ slopes
    unit = excess[is_familiar].std() + 1e-6
    return replace(whole, usual=np.r_[1, -slopes] / unit), excess / unit
