"""From sounds back to words, and the sounds that learners take for each other."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from sse_py.text.lexicon import dictionary
from sse_py.text.phones import IPA, Pronunciation

_NEAR_PAIRS = """
    IY/IH IH/EH EH/AE EH/EY AE/AH AH/AA AE/AA UH/UW AO/OW ER/AO
    TH/S TH/F DH/D DH/Z V/W L/R L/N M/N N/NG S/SH SH/CH P/B T/D K/G F/V S/Z CH/JH
"""
_PAIRS = [pair.split("/") for pair in _NEAR_PAIRS.split()]
NEAR = {phone: [b if a == phone else a for a, b in _PAIRS if phone in (a, b)] for phone in IPA}
_WORD_ENDINGS = ("ed", "ing", "ly", "ness", "est")
"""Names have none of these, so a stem that takes one is an ordinary word."""


@cache
def _by_sound() -> dict[str, list[str]]:
    words = dictionary()
    listed = "\n".join(entry.partition(" #")[0] for entries in words.values() for entry in entries)
    sounds = iter(listed.translate(dict.fromkeys(b"012")).split("\n"))
    found: dict[str, list[str]] = defaultdict(list)
    for word, entries in words.items():
        for _ in entries:
            found[next(sounds)].append(word)
    return dict(found)


def spellings(phones: Pronunciation) -> list[str]:
    """Every entry of the dictionary that may be said so, names among them."""
    return _by_sound().get(" ".join(phones), [])


def likeliest_word(phones: Pronunciation, counts: Mapping[str, int]) -> str | None:
    """The commonest word with this sound. A name that `counts` lacks would tell nothing."""
    ranked = [(counts.get(word, 0), _ordinariness(word), word) for word in spellings(phones)]
    count, ordinariness, word = max(ranked, default=(0, 0, ""))
    return word if count or ordinariness else None


def _ordinariness(word: str) -> int:
    stems = {word.removesuffix(ending) for ending in ("", "s", "es", *_WORD_ENDINGS)}
    return max(_endings_taken(stem) for stem in stems) if word.isalpha() else 0


def _endings_taken(stem: str) -> int:
    if len(stem) < 3 or not (stem in dictionary() or f"{stem}e" in dictionary()):
        return 0
    # "hope" drops its last letter and "hit" doubles it, which says nothing for the name "Hitt".
    ends_doubled, may_end_doubled = stem[-1] == stem[-2], stem[-1] in "flsz"
    if ends_doubled and not may_end_doubled:
        return 0
    bases = {stem, stem.removesuffix("e"), stem if may_end_doubled else stem + stem[-1]}
    return sum(any(base + ending in dictionary() for base in bases) for ending in _WORD_ENDINGS)
