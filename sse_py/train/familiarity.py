"""Learn what the training speech sounds like."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.decomposition import PCA

from sse_py.model.familiarity import Familiarity

AXES, PRINTS_AN_AXIS = 64, 4
NO_FOLD = -1


def fit_familiarity(
    sounds: Sequence[np.ndarray], folds: Sequence[int]
) -> tuple[Familiarity, np.ndarray]:
    """From each take's prints. Also its novelty, by axes that were found without its fold."""
    sizes = np.array([len(own) for own in sounds])
    prints, by_print = np.concatenate(sounds), np.repeat(folds, sizes)

    def without(fold: int) -> Familiarity:
        known = prints[(by_print != fold) & (by_print != NO_FOLD), 1:]
        mean, scale = known.mean(0), 1 / (known.std(0) + 1e-3)
        count = max(min(AXES, min(known.shape) // PRINTS_AN_AXIS), 1)
        axes = PCA(count, random_state=0).fit((known - mean) * scale).components_
        return Familiarity(mean, scale, axes, np.zeros(3))

    whole, leftovers = without(NO_FOLD), np.zeros(len(prints))
    for fold in set(folds):
        model = whole if fold == NO_FOLD else without(fold)
        leftovers[by_print == fold] = model.leftover(prints[by_print == fold])
    shortness = whole.shortness(prints)
    slopes = np.linalg.lstsq(shortness, leftovers, rcond=None)[0]
    excess = leftovers - shortness @ slopes
    unit = excess.std() + 1e-6
    novelty = np.add.reduceat(excess / unit, sizes.cumsum() - sizes) / sizes
    return replace(whole, usual=np.r_[1, -slopes] / unit), novelty
