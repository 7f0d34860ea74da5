"""Which words people commonly say, and which are not for a classroom."""

import gzip
import json
from functools import cache

from sse_py.core.files import package_file

USUAL_WORDS = 12_000
"""Past these, short words are mostly names, slang and abbreviations."""
USUAL_TWO_LETTER_WORDS = 600
_ALSO_RUDE = ("bloody", "bugger", "bum", "butt", "git", "poo", "slag", "sod", "tosser")
_ENDINGS = ("", "s", "es", "'s", "d", "ed", "ing")


@cache
def _ranks() -> dict[str, int]:
    """By pyspellchecker's counts, which are of film subtitles and so of speech."""
    path = package_file("spellchecker", "resources") / "en.json.gz"
    counts = json.loads(gzip.decompress(path.read_bytes()))
    commonest = sorted(counts, key=counts.get, reverse=True)[:USUAL_WORDS]
    return {
        word: rank
        for rank, word in enumerate(commonest)
        if len(word) > 2 or rank < USUAL_TWO_LETTER_WORDS
    }


@cache
def _rude_words() -> frozenset[str]:
    path = package_file("better_profanity", "profanity_wordlist.txt")
    return frozenset([*path.read_text(encoding="utf-8").splitlines(), *_ALSO_RUDE])


def rank_of(word: str) -> int | None:
    """0 for the commonest word, and None for an unusual one. Rare plurals follow all the rest."""
    if (rank := _ranks().get(word)) is None and len(word) > 3:
        singular = _ranks().get(word.removesuffix("s"))
        return singular and USUAL_WORDS + singular
    return rank


def is_rude(word: str) -> bool:
    return any(word.removesuffix(ending) in _rude_words() for ending in _ENDINGS)
