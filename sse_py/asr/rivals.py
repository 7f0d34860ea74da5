"""How much better than a pronunciation each of its rivals fits the audio, in nats.

A rival is one edit away: a phone swapped, dropped or added. With the best scores of every prefix
and every suffix at each frame, a rival needs only its one new phone searched.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sse_py.asr.prompt_graph import Words
from sse_py.core.cancelling import checkpoint
from sse_py.text.phones import PHONE_ID, PHONES, SILENCE

BOUNDARY = len(PHONES)
"""The label before and after each word."""
NOTHING = SILENCE
"""As a rival, it is a dropped phone. In a spiky head, it is the blank."""
IMPOSSIBLE = -1e4
FLOOR = -15.0
LABELS_A_WINDOW, CONTEXT_LABELS = 16, 4


@dataclass(frozen=True)
class Heads:
    """Log scores, [frames, heads, labels], of heads with one topology.

    A spiky head is CTC's: blanks lie between its labels. In the others a phone lasts two frames or
    more, and a boundary is a pause that may be empty.
    """

    scores: np.ndarray
    is_spiky: bool
    units: Sequence[float] = ()
    """How many nats of each head count as one, where their leads are compared."""

    @classmethod
    def of(
        cls, heads: Sequence[np.ndarray], is_spiky: bool, units: Sequence[float] = ()
    ) -> "Heads":
        if not is_spiky:
            heads = [np.column_stack([head[:, :BOUNDARY], head[:, SILENCE]]) for head in heads]
        scores = np.stack(heads, axis=1).astype(np.float32)
        return cls(np.maximum(scores - scores.max(2, keepdims=True), FLOOR), is_spiky, units)

    def ignoring(self, frames: np.ndarray | slice, cost: float = 0.0) -> "Heads":
        """The same, where speech in these frames may pass for a pause at this cost a frame."""
        scores, pause = self.scores.copy(), NOTHING if self.is_spiky else BOUNDARY
        scores[frames, :, pause] = np.maximum(scores[frames, :, pause], -cost)
        return replace(self, scores=scores)

    def at(self, frames: np.ndarray | slice) -> "Heads":
        return replace(self, scores=self.scores[frames])


class Leads(NamedTuple):
    """[labels, heads, phones]: with each phone in a label's place, and with it added before."""

    swapped: np.ndarray
    added: np.ndarray


def rival_leads(heads: Heads, labels: np.ndarray, edges: np.ndarray) -> Leads:
    """Label n lies near the frames from `edges[n]` to `edges[n + 1]`, so windows of them serve."""
    parts = []
    for first in range(0, len(labels), LABELS_A_WINDOW):
        checkpoint()
        start = max(first - CONTEXT_LABELS, 0)
        end = min(first + LABELS_A_WINDOW + CONTEXT_LABELS, len(labels))
        own = slice(first - start, min(first + LABELS_A_WINDOW, end) - start)
        window = heads.at(slice(edges[start], edges[end]))
        parts.append(_window_leads(window, labels[start:end].tolist(), own))
    return Leads(*map(np.concatenate, zip(*parts, strict=True)))


def fit_of(heads: Heads, words: Words) -> np.ndarray:
    """For each head, the score of the best way to say these words in all the frames."""
    search = _Search(heads)
    reached = search.advance(search.start, BOUNDARY)
    for ways in words:
        checkpoint()
        ends = []
        for phones in ways:
            own = reached
            for label in [*map(PHONE_ID.__getitem__, phones), *[BOUNDARY] * bool(phones)]:
                own = search.advance(own, label)
            ends.append(own)
        reached = np.max(ends, axis=0)
    return reached[-1]


class _Search:
    """Its arrays are [frames + 1, heads]: the best score of some labels, up to each frame."""

    def __init__(self, heads: Heads) -> None:
        # The empty frames at each end leave room for a boundary, however close the audio is cut.
        scores = np.zeros((len(heads.scores) + 3, *heads.scores.shape[1:]), np.float32)
        scores[2:-1] = heads.scores
        self.sums, self._is_spiky = scores.cumsum(0), heads.is_spiky
        self.shortest = 1 if heads.is_spiky else 2
        self.start = np.full(self.sums.shape[:2], IMPOSSIBLE, np.float32)
        self.start[0] = 0
        if heads.is_spiky:
            self.start = self.sums[..., NOTHING]

    def advance(self, reached: np.ndarray, label: int) -> np.ndarray:
        is_optional = label == BOUNDARY and not self._is_spiky
        reached = self._hold(reached, label, 0 if is_optional else self.shortest)
        return self._hold(reached, NOTHING, 0) if self._is_spiky else reached

    def prefixes(self, labels: Sequence[int]) -> np.ndarray:
        """With a last axis for each count of labels, from none to all."""
        found = [self.start]
        for label in labels:
            found.append(self.advance(found[-1], label))
        return np.stack(found, axis=2)

    def _hold(self, reached: np.ndarray, label: int, shortest: int) -> np.ndarray:
        sums = self.sums[..., label]
        held = np.maximum.accumulate(reached - sums)
        if shortest:
            held[shortest:], held[:shortest] = held[:-shortest], IMPOSSIBLE
        return held + sums


def _window_leads(heads: Heads, labels: list[int], own: slice) -> Leads:
    forward, backward = _Search(heads), _Search(heads.at(slice(None, None, -1)))
    before = forward.prefixes(labels)
    after = backward.prefixes(labels[::-1])[::-1, :, ::-1]
    total, shortest = before[-1, :, -1, None, None], forward.shortest
    before, with_label, past_label = before[..., own], after[..., own], after[..., 1:][..., own]
    sums = forward.sums[:, :, None, :BOUNDARY]
    # [frames, heads, labels, phones]: a prefix, then any phone that ends at that frame.
    held = (before[..., None] - sums)[:-shortest]
    # NumPy's `accumulate` is not vectorised, and is slower than this over such wide rows.
    for earlier, row in pairwise(held):
        np.maximum(row, earlier, out=row)
    held += sums[shortest:]
    swapped, added = (
        (held + rest[shortest:, ..., None]).max(0) for rest in (past_label, with_label)
    )
    swapped[..., NOTHING], added[..., NOTHING] = (before + past_label).max(0), IMPOSSIBLE
    return Leads(*((scores - total).swapaxes(0, 1) for scores in (swapped, added)))
