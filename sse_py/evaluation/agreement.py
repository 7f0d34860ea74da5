"""How well scores agree with ratings: overall, by band, by group, and beside the raters."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median

import numpy as np

from sse_py.core import metrics
from sse_py.core.rubric import Rubric, Scale
from sse_py.evaluation.intervals import interval_figures
from sse_py.evaluation.judged import Figures, Judged, groups_of, rounded, scores_and_ratings

RESAMPLES = 300


def agreement(judged: Sequence[Judged], rubric: Rubric) -> Figures:
    """Figures for each aspect, and for words, their stress and phones where those are rated."""
    figures = {}
    for aspect in rubric.aspects:
        rated = [item for item in judged if aspect in item.utterance.ratings]
        figures[aspect] = _aspect_figures(rated, aspect, rubric.scale)
    for level, pairs in _finer_pairs(judged).items():
        if pairs:
            figures[level] = summary(*np.array(pairs).T)
    return figures


def summary(scores: np.ndarray, ratings: np.ndarray) -> Figures:
    measured = {f.__name__: f(scores, ratings) for f in (metrics.pcc, metrics.rmse, metrics.bias)}
    return rounded({**measured, "count": len(scores)})


def full_summary(scores: np.ndarray, ratings: np.ndarray, scale: Scale) -> Figures:
    """With kappa, and exact and adjacent agreement, on both sides rounded to whole points."""
    points, rated_points = (metrics.whole_points(values, scale) for values in (scores, ratings))
    gaps = np.abs(points - rated_points)
    by_points = {
        "qwk": metrics.quadratic_kappa(points, rated_points),
        "exact": metrics.share(gaps == 0),
        "adjacent": metrics.share(gaps <= 1),
    }
    return summary(scores, ratings) | rounded(by_points)


def _aspect_figures(rated: Sequence[Judged], aspect: str, scale: Scale) -> Figures:
    scores, ratings = scores_and_ratings(rated, aspect)

    def by(members: dict[str, np.ndarray]) -> Figures:
        return {name: summary(scores[own], ratings[own]) for name, own in members.items()}

    figures = {
        **full_summary(scores, ratings, scale),
        "ci95": _resample_speakers(rated, scores, ratings, scale),
        "bands": by(metrics.bands(ratings, scale)),
        "groups": {
            column: by(members)
            for column, members in groups_of([item.utterance for item in rated]).items()
        },
        "raters": _between_raters(rated, aspect, scale),
    }
    if rated and rated[0].estimates:
        figures["uncertainty"] = interval_figures(rated, aspect, scale)
    return figures


def _resample_speakers(
    rated: Sequence[Judged], scores: np.ndarray, ratings: np.ndarray, scale: Scale
) -> Figures:
    """95% intervals. One speaker's errors are alike, so whole speakers are drawn."""
    speakers = list(metrics.members_by(item.utterance.speaker for item in rated).values())
    if len(speakers) < 2:
        return {}
    draws = np.random.default_rng(0).integers(len(speakers), size=(RESAMPLES, len(speakers)))
    samples = (np.concatenate([speakers[index] for index in draw]) for draw in draws)
    found = [full_summary(scores[rows], ratings[rows], scale) for rows in samples]
    values = {n: [f[n] for f in found if f[n] is not None] for n in found[0] if n != "count"}
    return {
        name: np.quantile(v, [0.025, 0.975]).round(4).tolist() for name, v in values.items() if v
    }


def _between_raters(rated: Sequence[Judged], aspect: str, scale: Scale) -> Figures | None:
    """A rater against the median of the others, as the mean over the places in the panel.

    Pooling the raters would count a difference between their means against their correlation.
    """
    pairs = defaultdict(list)
    for panel in (item.utterance.rater_scores.get(aspect, []) for item in rated):
        for place, score in enumerate(panel if len(panel) > 1 else ()):
            pairs[place].append((score, median(panel[:place] + panel[place + 1 :])))
    found = [full_summary(own, others, scale) for own, others in map(np.transpose, pairs.values())]
    if not found:
        return None

    def mean(name: str) -> float | None:
        known = [own for own in found if own[name] is not None]
        values, counts = ([own[key] for own in known] for key in (name, "count"))
        return fmean(values, counts) if known else None

    return rounded({name: mean(name) for name in found[0]}) | {
        "count": sum(map(len, pairs.values()))
    }


def _finer_pairs(judged: Sequence[Judged]) -> dict[str, list[tuple[float, float]]]:
    """Scores beside ratings. A word that was not found scores 0."""
    pairs: dict[str, list[tuple[float, float]]] = {"word": [], "phone": []}
    for item in (item for item in judged if item.scores.words):
        for index, word in enumerate(item.utterance.words):
            if word.accuracy is not None:
                pairs["word"].append((item.scores.words.get(index, 0.0), word.accuracy))
            if word.phone_accuracy:
                scores = item.scores.phones.get(index, [0.0] * len(word.phone_accuracy))
                pairs["phone"] += zip(scores, word.phone_accuracy, strict=True)
    return pairs
