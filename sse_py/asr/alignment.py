"""Where each phone of a prompt lies, read off a path through its graph."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np

from sse_py.asr.prompt_graph import GARBAGE, NO_WORD, TALK, PromptGraph, Words, is_optional
from sse_py.text.phones import PHONE_ID

Span = tuple[int, int, int, int]


@dataclass(frozen=True)
class Alignment:
    """Spans in frames, each ending where the next may start.

    `spans` is [phones, 4]: word, phone, start and end, for the words said in their place.
    `extras` is [stretches, 3]: word, start and end, for other speech. Its word is `NO_WORD`, or a
    word of the prompt that was said again or out of its place.
    `omitted` is [phones, 2]: word and phone, for the words that had to be said and were not.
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

    @property
    def spoken_frames(self) -> tuple[int, int]:
        """Of the words said in their place, and of other speech."""
        said, other = (int(np.diff(rows[:, -2:]).sum()) for rows in (self.spans, self.extras))
        return said, other

    @property
    def completeness(self) -> float:
        said, omitted = (len(np.unique(rows[:, 0])) for rows in (self.spans, self.omitted))
        return said / max(said + omitted, 1)

    def among(self, rows: np.ndarray) -> "Alignment":
        """On the clock of these frames alone, which include its own."""
        spans, extras = self.spans.copy(), self.extras.copy()
        for part in (spans, extras):
            part[:, -2:] = np.searchsorted(rows, part[:, -2:])
        return Alignment(spans, extras, self.omitted)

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


@dataclass(frozen=True)
class Said:
    """All that a path holds, in the order of time."""

    tries: list[list[Span]]
    """The phones of each try at a word."""
    others: list[tuple[int, int]]
    """The stretches of other speech."""

    @classmethod
    def of(cls, graph: PromptGraph, path: BestPath) -> "Said":
        starts, said = np.flatnonzero(path.tags % 2).tolist(), cls([], [])
        for start, end in zip(starts, [*starts[1:], len(path.tags)], strict=True):
            unit = graph.units[path.tags[start] // 2 - 1]
            if unit.phone in (GARBAGE, TALK):
                said.others.append((start, end))
            elif unit.word != NO_WORD:
                if unit.starts_word:
                    said.tries.append([])
                said.tries[-1].append((unit.word, unit.phone, start, end))
        return said

    def starting_in(self, frames: np.ndarray) -> "Said":
        """`frames` has a truth for each."""
        tries = [own for own in self.tries if frames[own[0][2]]]
        return Said(tries, [own for own in self.others if frames[own[0]]])

    def alignment(self, words: Words) -> Alignment:
        """As one person's reading of these words."""
        in_place = _longest_rising([own[0][0] for own in self.tries])
        extras = [(NO_WORD, start, end) for start, end in self.others]
        extras += [
            (t[0][0], t[0][2], t[-1][3]) for n, t in enumerate(self.tries) if n not in in_place
        ]
        spans = _share_doubled([span for n in sorted(in_place) for span in self.tries[n]])
        said = {span[0] for span in spans}
        omitted = [
            (word, PHONE_ID[phone])
            for word, ways in enumerate(words)
            if word not in said and not is_optional(ways)
            for phone in ways[0]
        ]
        return Alignment.of(spans, sorted(extras, key=lambda extra: extra[1]), omitted)


def _share_doubled(spans: list[Span]) -> list[Span]:
    """Split the one long sound of "nice school" evenly between its words.

    Every split of it scores the same, and each decoder would break the tie in its own way.
    """
    runs: list[list[Span]] = []
    for span in spans:
        if runs and runs[-1][-1][1] == span[1] and runs[-1][-1][3] == span[2]:
            runs[-1].append(span)
        else:
            runs.append([span])
    shared: list[Span] = []
    for run in runs:
        edges = np.linspace(run[0][2], run[-1][3], len(run) + 1).astype(int).tolist()
        shared += [(span[0], span[1], edges[i], edges[i + 1]) for i, span in enumerate(run)]
    return shared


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
