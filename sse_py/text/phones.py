"""The phone set: ARPAbet without stress, and silence."""

from collections.abc import Iterable

import numpy as np

from sse_py.core.errors import RecordingError

IPA = {
    "AA": "ɑ", "AE": "æ", "AH": "ʌ", "AO": "ɔ", "AW": "aʊ", "AY": "aɪ", "B": "b", "CH": "tʃ",
    "D": "d", "DH": "ð", "EH": "ɛ", "ER": "ɝ", "EY": "eɪ", "F": "f", "G": "ɡ", "HH": "h",
    "IH": "ɪ", "IY": "i", "JH": "dʒ", "K": "k", "L": "l", "M": "m", "N": "n", "NG": "ŋ",
    "OW": "oʊ", "OY": "ɔɪ", "P": "p", "R": "ɹ", "S": "s", "SH": "ʃ", "T": "t", "TH": "θ",
    "UH": "ʊ", "UW": "u", "V": "v", "W": "w", "Y": "j", "Z": "z", "ZH": "ʒ",
}  # fmt: skip
PHONES = ("SIL", *IPA)
PHONE_ID = {phone: index for index, phone in enumerate(PHONES)}
SILENCE = PHONE_ID["SIL"]

_UNSTRESSED_IPA = {"AH0": "ə", "ER0": "ɚ"}

Pronunciation = tuple[str, ...]
Marked = tuple[str, ...]
"""Phones whose vowels have ARPAbet's stress digits, where those are known."""
Stresses = tuple[str, ...]
"""The stress digit of each vowel of a word."""


def parse_phones(text: str) -> Marked:
    """Read ARPAbet such as `K AO1 L`."""
    marked = tuple(text.upper().split())
    for phone in without_stress(marked):
        if phone not in IPA:
            raise RecordingError("bad_phones", f"'{phone}' in '{text}' is not an ARPAbet phone.")
    if not marked:
        raise RecordingError("bad_phones", "A word has no phones.")
    return marked


def without_stress(marked: Iterable[str]) -> Pronunciation:
    return tuple(phone[:-1] if phone[-1] in "012" else phone for phone in marked)


def stress_of(phone: str) -> str:
    return phone[len(phone.rstrip("012")) :]


def stresses_of(marked: Iterable[str]) -> Stresses:
    return tuple(stress_of(phone) for phone in marked if is_vowel(phone))


def is_vowel(phone: str) -> bool:
    return phone[0] in "AEIOU"


def ipa_of(phone: str) -> str:
    return _UNSTRESSED_IPA.get(phone) or IPA[phone.rstrip("012")]


def other_phone(phone: str, rng: np.random.Generator) -> str:
    """Another vowel for a vowel, or another consonant for a consonant, with the same stress."""
    plain = phone.rstrip("012")
    choices = [p for p in IPA if p != plain and is_vowel(p) == is_vowel(plain)]
    return str(rng.choice(choices)) + stress_of(phone)


IS_VOWEL = np.array(list(map(is_vowel, PHONES)))
"""By a phone's id."""
