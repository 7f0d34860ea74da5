"""Recordings with both the raters' view and a model's, and the groups that they fall into."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sse_py.core.metrics import members_by
from sse_py.core.rubric import Score
from sse_py.model.scores import Scores
from sse_py.tables.table import parse_number
from sse_py.tables.utterance import Utterance

Figures = dict[str, Any]
ADULT_AGE = 18
MAX_GROUPS = 30


@dataclass(frozen=True)
class Judged:
    """`estimates` and `review` are there only for a model that has uncertainty."""

    utterance: Utterance
    scores: Scores
    estimates: dict[str, Score] = field(default_factory=dict)
    review: bool = False

    @property
    def is_refused(self) -> bool:
        """Only the lowest score, given to speech that is off the prompt, comes with no doubt."""
        return bool(self.estimates) and not any(score.std for score in self.estimates.values())


def doubts(judged: Sequence[Judged], aspect: str) -> np.ndarray:
    """A refused reading is the first for a person to hear, as it is at the review desk."""
    return np.array([np.inf if item.is_refused else item.estimates[aspect].std for item in judged])


def scores_and_ratings(judged: Sequence[Judged], aspect: str) -> tuple[np.ndarray, np.ndarray]:
    scores = np.array([item.scores.sentence[aspect] for item in judged])
    return scores, np.array([item.utterance.ratings[aspect] for item in judged])


def rounded(figures: Figures) -> Figures:
    return {name: round(v, 4) if isinstance(v, float) else v for name, v in figures.items()}


def groups_of(utterances: Sequence[Utterance]) -> dict[str, dict[str, np.ndarray]]:
    """For each column, the members of each of its values. Columns of free text are passed over."""
    found = {}
    for column in sorted({column for u in utterances for column in u.groups}):
        values = [u.groups.get(column, "").lower() for u in utterances]
        members = members_by(_coarse(column, values))
        members.pop("", None)
        if len(members) <= MAX_GROUPS:
            found[column] = members
    return found


def _coarse(column: str, values: list[str]) -> list[str]:
    """Ages as children and adults where both are present, and many numbers as quartiles."""
    try:
        numbers = np.array([parse_number(value) for value in values], float)
    except ValueError:
        return values
    known = numbers[~np.isnan(numbers)]
    if column == "age" and len(known) and known.min() < ADULT_AGE <= known.max():
        names = ["children" if number < ADULT_AGE else "adults" for number in numbers]
    elif len(np.unique(known)) > MAX_GROUPS // 2:
        edges = np.quantile(known, [0, 0.25, 0.5, 0.75, 1])
        names = [f"{edges[n]:g} to {edges[n + 1]:g}" for n in np.searchsorted(edges[1:4], numbers)]
    else:
        names = [f"{number:g}" for number in numbers]
    return ["" if np.isnan(number) else name for number, name in zip(numbers, names, strict=True)]
