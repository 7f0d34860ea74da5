"""A guess at the phones of a word that no dictionary has, from eSpeak NG's rules."""

import re
import threading
from functools import cache
from itertools import groupby
from typing import Any

from sse_py.text.phones import IPA, Marked, is_vowel

_ARPABET = {ipa: phone for phone, ipa in IPA.items()} | {
    "ə": "AH", "ɐ": "AH", "ᵻ": "IH", "ɚ": "ER", "ɜːɹ": "ER", "ɜ": "ER", "ɚɹ": "ER", "o": "AO",
    "e": "EH", "a": "AA", "ɒ": "AA", "ɾ": "T", "ʔ": "T", "r": "R", "x": "K", "ɬ": "L",
    "n̩": "AH N", "l̩": "AH L",
}  # fmt: skip
_STRESS = {"ˈ": "1", "ˌ": "2", "": "0"}
_SYMBOL = re.compile(f"([ˈˌ]?)({'|'.join(sorted(_ARPABET, key=len, reverse=True))})")
_ESPEAK_LOCK = threading.Lock()


@cache
def _espeak() -> Any:
    from piper.phonemize_espeak import EspeakPhonemizer

    return EspeakPhonemizer()


def guess_phones(word: str) -> Marked:
    with _ESPEAK_LOCK:
        ipa = "".join("".join(sentence) for sentence in _espeak().phonemize("en-us", word))
    phones = (
        phone + _STRESS[mark] * is_vowel(phone)
        for mark, symbol in _SYMBOL.findall(ipa)
        for phone in _ARPABET[symbol].split()
    )
    # eSpeak writes a consonant twice where it closes one syllable and opens the next.
    return tuple(phone for phone, _ in groupby(phones))
