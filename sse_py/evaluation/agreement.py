"""How well scores agree with ratings, overall and by band."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sse_py.core.metrics import bands, bias, pcc, rmse
from sse_py.core.rubric import Rubric
from sse_py.corpus.utterance import Utterance
from sse_py.scoring.scores import Scores

RESULTS_FORMAT = 1

Figures = dict[str, Any]


@dataclass(frozen=True)
class Judged:
    """A recording with both its raters' and the model's view."""

    utterance: Utterance
    scores: Scores


def agreement(judged: Sequence[Judged], rubric: Rubric) -> Figures:
    """Figures for each aspect, and for "word" and "phone" where those are rated."""
    figures = {}
    for aspect in rubric.aspects:
        rated = [item for item in judged if aspect in item.utterance.ratings]
        scores = np.array([item.scores.sentence[aspect] for item in rated])
        ratings = np.array([item.utterance.ratings[aspect] for item in rated])
        in_bands = bands(ratings, rubric.scale).items()
        figures[aspect] = {
            **summary(scores, ratings),
            "bands": {name: summary(scores[own], ratings[own]) for name, own in in_bands},
        }
    for level, pairs in zip(("word", "phone"), _finer_pairs(judged), strict=True):
        if pairs:
            figures[level] = summary(*np.array(pairs).T)
    return figures


def summary(scores: np.ndarray, ratings: np.ndarray) -> Figures:
    measured = {f.__name__: f(scores, ratings) for f in (pcc, rmse, bias)}
    return {**{name: v and round(v, 4) for name, v in measured.items()}, "count": len(scores)}


def _finer_pairs(judged: Sequence[Judged]) -> tuple[list[Any], list[Any]]:
    """Scores beside ratings, for words and for phones. A word that was not found scores 0."""
    words: list[tuple[float, float]] = []
    phones: list[tuple[float, float]] = []
    for item in (item for item in judged if item.scores.words):
        for index, word in enumerate(item.utterance.words):
            if word.accuracy is not None:
                words.append((item.scores.words.get(index, 0.0), word.accuracy))
            if word.phone_accuracy:
                scores = item.scores.phones.get(index, [0.0] * len(word.phone_accuracy))
                phones += zip(scores, word.phone_accuracy, strict=True)
    return words, phones
