"""A word's phones as syllables, and in IPA as a dictionary prints them."""

from itertools import pairwise

from sse_py.text.phones import Marked, ipa_of, is_vowel

_CLUSTERS = {
    "R": "P B T D K G F TH SH SP ST SK",
    "L": "P B K G F S SP",
    "W": "T D K G S TH SK",
    "Y": "P B K G F V M HH SP SK",
    **dict.fromkeys(["P", "T", "K", "M", "N", "F"], "S"),
}
"""For the last consonant of a cluster that can begin a syllable, what may stand before it."""
STRESS_MARKS = {"1": "ˈ", "2": "ˌ"}


def syllables(word: Marked) -> list[range]:
    """The positions in each syllable. Consonants go with the next vowel where English allows."""
    vowels = [index for index, phone in enumerate(word) if is_vowel(phone)]
    starts = [
        next(start for start in range(before + 1, vowel + 1) if _is_onset(word[start:vowel]))
        for before, vowel in pairwise(vowels)
    ]
    return [range(start, end) for start, end in pairwise([0, *starts, len(word)])]


def syllable_ipa(word: Marked, syllable: range) -> str:
    """With its stress mark, unless it is the whole word."""
    phones = [word[index] for index in syllable]
    marks = (STRESS_MARKS.get(phone[-1], "") for phone in phones if len(phones) < len(word))
    return "".join([*marks, *map(ipa_of, phones)])


def word_ipa(word: Marked) -> str:
    return "".join(syllable_ipa(word, syllable) for syllable in syllables(word))


def _is_onset(consonants: Marked) -> bool:
    if len(consonants) < 2:
        return consonants != ("NG",)
    return "".join(consonants[:-1]) in _CLUSTERS.get(consonants[-1], "").split()
