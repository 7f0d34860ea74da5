"""The sounds of a word that CMUdict lacks, from one that it has under another spelling."""

import re
import string
from collections.abc import Callable, Iterator

from sse_py.text.letters import letter_spans
from sse_py.text.phones import without_stress
from sse_py.text.usage import rank_of
from sse_py.text.variants import plural

LookUp = Callable[[str], list[str]]
"""A word's pronunciations in the dictionary."""

_TO_AMERICAN = {
    "(?<=..[iy])s(?=e|ing|a[bt])": "z", "(?<=..)our": "or", "(?<=.[bgtv])re(?=d$)": "ere",
    "(?<=.[bgtv])re": "er", "(?<=.[tv])r(?=ing|ab)": "er", "[ao]e(?=...)": "e",
    "(?<=..)ll(?=[eio])": "l", "(?<=...)l(?=s?$|ment|ful)": "ll", "(?<=.en)c(?=e|ing)": "s",
    "(?<=..)ogue": "og", "(?<=gra)mme": "m", "(?<=g)e(?=ing)": "", "scept": "skept",
    "sulph": "sulf", "moul": "mol", "plough": "plow", "draught": "draft", "cheque(?!r)": "check",
    "gaol": "jail", "aeroplane": "airplane", "pyjama": "pajama", "grey": "gray", "cosi": "cozi",
    "moustach": "mustach", "practis": "practic", "jewellery": "jewelry", "yogho?urt": "yogurt",
    "omelette": "omelet", "artefact": "artifact", "chequer": "checker",
}  # fmt: skip
MAX_CHANGES = 2


def derived_pronunciations(word: str, listed: LookUp) -> list[str]:
    """For a word in lower case. There are none where it must be guessed."""
    ways = (derive(word, listed) for derive in (_as_american, _with_ending, _with_elision))
    return next(filter(None, ways), [])


def _as_american(word: str, listed: LookUp) -> list[str]:
    spellings = [word]
    for _ in range(MAX_CHANGES):
        changed = (re.sub(*rule, own) for own in spellings for rule in _TO_AMERICAN.items())
        spellings = list(dict.fromkeys(changed))
        if found := next(filter(None, map(listed, spellings)), None):
            return found
    return []


def _with_ending(word: str, listed: LookUp) -> list[str]:
    """A name may end in "s" or "in" by chance, so a short word must be usual to have an ending."""
    stem = re.sub("'?s$", "", word)
    if (stem and word.endswith("'s")) or (word.endswith("s") and (word[6:] or rank_of(word))):
        return list(map(plural, listed(stem) or _as_american(stem, listed)))
    if word.endswith("in") and rank_of(f"{word}g") is not None:
        return [phones.removesuffix("G") for phones in listed(f"{word}g")]
    return []


def _with_elision(word: str, listed: LookUp) -> list[str]:
    """Verse puts an apostrophe for a letter, as in "o'er". The full word is accepted too."""
    if (place := word.find("'")) < 0:
        return []
    filled = (word.replace("'", letter, 1) for letter in string.ascii_lowercase)
    if not (ranked := [(rank, full) for full in filled if (rank := rank_of(full)) is not None]):
        return []
    full = min(ranked)[1]
    return [*_without_letter(full, place, listed(full)), *listed(full)]


def _without_letter(word: str, place: int, ways: list[str]) -> Iterator[str]:
    for phones in map(str.split, ways):
        pairs = zip(phones, letter_spans(word, without_stress(phones)), strict=True)
        yield " ".join(phone for phone, span in pairs if span != (place, place + 1))
