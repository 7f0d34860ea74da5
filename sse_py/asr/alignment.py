"""Where each phone of a prompt lies, read off a path through its graph."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np

from sse_py.asr.prompt_graph import GARBAGE, NO_WORD, PromptGraph
from sse_py.text.phones import PHONE_ID


@dataclass(frozen=True)
class Alignment:
    """Spans in frames, each ending where the next may start.

    `spans` is [phones, 4]: word, phone, start and end, for the words said in their place.
    `extras` is [stretches, 3]: word, start and end, for other speech. Its word is `NO_WORD`, or a
    word of the prompt that was said again or out of its place.
    `omitted` is [phones, 2]: word and phone, for the words that were not said.
    """

    spans: np.ndarray
    extras: np.ndarray
    omitted: np.ndarray

    @property
    def words(self) -> np.ndarray:
        return self.spans[:, 0]

    @property
    def phones(self) -> np.ndarray:
        return self.spans[:, 1]

    @property
    def starts(self) -> np.ndarray:
        return self.spans[:, 2]

    @property
    def ends(self) -> np.ndarray:
        return self.spans[:, 3]

    def as_row(self) -> dict[str, Any]:
        return {name: array.tolist() for name, array in vars(self).items()}

    @classmethod
    def of(cls, spans: Any, extras: Any = (), omitted: Any = ()) -> "Alignment":
        parts = zip((spans, extras, omitted), (4, 3, 2), strict=True)
        return cls(*(np.array(rows, int).reshape(-1, width) for rows, width in parts))

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> "Alignment":
        return cls.of(row["spans"], row["extras"], row["omitted"])


@dataclass(frozen=True)
class BestPath:
    tags: np.ndarray
    score: float


def read_path(graph: PromptGraph, path: BestPath) -> Alignment:
    starts = np.flatnonzero(path.tags % 2).tolist()
    attempts: list[list[tuple[int, int, int, int]]] = []
    extras = []
    for start, end in zip(starts, [*starts[1:], len(path.tags)], strict=True):
        unit = graph.units[path.tags[start] // 2 - 1]
        if unit.starts_word:
            attempts.append([])
        if unit.word != NO_WORD:
            attempts[-1].append((unit.word, unit.phone, start, end))
        elif unit.phone == GARBAGE:
            extras.append((NO_WORD, start, end))
    in_place = _longest_rising([attempt[0][0] for attempt in attempts])
    extras += [(a[0][0], a[0][2], a[-1][3]) for i, a in enumerate(attempts) if i not in in_place]
    spans = [span for index in sorted(in_place) for span in attempts[index]]
    said = {span[0] for span in spans}
    omitted = [
        (word, PHONE_ID[phone])
        for word, ways in enumerate(graph.words)
        if word not in said
        for phone in ways[0]
    ]
    return Alignment.of(spans, sorted(extras, key=lambda extra: extra[1]), omitted)


def _longest_rising(values: list[int]) -> set[int]:
    """Positions of a longest rising run. Of equals it takes the last: a self-correction counts."""
    tails: list[int] = []
    before = []
    for position, value in enumerate(values):
        length = bisect_left(tails, value, key=values.__getitem__)
        before.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [position]
    chosen, position = set(), tails[-1] if tails else -1
    while position >= 0:
        chosen.add(position)
        position = before[position]
    return chosen
