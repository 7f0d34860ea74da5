"""Which letters of a word spell each of its phones."""

import re
from functools import lru_cache

from anyascii import anyascii

from sse_py.text.phones import Pronunciation, is_vowel

Span = tuple[int, int]

_SPELLINGS = {
    "AA": "a o ah al ea ow", "AE": "a au", "AH": "a e i o u y ou oo io ia ai eo",
    "AO": "a o au aw al oa oo ou augh ough", "AW": "ou ow au ough",
    "AY": "i y ie ye ai ei uy igh eigh", "EH": "e a ea ai ay ei ie ue",
    "ER": "r er ir ur or ar yr re ear our ure err urr orr arr ere",
    "EY": "a e ai ay ea ei ey et aigh eigh", "IH": "i y e a u ui ee ea",
    "IY": "e i y ee ea ie ei ey eo", "OW": "o oa oe ow ou oh eau ough", "OY": "oi oy",
    "UH": "u o oo ou", "UW": "u o oo ou ue ui ew eu oe eau iew ough",
    "B": "b bb", "CH": "ch tch t c ti", "D": "d dd ed", "DH": "th", "F": "f ff ph gh",
    "G": "g gg gh gu x", "HH": "h wh j", "JH": "j g d dg gg", "K": "k c q x ck ch cc que",
    "L": "l ll", "M": "m mm mb mn", "N": "n nn kn gn", "NG": "ng n", "P": "p pp",
    "R": "r rr wr rh", "S": "s c ss sc ps z", "SH": "sh s c ch ti ci si ss ssi",
    "T": "t tt ed th", "TH": "th", "V": "v f", "W": "w wh u", "Y": "y i",
    "Z": "z s x zz ss", "ZH": "s g j z si",
}  # fmt: skip
_LONGEST_SPELLING = 4
SILENT_COST, UNSPELT_COST, ODD_COST = 1.0, 1.1, 1.5


@lru_cache(4096)
def letter_spans(token: str, phones: Pronunciation) -> tuple[Span, ...]:
    """Phones may share letters, as in "box". In a number or a symbol, each has the whole."""
    places = [i for i, character in enumerate(token) if character.isalpha()]
    if not places or re.search(r"\d", token):
        return ((0, len(token)),) * len(phones)
    letters = "".join(anyascii(token[place]).lower()[:1] or "?" for place in places)
    spelt = _cheapest_spans(letters, phones)
    # A phone with no letter of its own takes those that follow, or at the end the last.
    shared = ((a, b) if b > a else (min(a, len(letters) - 1), a + 1) for a, b in spelt)
    return tuple((places[a], places[min(b, len(places)) - 1] + 1) for a, b in shared)


def _cheapest_spans(letters: str, phones: Pronunciation) -> list[Span]:
    # For each count of letters used, the cost of the phones so far and their spans.
    best: list[tuple[float, list[Span]]] = [(SILENT_COST * n, []) for n in range(len(letters) + 1)]
    for phone in phones:
        usual, before, best = _SPELLINGS[phone].split(), best, []
        for end in range(len(letters) + 1):
            options = [(best[-1][0] + SILENT_COST, best[-1][1])] if best else []
            for start in range(max(end - _LONGEST_SPELLING, 0), end + 1):
                if end - start < 2 or letters[start:end] in usual:
                    cost = 0 if letters[start:end] in usual else _cost(letters[start:end], phone)
                    options.append((before[start][0] + cost, [*before[start][1], (start, end)]))
            best.append(min(options))
    return best[-1][1]


def _cost(letter: str, phone: str) -> float:
    if not letter:
        return UNSPELT_COST
    return ODD_COST if (letter in "aeiouy") == is_vowel(phone) else 2 * ODD_COST
