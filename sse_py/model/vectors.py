"""The vector that a grader sees: the scorer's pooled embedding, and summaries of the reading."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sse_py.features.phone_features import PhoneFeatures
from sse_py.model.ensemble import Prediction

COMPONENTS = 6
RIDGE = 1e-2
SUMMARY_COLUMNS = ("lpp", "gop", "clarity", "duration", "pause_before", "extra_before")
MAX_LENGTH = 60


@dataclass(frozen=True)
class Response:
    features: PhoneFeatures
    prediction: Prediction
    credit: float
    member: int | None = None
    """For a training recording, the one member that did not learn from it."""
    novelty: float = 0.0

    def mean(self, by_member: np.ndarray) -> np.ndarray:
        return by_member.mean(0) if self.member is None else by_member[self.member]


@dataclass(frozen=True)
class Vectoriser:
    """Members have embeddings of their own, so each is mapped onto axes that they share.

    Only then does one member's out-of-fold vector compare with the whole ensemble's.
    """

    member_means: np.ndarray
    member_maps: np.ndarray
    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, responses: Sequence[Response]) -> "Vectoriser":
        embeddings = np.stack([r.prediction.embedding for r in responses], axis=1).astype(float)
        means = embeddings.mean(1)
        centred = embeddings - means[:, None]
        shared = np.linalg.svd(np.hstack(list(centred)), full_matrices=False)[0][:, :COMPONENTS]
        ridge = RIDGE * len(responses) * np.eye(means.shape[1])
        maps = np.stack([np.linalg.solve(e.T @ e + ridge, e.T @ shared) for e in centred])
        maps *= len(responses) ** 0.5
        raw = np.stack([_describe(response, means, maps) for response in responses])
        return cls(means, maps, raw.mean(0), raw.std(0) + 0.01)

    def __call__(self, responses: Sequence[Response]) -> np.ndarray:
        raw = [_describe(r, self.member_means, self.member_maps) for r in responses]
        return ((np.reshape(raw, (-1, len(self.mean))) - self.mean) / self.spread).clip(-5, 5)


def _describe(response: Response, means: np.ndarray, maps: np.ndarray) -> np.ndarray:
    prediction, features = response.prediction, response.features
    words, phones = response.mean(prediction.words), response.mean(prediction.phones)
    return np.r_[
        response.mean(prediction.sentence),
        response.mean(np.einsum("mw,mwc->mc", prediction.embedding - means, maps)),
        [words.mean(), words.std(), phones.mean(), phones.std(), response.credit],
        np.log(min(len(phones), MAX_LENGTH)),
        [features.column(name).mean() for name in SUMMARY_COLUMNS],
    ]
