"""Whether two stretches of one recording are in the same voice. It identifies nobody."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sse_py.core.frames import Frames

MAX_COST = 9.0
"""The prior log odds against a second voice, however much it would have said."""
ENOUGH_FRAMES = 400
"""More speech than this is no surer a sample of a voice."""


class _Groups(NamedTuple):
    """Of phrases: one group, or a row for each of several."""

    points: np.ndarray
    lengths: np.ndarray
    entry: np.ndarray
    saying: np.ndarray

    @property
    def cost(self) -> np.ndarray:
        return np.minimum(self.entry + self.saying, MAX_COST)

    def pooled(self, rows: np.ndarray) -> "_Groups":
        points, lengths, entry, saying = (part[rows] for part in self)
        return _Groups(np.average(points, 0, lengths), lengths.sum(), entry.min(), saying.sum())


@dataclass(frozen=True)
class Voices:
    """It reads the first columns of the TDNN's input: an encoder's low layers hold the voice."""

    mean: np.ndarray
    projection: np.ndarray
    weights: np.ndarray
    """From `differences` to log odds."""

    def group(self, frames: Frames, phrases: np.ndarray, costs: np.ndarray) -> np.ndarray:
        """A label for each phrase's voice.

        `costs` is [phrases, 2], in log odds: against a new voice's starting there, and against its
        saying that phrase. The two groups that are likeliest to be one voice are joined, until
        all that are left differ by more than their costs. An early join rests on little speech, so
        each phrase is then weighed again, against the whole groups.
        """
        singles = _Groups(*self._points(frames, phrases), *costs.T.astype(float))
        labels = self._join(singles)
        names, revised = np.unique(labels), labels.copy()
        members = labels == names[:, None]
        wholes = [singles.pooled(own) for own in members]
        for number, single in enumerate(map(singles.pooled, np.eye(len(labels), dtype=bool))):
            home = int(np.searchsorted(names, labels[number]))
            rest = members[home] & (np.arange(len(labels)) != number)
            if rest.any():
                others = [*wholes[:home], singles.pooled(rest), *wholes[home + 1 :]]
                margins = self._margins(single, _Groups(*map(np.array, zip(*others, strict=True))))
                best = int(margins.argmin())
                revised[number] = names[best] if margins[best] < 0 else len(labels) + number
        return revised

    def _join(self, singles: _Groups) -> np.ndarray:
        groups, labels = _Groups(*map(np.copy, singles)), np.arange(len(singles.points))

        def against(own: int) -> np.ndarray:
            margins = self._margins(_Groups(*(part[own] for part in groups)), groups)
            is_other_group = (labels == np.arange(len(labels))) & (labels != own)
            return np.where(is_other_group, margins, np.inf)

        table = np.array(list(map(against, range(len(labels)))))
        while table.flat[best := int(table.argmin())] < 0:
            kept, joined = divmod(best, len(labels))
            labels[labels == joined] = kept
            for part, value in zip(groups, singles.pooled(labels == kept), strict=True):
                part[kept] = value
            table[kept] = table[:, kept] = against(kept)
            table[joined] = table[:, joined] = np.inf
        return labels

    def _margins(self, one: _Groups, others: _Groups) -> np.ndarray:
        """The log odds that `one` is in another voice than each of `others`, after the costs."""
        odds = differences(one.points, one.lengths, others.points, others.lengths) @ self.weights
        return odds - np.minimum(one.cost, others.cost)

    def odds_of_another(self, frames: Frames, first: np.ndarray, second: np.ndarray) -> float:
        """The log odds that two sets of phrases are in different voices."""
        sets = [self._points(frames, phrases) for phrases in (first, second)]
        pooled = [
            (np.average(p, 0, lengths)[None], lengths.sum(keepdims=True)) for p, lengths in sets
        ]
        return float(differences(*pooled[0], *pooled[1])[0] @ self.weights)

    def _points(self, frames: Frames, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        means = [frames.tdnn_input[a:b, : len(self.mean)].mean(0, np.float32) for a, b in phrases]
        return self.place(np.array(means)), np.diff(phrases)[:, 0].astype(float)

    def place(self, means: np.ndarray) -> np.ndarray:
        """From mean frames to the space in which voices lie apart."""
        return (means - self.mean) @ self.projection


def differences(
    first: np.ndarray, first_frames: np.ndarray, second: np.ndarray, second_frames: np.ndarray
) -> np.ndarray:
    """For pairs of points: their distance and angle, how much speech each rests on, and 1."""
    sizes = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    columns = [
        np.square(first - second).sum(-1),
        1 - (first * second).sum(-1) / (sizes + 1e-6),
        np.minimum(first_frames, second_frames).clip(max=ENOUGH_FRAMES),
        np.maximum(first_frames, second_frames).clip(max=ENOUGH_FRAMES),
    ]
    logs = np.log(np.maximum(np.stack(columns, axis=-1), 1e-4))
    return np.column_stack([logs, np.ones(len(logs))])
