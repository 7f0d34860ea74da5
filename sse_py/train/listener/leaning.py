"""What the ear's leads say of a pair of sounds, from natives whom it never heard."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from sse_py.features.heard import HEADS
from sse_py.features.rival_features import Slots
from sse_py.model.leaning import HABIT_IDS, Leaning, pair_leads

IS_EARS = np.array([name.startswith("ear") for name in HEADS], np.float32)
"""The other heads mend the word, and would hide the very thing that is looked for."""
MIN_SOUNDS = 20
"""Of each phone of a pair. With fewer, it is never a habit."""


@dataclass(frozen=True)
class PairCases:
    pairs: np.ndarray
    leads: np.ndarray
    is_rival: np.ndarray

    @classmethod
    def of(cls, slots: Slots) -> Self:
        """From a right reading. Each sound is also a case of a rival, had its twin been asked."""
        (_, own, leads), (_, others, reverse) = (
            pair_leads(slots, pairs) for pairs in (HABIT_IDS, HABIT_IDS[:, ::-1])
        )
        is_rival = np.repeat([False, True], [len(own), len(others)])
        return cls(np.r_[own, others], np.r_[leads, -reverse] * IS_EARS, is_rival)


def fit_leaning(cases: PairCases) -> Leaning | None:
    """Both phones of a pair weigh alike, so the log odds are a likelihood ratio."""
    counts = np.zeros((len(HABIT_IDS), 2))
    np.add.at(counts, places := (cases.pairs, cases.is_rival.astype(int)), 1)
    if not len(known := np.flatnonzero(counts.min(1) >= MIN_SOUNDS)):
        return None
    inputs = np.column_stack([cases.leads, cases.pairs[:, None] == known])
    weights = np.isin(cases.pairs, known) * counts.mean() / counts[places]
    model = LogisticRegression(fit_intercept=False, max_iter=500)
    fitted = model.fit(inputs, cases.is_rival, weights).coef_[0].astype(np.float32)
    return Leaning(HABIT_IDS[known], fitted[-len(known) :], fitted[: -len(known)])
