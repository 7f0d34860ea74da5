"""A guess at the phones of a word that no dictionary has, from eSpeak NG's rules."""

import re
import threading
from functools import cache
from typing import Any

from sse_py.text.phones import IPA, Pronunciation

_ARPABET = {ipa: phone for phone, ipa in IPA.items()} | {
    "ə": "AH", "ɐ": "AH", "ᵻ": "IH", "ɚ": "ER", "ɜːɹ": "ER", "ɜ": "ER", "ɚɹ": "ER", "o": "AO",
    "e": "EH", "a": "AA", "ɒ": "AA", "ɾ": "T", "ʔ": "T", "r": "R", "x": "K", "ɬ": "L",
    "n̩": "AH N", "l̩": "AH L",
}  # fmt: skip
_SYMBOL = re.compile("|".join(sorted(_ARPABET, key=len, reverse=True)))
_ESPEAK_LOCK = threading.Lock()


@cache
def _espeak() -> Any:
    from piper.phonemize_espeak import EspeakPhonemizer

    return EspeakPhonemizer()


def guess_phones(word: str) -> Pronunciation:
    with _ESPEAK_LOCK:
        ipa = "".join("".join(sentence) for sentence in _espeak().phonemize("en-us", word))
    return tuple(" ".join(_ARPABET[symbol] for symbol in _SYMBOL.findall(ipa)).split())
