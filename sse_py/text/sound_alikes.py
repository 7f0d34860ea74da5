"""From sounds back to words, and the sounds that learners take for each other."""

from collections import defaultdict
from functools import cache

from sse_py.text.lexicon import dictionary
from sse_py.text.phones import IPA, Pronunciation
from sse_py.text.usage import is_rude, rank_of

_NEAR_PAIRS = """
    IY/IH IH/EH EH/AE EH/EY AE/AH AH/AA AE/AA UH/UW AO/OW ER/AO
    TH/S TH/F DH/D DH/Z V/W L/R L/N M/N N/NG S/SH SH/CH P/B T/D K/G F/V S/Z CH/JH
"""
_PAIRS = [pair.split("/") for pair in _NEAR_PAIRS.split()]
NEAR = {phone: [b if a == phone else a for a, b in _PAIRS if phone in (a, b)] for phone in IPA}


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


def likeliest_word(phones: Pronunciation) -> str | None:
    """The commonest usual word with this sound. None is named where one of them is rude."""
    ranked = [(rank, word) for word in spellings(phones) if (rank := rank_of(word)) is not None]
    return min(ranked)[1] if ranked and not any(is_rude(word) for _, word in ranked) else None
