"""The words that a reader cannot be blamed for: those that are guessed at, or cut off."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.phrases import sounds_in
from sse_py.features.analysis import Reading
from sse_py.text.phones import PHONES, Marked, without_stress
from sse_py.text.prompt import PromptWord, bare

EDGE_FRAMES = 3
"""Speech that comes so near an end of the recording touches it."""
EXCUSED_SHARE, RESPELT_SHARE = 1 / 2, 1 / 3
"""Of a prompt's words. With more guessed, any speech would pass for a reading of it."""
NEAR_SHARE = 0.5
LATE_START_FRAMES = 10
"""A reading that is under way so soon, with words missing before it, lost them."""
SPARE_SOUNDS = 3
"""Twice the sounds of its guess and these are the most that a guessed word may have."""


@dataclass(frozen=True)
class Leniency:
    """`prompt` lets these words be said as they were, so that they take no sounds from others."""

    prompt: list[PromptWord]
    guessed: set[int]
    edges: tuple[bool, bool]
    """Whether the recording starts in speech, and whether it ends in it."""

    @classmethod
    def of(
        cls, prompt: Sequence[PromptWord], reading: Reading, loud_edges: tuple[bool, bool]
    ) -> Leniency:
        found, posteriors = reading.alignment, reading.hearing.acoustics.posteriors
        if not len(found.spans):
            return cls(list(prompt), set(), (False, False))
        unknown = [index for index, word in enumerate(prompt) if word.guessed]
        heard = {n: _sounds(posteriors[_place_of(n, found)]) for n in unknown}
        guessed = {n for n in unknown if _may_be(prompt[n], heard[n])}
        guessed = guessed if len(unknown) <= EXCUSED_SHARE * len(prompt) else set()
        words, times = list(prompt), np.r_[found.spans[:, 2:], found.extras[:, 1:]]
        starts = loud_edges[0] and times.min() <= EDGE_FRAMES
        ends = loud_edges[1] and times.max() >= len(posteriors) - EDGE_FRAMES
        for index in guessed if len(unknown) <= RESPELT_SHARE * len(prompt) else ():
            longest = 2 * len(prompt[index].pronunciations[0]) + SPARE_SOUNDS
            words[index] = _with_ways(
                prompt[index], [heard[index]] * (0 < len(heard[index]) <= longest)
            )
        # A part of a word may have passed for another word, with those between them skipped.
        said = np.unique(found.words).tolist()
        firsts = range(max(said[0] - 1, 0), said[1] if said[1:] else said[0] + 1)
        lasts = range(said[-2] + 1 if said[1:] else said[-1], min(said[-1] + 2, len(words)))
        for index in firsts if starts else ():
            words[index] = _with_ways(words[index], _parts(prompt[index], keep_end=True))
        for index in lasts if ends else ():
            words[index] = _with_ways(words[index], _parts(prompt[index], keep_end=False))
        return cls(words, guessed, (bool(starts), bool(ends)))

    def cut_words(self, reading: Reading, original: Sequence[PromptWord]) -> list[int | None]:
        """The word that the recording starts inside, and the one that it ends inside."""
        found, frames = reading.alignment, len(reading.hearing.acoustics.posteriors)
        if not len(found.spans):
            return [None, None]
        touches = found.starts[0] <= EDGE_FRAMES, found.ends[-1] >= frames - EDGE_FRAMES
        words = found.words[[0, -1]].tolist()
        return [
            word if is_edge and is_touched and _is_partial(original[word], word, found) else None
            for word, is_edge, is_touched in zip(words, self.edges, touches, strict=True)
        ]


def starts_late(reading: Reading) -> bool:
    found = reading.alignment
    if not len(found.spans) or reading.hearing.frames.offset + found.starts[0] > LATE_START_FRAMES:
        return False
    return bool((found.omitted[:, 0] < found.words[0]).any())


def _is_partial(word: PromptWord, index: int, found: Alignment) -> bool:
    return tuple(PHONES[phone] for phone in found.phones[found.words == index]) not in word.forms


def _place_of(index: int, found: Alignment) -> slice:
    """The frames between the words on each side."""
    before, after = found.ends[found.words < index], found.starts[found.words > index]
    return slice(before[-1] if len(before) else 0, after[0] if len(after) else None)


def _sounds(posteriors: np.ndarray) -> Marked:
    return tuple(PHONES[phone] for phone, *_ in sounds_in(posteriors))


def _may_be(word: PromptWord, heard: Marked) -> bool:
    """The guess at a name or a noise can be wild. That at another word is at least near."""
    letters = bare(word.text)
    is_wild = letters[0].isupper() or not set(letters) & set("aeiouy")
    return is_wild or SequenceMatcher(None, word.pronunciations[0], heard).ratio() >= NEAR_SHARE


def _parts(word: PromptWord, keep_end: bool) -> list[Marked]:
    wholes = (tuple(itertools.chain(*form)) for form in word.forms.values())
    return [own[n:] if keep_end else own[:n] for own in wholes for n in range(1, len(own))]


def _with_ways(word: PromptWord, ways: Sequence[Marked]) -> PromptWord:
    further = {without_stress(way): (way,) for way in ways}
    return replace(word, forms=word.forms | further | word.forms)
