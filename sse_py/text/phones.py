"""The phone set: ARPAbet without stress, and silence."""

import re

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

Pronunciation = tuple[str, ...]


def parse_phones(text: str) -> Pronunciation:
    """Read ARPAbet such as `K AO1 L`, and drop its stress marks."""
    phones = tuple(re.sub("[012]$", "", symbol) for symbol in text.upper().split())
    for phone in phones:
        if phone not in IPA:
            raise RecordingError("bad_phones", f"'{phone}' in '{text}' is not an ARPAbet phone.")
    if not phones:
        raise RecordingError("bad_phones", "A word has no phones.")
    return phones


def other_phone(phone: str, rng: np.random.Generator) -> str:
    """Another vowel for a vowel, or another consonant for a consonant, with the same stress."""
    plain = phone.rstrip("012")
    choices = [p for p in IPA if p != plain and (p[0] in "AEIOU") == (plain[0] in "AEIOU")]
    return str(rng.choice(choices)) + phone[len(plain) :]
