"""What speaks for each rival of each sound.

A word of n phones has 2n + 1 slots: its phones, at the odd places, and the gaps around them, where
a sound may be added.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import NO_WORD
from sse_py.asr.rivals import BOUNDARY, NOTHING, Heads, rival_leads
from sse_py.features.attempts import Attempt, accepted_in
from sse_py.text.phones import IS_VOWEL, PHONE_ID, PHONES, stress_of, without_stress
from sse_py.text.sound_alikes import NEAR

RIVALS = 5
LEAD_LIMIT = 60.0
PAUSE_MARGIN, PHONE_MARGIN = 10, 50
"""Frames that are further into a pause, or into a phone, are not searched."""
MAX_ENDING_FRAMES = 20
"""Other speech that is so short may be a sound added to a word."""
SENTENCE_WORDS = 3
"""More words count as so many, or else the judge would hear a long reading as a native's."""

_IS_NEAR = np.array([[b in NEAR.get(a, ()) for b in PHONES] for a in PHONES])


@dataclass(frozen=True)
class Slots:
    """The likeliest rivals of each slot. A gap expects `NOTHING`."""

    expected: np.ndarray
    rivals: np.ndarray
    """[slots, RIVALS]."""
    numbers: np.ndarray
    """[slots, RIVALS, features]. The first features are the heads' leads."""
    ends: np.ndarray
    """Where each attempt's slots end."""
    leads: np.ndarray
    """[slots, heads, phones], of every rival. One that is accepted has the lowest there is."""

    @property
    def rivals_leads(self) -> np.ndarray:
        return self.numbers[..., : self.leads.shape[1]]

    @property
    def categories(self) -> np.ndarray:
        expected = np.broadcast_to(self.expected[:, None], self.rivals.shape)
        return np.stack([expected, self.rivals + len(PHONES)], axis=2)

    def by_attempt(self, values: np.ndarray) -> list[np.ndarray]:
        return np.split(values, self.ends[:-1])


def slots_of(attempts: Sequence[Attempt], alignment: Alignment, heads: Sequence[Heads]) -> Slots:
    sizes = np.array([2 * len(attempt.spans) + 1 for attempt in attempts])
    expected, leads = _leads(attempts, alignment, heads)
    leads = _against_accepted(attempts, expected, leads)
    order = np.argsort(-leads.sum(1), axis=1)[:, :RIVALS]
    own = np.take_along_axis(leads, order[:, None], axis=2).swapaxes(1, 2)
    in_slot = leads.max(2)
    word_of, firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    in_word = np.maximum.reduceat(in_slot, firsts)
    padded = np.pad(in_slot, [(2, 2), (0, 0)], constant_values=-LEAD_LIMIT)
    nearby = np.max([padded[shift:][: len(in_slot)] for shift in (0, 1, 3, 4)], axis=0)
    by_slot = [np.full(len(expected), np.log(min(len(sizes), SENTENCE_WORDS))), _places(attempts)]
    pairs, usual = (expected[:, None], order), np.median(in_slot[expected != NOTHING], axis=0)
    numbers = [
        squashed(own),
        *(squashed(own - best[:, None]) for best in (in_slot, nearby, in_word[word_of])),
        np.column_stack(by_slot)[:, None].repeat(RIVALS, axis=1),
        np.stack([_IS_NEAR[pairs], IS_VOWEL[pairs[0]] == IS_VOWEL[order]], axis=2),
        np.broadcast_to(squashed(usual), own.shape),
    ]
    joined = np.concatenate(numbers, 2, dtype=np.float32)
    return Slots(expected, order, joined, np.cumsum(sizes), leads.astype(np.float16))


def squashed(leads: np.ndarray) -> np.ndarray:
    return np.arcsinh(leads / 3)


def _leads(
    attempts: Sequence[Attempt], alignment: Alignment, heads: Sequence[Heads]
) -> tuple[np.ndarray, np.ndarray]:
    """Each slot's expected phone, and [slots, heads, phones]."""
    labels, edges = [BOUNDARY], [0]
    for attempt in attempts:
        labels += [*map(PHONE_ID.__getitem__, without_stress(attempt.phones)), BOUNDARY]
        edges += [*attempt.spans[:, 0].tolist(), attempt.end]
    searched, is_talk = np.zeros((2, len(heads[0].scores)), bool)
    for start, end in np.concatenate([attempt.spans for attempt in attempts]).tolist():
        searched[max(start - PAUSE_MARGIN, 0) : min(start + PHONE_MARGIN, end)] = True
        searched[max(end - PHONE_MARGIN, start) : end + PAUSE_MARGIN] = True
    for word, start, end in alignment.extras.tolist():
        is_talk[start:end] = word == NO_WORD and end - start > MAX_ENDING_FRAMES
        searched[start:end] |= end - start <= MAX_ENDING_FRAMES and searched[start:end].any()
    frames, ids = np.flatnonzero(searched), np.array(labels)
    places = np.searchsorted(frames, [*edges, len(searched)])
    found = [rival_leads(own.at(frames).ignoring(is_talk[frames]), ids, places) for own in heads]
    swapped, added = (np.concatenate(part, axis=1) for part in zip(*found, strict=True))
    # The gap before each label and then the label itself, less the boundaries.
    leads = np.stack([added, swapped], axis=1).reshape(-1, *added.shape[1:])
    expected = np.column_stack([np.full(len(ids), NOTHING), ids]).ravel()
    # A sound that equals its neighbour is no new sound, but only a longer one.
    for shift in (-2, -1, 0, 1, 2):
        others = np.roll(expected, shift)
        rows = np.flatnonzero((others != BOUNDARY) & (others != NOTHING))
        leads[rows, :, others[rows]] = -np.inf
    is_slot = expected != BOUNDARY
    is_slot[0] = False
    units = np.concatenate([own.units for own in heads], dtype=np.float32)
    return expected[is_slot], (leads[is_slot] / units[:, None]).clip(-LEAD_LIMIT, LEAD_LIMIT)


def _against_accepted(
    attempts: Sequence[Attempt], expected: np.ndarray, leads: np.ndarray
) -> np.ndarray:
    """A rival must beat what a teacher accepts in its slot, and not only the dictionary."""
    is_accepted, first = np.zeros((len(expected), 1, len(PHONES)), bool), 0
    for number, attempt in enumerate(attempts):
        for edit in accepted_in(attempts, number):
            is_accepted[first + edit.slot, 0, PHONE_ID.get(edit.heard or "", NOTHING)] = True
        first += 2 * len(attempt.spans) + 1
    best_accepted = np.where(is_accepted, leads, 0).max(2, keepdims=True)
    return np.where(is_accepted, -LEAD_LIMIT, leads - best_accepted)


def _places(attempts: Sequence[Attempt]) -> np.ndarray:
    """For each slot: the lengths of its sound and its neighbours, and where in its word it lies."""
    lengths = [np.log(np.maximum(np.diff(attempt.spans)[:, 0], 1)) for attempt in attempts]
    usual = float(np.concatenate(lengths).mean())
    pauses = [
        PAUSE_MARGIN,
        *(min(b.start - a.end, PAUSE_MARGIN) for a, b in pairwise(attempts)),
        PAUSE_MARGIN,
    ]
    rows = []
    for number, (attempt, own) in enumerate(zip(attempts, lengths, strict=True)):
        sounds, stresses = [0.0, *own.tolist(), 0.0], list(map(stress_of, attempt.phones))
        for slot in range(2 * len(own) + 1):
            stress = stresses[slot // 2] if slot % 2 else ""
            is_first, is_last = slot < 2, slot >= 2 * len(own) - 1
            rows.append(
                [
                    sounds[slot // 2],
                    sounds[slot // 2 + 1] if slot % 2 else 0,
                    sounds[(slot + 1) // 2 + 1],
                    usual,
                    np.log(len(own)),
                    is_first,
                    is_last,
                    is_first * pauses[number] / PAUSE_MARGIN,
                    is_last * pauses[number + 1] / PAUSE_MARGIN,
                    stress == "0",
                ]
            )
    return np.array(rows, np.float32)
