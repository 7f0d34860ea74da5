"""The graph of the ways to read a prompt. k2 and kaldi-decoder search this same graph.

It has no epsilons: every arc takes one frame. A unit (a phone, a pause or some other speech) has
the topology of training: an arc into a state of its own, a loop, and an arc out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sse_py.core.config import AlignConfig
from sse_py.text.phones import PHONE_ID, PHONES, SILENCE, Pronunciation

GARBAGE, TALK, BREAK = range(len(PHONES), len(PHONES) + 3)
"""The columns after the phones': sounds that are not in the prompt, talk, and its two ends."""
NO_WORD = -1

MAX_SKIP, MAX_REPEAT = 5, 3
FORCED_FRAMES = 3
# So wide that a sentence is searched exactly. The cap bounds a long reading's time.
ALIGNMENT_BEAM, MAX_ACTIVE_STATES = 1000.0, 400

Words = Sequence[Sequence[Pronunciation]]
"""For each word of a prompt, the ways to say it. An empty last one means it may go unsaid."""
Links = Sequence[tuple[int, float]]
"""States, each with the cost of coming from it or of going to it."""


class Unit(NamedTuple):
    word: int
    phone: int
    starts_word: bool = False


class Arc(NamedTuple):
    """`label` is the phone's id + 1. `tag` is 2 × the unit's number from 1, + 1 on entry."""

    source: int
    target: int
    label: int
    tag: int
    cost: float


@dataclass
class PromptGraph:
    """State 0 is the start. A path's tags say which unit has each frame."""

    words: Words
    states: int = 0
    arcs: list[Arc] = field(default_factory=list)
    final_costs: dict[int, float] = field(default_factory=dict)
    units: list[Unit] = field(default_factory=list)

    def add_state(self) -> int:
        self.states += 1
        return self.states - 1

    def add_unit(self, unit: Unit, entries: Links, exits: Links, edge: int | None = None) -> None:
        """`edge` is the column of its first and last frames, where that is not its own."""
        self.units.append(unit)
        inside, label, tag = self.add_state(), unit.phone + 1, 2 * len(self.units)
        outer = label if edge is None else edge + 1
        self.arcs += [Arc(source, inside, outer, tag + 1, cost) for source, cost in entries]
        self.arcs.append(Arc(inside, inside, label, tag, 0.0))
        self.arcs += [Arc(inside, target, outer, tag, cost) for target, cost in exits]

    def add_word(self, word: int, phones: Pronunciation, entries: Links, target: int) -> None:
        for position, phone in enumerate(phones):
            after = target if position == len(phones) - 1 else self.add_state()
            self.add_unit(Unit(word, PHONE_ID[phone], position == 0), entries, [(after, 0.0)])
            entries = [(after, 0.0)]

    def add_gap(self, cost: float) -> int:
        """A state between words, where the reader may pause."""
        gap = self.add_state()
        self.add_unit(Unit(NO_WORD, SILENCE), [(gap, cost)], [(gap, 0.0)])
        return gap


def is_optional(ways: Sequence[Pronunciation]) -> bool:
    return not ways[-1]


def required_phones(words: Words) -> int:
    return sum(len(ways[0]) for ways in words if not is_optional(ways))


def strict_graph(words: Words, costs: AlignConfig) -> PromptGraph:
    """Every word once and in order, with optional pauses."""
    graph = PromptGraph(words)
    gaps = [graph.add_gap(costs.pause) for _ in range(len(words) + 1)]
    for index, ways in enumerate(words):
        for phones in ways:
            graph.add_word(index, phones, [(gaps[index], 0.0)], gaps[index + 1])
    graph.final_costs[gaps[-1]] = 0.0
    return graph


def reading_graph(words: Words, costs: AlignConfig, has_talk: bool = False) -> PromptGraph:
    """The prompt as learners read it, who skip, repeat and add words.

    Other speech leads to a gap's `detour` twin, from which no word can be skipped. So a badly
    pronounced word cannot be explained away as an insertion and an omission. Talk is cheaper, but
    runs from one break to another, and words may be skipped after it at a cost.
    """

    phones_before = [0, *accumulate(len(ways[0]) for ways in words)]

    def skip_cost(first: int, end: int) -> float:
        return costs.skip * (phones_before[min(end, first + MAX_SKIP)] - phones_before[first])

    graph = PromptGraph(words)
    gaps = [graph.add_gap(costs.pause) for _ in range(len(words) + 1)]
    detours = [graph.add_gap(costs.pause) for _ in gaps]
    for gap, detour in zip(gaps, detours, strict=True):
        entries = [(gap, costs.insert), (detour, costs.insert / 2)]
        graph.add_unit(Unit(NO_WORD, GARBAGE), entries, [(detour, 0.0)])
        if has_talk:
            entries = [(gap, costs.talk_start), (detour, costs.talk_start)]
            exits = [(detour, 0.0), (gap, costs.skip_after_talk)]
            graph.add_unit(Unit(NO_WORD, TALK), entries, exits, edge=BREAK)
    # A pause may lead further back. Or else a restart would be a chain of words that nobody said.
    for index in range(MAX_REPEAT + 1, len(gaps) * has_talk):
        cost = costs.repeat + costs.further_repeat * MAX_REPEAT
        entries = [(side[index], cost) for side in (gaps, detours)]
        graph.add_unit(Unit(NO_WORD, SILENCE), entries, [(gaps[index - MAX_REPEAT], 0.0)])
    # Longer jumps, such as a missed line, pass through one shared pause. The size stays linear.
    jumps = []
    if len(words) > (MAX_REPEAT if has_talk else MAX_SKIP):
        lost = graph.add_state()
        graph.add_unit(Unit(NO_WORD, SILENCE), [(gap, costs.jump) for gap in gaps], [(lost, 0.0)])
        jumps = [(lost, 0.0)]
    # A run of optional words is left out for nothing only as a whole. Or else its short words
    # would be heard by chance.
    run_start = 0
    for index, ways in enumerate(words):
        places = {index} if is_optional(ways) else {index, run_start}
        entries = [*((detours[place], 0.0) for place in places), *jumps]
        entries += [
            (gaps[place - n], skip_cost(place - n, place))
            for place in places
            for n in range(min(MAX_SKIP, place) + 1)
        ]
        entries += [
            (side[index + n], costs.repeat + costs.further_repeat * (n - 1))
            for n in range(1, min(MAX_REPEAT, len(words) - index) + 1)
            for side in (gaps, detours)
        ]
        for phones in ways:
            graph.add_word(index, phones, entries, gaps[index + 1])
        run_start = run_start if is_optional(ways) else index + 1
    for index, (gap, detour) in enumerate(zip(gaps, detours, strict=True)):
        end = run_start if index <= run_start else len(words)
        graph.final_costs[gap] = skip_cost(index, end)
        # Dearer than forcing the words in. It is there so that a beam search can always end.
        phones_left = phones_before[end] - phones_before[index]
        graph.final_costs[detour] = FORCED_FRAMES * costs.floor * phones_left
    return graph


def emission_scores(
    chain: np.ndarray, costs: AlignConfig, floor: float | None = None
) -> np.ndarray:
    """[frames, phones + 1]. On speech no phone scores under a floor, however wrong it is."""
    scores = chain.astype(np.float32)
    speech = np.log(np.exp(np.delete(scores, SILENCE, axis=1)).sum(1, keepdims=True) + 1e-30)
    floored = np.logaddexp(scores, speech - (floor or costs.floor))
    floored[:, SILENCE] = scores[:, SILENCE]
    return np.hstack([floored, speech - costs.garbage])
