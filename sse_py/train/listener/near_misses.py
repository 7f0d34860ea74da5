"""Pseudo references at the scale of a phone: a prompt is changed, and its audio is not.

A word that was said well is then a known error. Its kind is named for what the reader seems to do.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from sse_py.text.phones import IPA, Marked, Pronunciation, is_vowel, stress_of, without_stress
from sse_py.text.sound_alikes import NEAR, spellings

KINDS = ("vowel", "consonant", "added", "dropped")
ENDINGS = ("S", "Z", "T", "D")
NEAR_SHARE, AT_THE_END_SHARE = 0.4, 0.3


@cache
def near_misses(said: Marked, kind: str) -> list[Marked]:
    """The changes that give a word of the dictionary. A swapped sound is a near one."""
    return list(filter(words_for, _changes(said, kind, near=True)))


def words_for(phones: Marked) -> list[str]:
    return [word for word in spellings(without_stress(phones)) if word.isalpha()]


def any_miss(said: Marked, kind: str, rng: np.random.Generator) -> Marked:
    """It need not be a word, since real errors seldom are one. Without any, it is `said`."""
    changes = list(_changes(said, kind, near=rng.random() < NEAR_SHARE))
    if kind == "dropped" and rng.random() < AT_THE_END_SHARE:
        changes = [own for own in changes if own[:-1] == said and own[-1] in ENDINGS]
    return changes[rng.integers(len(changes))] if changes else said


def _changes(said: Marked, kind: str, near: bool) -> Iterator[Marked]:
    for place, phone in enumerate([*without_stress(said), ""]):
        before, after = said[:place], said[place + 1 :]
        changes: list[Marked] = []
        if kind == "dropped":
            changes = [(*before, new + "0" * is_vowel(new), *said[place:]) for new in IPA]
        elif phone and kind == "added":
            changes = [(*before, *after)]
        elif phone and is_vowel(phone) == (kind == "vowel"):
            alike = (new for new in IPA if new != phone and is_vowel(new) == is_vowel(phone))
            news = NEAR[phone] if near else alike
            changes = [(*before, new + stress_of(said[place]), *after) for new in news]
        yield from (change for change in changes if _is_sayable(without_stress(change)))


def _is_sayable(phones: Pronunciation) -> bool:
    return any(map(is_vowel, phones)) and all(a != b for a, b in pairwise(phones))
