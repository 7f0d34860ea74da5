"""A pronunciation that the user fixes, beside the dictionary's for the same word.

Transcribers differ in what they write for weak vowels, for R and for stress. Such a difference must
not count against the reader. One in a stressed vowel or a consonant is meant, and stands.
"""

from collections.abc import Sequence

from sse_py.text.phones import Marked, Pronunciation, is_vowel, stress_of, without_stress

_WRITTEN_OR_NOT = ("R", "Y")


def with_its_stress(fixed: Marked, listed: Sequence[Marked]) -> Marked:
    """Some corpora give a 0 to the one vowel of every short word, however strong it is."""
    vowels = [phone for phone in fixed if is_vowel(phone)]
    if list(map(stress_of, vowels)) != ["0"] or fixed in listed:
        return fixed
    return tuple(phone.replace("0", "1") for phone in fixed)


def variants_of(fixed: Marked, listed: Sequence[Marked]) -> tuple[Pronunciation, ...]:
    """Those that are the same pronunciation, and the weak forms if it is the usual one."""
    same = [way for way in listed if _is_same(fixed, way)]
    usual = next((way for way in listed if _stressed(way)), None)
    weak = [way for way in listed if usual in same and not _stressed(way)]
    return tuple(dict.fromkeys(map(without_stress, [*same, *weak])))


def _is_same(fixed: Marked, listed: Marked) -> bool:
    if any(map(stress_of, fixed)):
        has_its_vowel = _stressed(fixed) in ([], _stressed(listed))
    else:
        has_its_vowel = set(without_stress(_stressed(listed) or listed)) <= set(fixed)
    return has_its_vowel and _consonants(fixed) == _consonants(listed)


def _stressed(phones: Marked) -> list[str]:
    return [phone for phone in phones if stress_of(phone) == "1"]


def _consonants(phones: Marked) -> list[str]:
    """Less a later R or Y, which accents differ in."""
    kept = (p for n, p in enumerate(phones) if not n or p not in _WRITTEN_OR_NOT)
    return [phone for phone in kept if not is_vowel(phone)]
