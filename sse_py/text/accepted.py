"""The changes to a word that a teacher lets pass: those of British speech and of fluent speech."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from sse_py.text.phones import Marked, Pronunciation, without_stress

_VOWEL, _CONSONANT = r"[AEIOU]\w+", r"[^AEIOU\W]\w*"
_VOICELESS = "(P|T|K|F|TH|S|SH|CH)"
_ANY, _UNSTRESSED = r"\S+", r"[AEIOU]\w0"


class Edit(NamedTuple):
    """`heard` stands in a place, or is added before it. None is a dropped phone."""

    place: int
    heard: str | None
    is_added: bool = False

    @property
    def slot(self) -> int:
        """Counted over a word's phones and the gaps around them."""
        return 2 * self.place + (not self.is_added)


class _Rule(NamedTuple):
    """Patterns. A word's neighbours are `#` and their nearest phone, or `#` alone for a pause."""

    phone: str
    heard: tuple[str | None, ...]
    before: str = _ANY
    after: str = _ANY
    spelling: str = ""


_BATH = (
    "^(after|advan|answer|ask|aunt|basket|bath|blast|branch|calf|can't|cast|chance|class(?!i)|"
    "command|craft|dance|danci|demand|disaster|draft|example|fast|france|giraffe|glance|glass|grant|"
    "graph|grasp|grass|half|halves|last|laugh|mask|master|nasty|pass(?!age|en|i[ov])|past|path|"
    "plant|plaster|rather|sample|shaft|staff|task|vast)"
)
_CHANGES = (
    # British speech.
    _Rule("R", (None,), _VOWEL, rf"{_CONSONANT}|#\w*"),
    _Rule("R", ("AH",), r"(I[HY]|EH|U[HW]|A[YW])\d?", rf"{_CONSONANT}|#\w*"),
    _Rule("ER0", ("AH",)),
    _Rule("ER1", ("AH",), spelling="^(her|were)$"),
    _Rule(r"AE\d?", ("AA",), spelling=_BATH),
    _Rule(r"AA\d?", ("AO",), spelling="o|wa|wha|qua"),
    _Rule(r"AO\d?", ("AA",), after=r"(?!R$)\S+"),
    _Rule(r"AO\d?", ("AA",), after="R", spelling="or[r]?[aeio][a-z]"),
    _Rule(r"EH\d?", ("AE",), after="R", spelling="ar"),
    # Vowels that are not told apart when weak, or before R and NG.
    _Rule("AH0", ("IH",), _CONSONANT, _CONSONANT),
    _Rule("IH0", ("AH", "IY")),
    _Rule("IY0", ("IH",)),
    _Rule(r"I[HY]\d?", ("IH", "IY"), after="R|NG"),
    _Rule("AH0", (None,), _CONSONANT, "[LMNR]"),
    _Rule("ER0", ("R",), _CONSONANT, _VOWEL),
    # Flaps, and stops that fluent speech leaves out or blends.
    _Rule("T", ("D",), f"{_VOWEL}|R", f"{_UNSTRESSED}|#{_VOWEL}"),
    _Rule("T", (None,), "N", _UNSTRESSED),
    _Rule("[TD]", (None,), _CONSONANT, f"#(?!HH){_CONSONANT}", spelling="(?<!ed)$"),
    _Rule("[TD]", (None,), _CONSONANT, "#[TD]H?"),
    _Rule("T", ("CH",), after="#?Y|R"),
    _Rule("D", ("JH",), after="#?Y|R"),
    _Rule("HH", (None,), r"#\w+", spelling="^(he|him|his|her|have|has|had)$"),
    _Rule("V", (None,), after=f"#{_CONSONANT}", spelling="^of$"),
    # A last fricative loses its voice before a voiceless sound, and an ending's Z after a stop.
    _Rule("Z", ("S",), after=f"#{_VOICELESS}"),
    _Rule("V", ("F",), after=f"#{_VOICELESS}"),
    _Rule("Z", ("S",), "[BDG]", r"#\w*"),
)
_ADDITIONS = (
    _Rule("", ("Y",), "[TDN]", r"UW\d?", spelling="ew|u"),
    _Rule("", ("R",), "ER0|A[HAO]\\d?", f"#{_VOWEL}"),
    _Rule("", ("Y",), r"#?(IY|[AEO]Y)\d?", f"#?{_VOWEL}"),
    _Rule("", ("W",), r"#?(UW|[AO]W)\d?", f"#?{_VOWEL}"),
    _Rule("", ("T",), "N", "S|SH|TH"),
)


@lru_cache(4096)
def accepted_edits(
    spelling: str, phones: Marked, others: tuple[Pronunciation, ...], before: str, after: str
) -> frozenset[Edit]:
    """`others` are the word's listed pronunciations, and the last two the phones that touch it."""
    around, plain = [f"#{before}", *phones, f"#{after}"], without_stress(phones)

    def applies(rule: _Rule, left: str, right: str) -> bool:
        return bool(
            re.fullmatch(rule.before, left)
            and re.fullmatch(rule.after, right)
            and re.search(rule.spelling, spelling)
        )

    edits = {edit for other in others for edit in edits_between(plain, other)}
    for place in range(len(phones) + 1):
        rules = (rule for rule in _ADDITIONS if applies(rule, *around[place : place + 2]))
        edits |= {Edit(place, heard, True) for rule in rules for heard in rule.heard}
    for place, phone in enumerate(phones):
        own = (rule for rule in _CHANGES if re.fullmatch(rule.phone, phone))
        rules = (rule for rule in own if applies(rule, around[place], around[place + 2]))
        edits |= {Edit(place, heard) for rule in rules for heard in rule.heard}
    # One sound may serve two words, as in "black cat", and no ear can say whose it is.
    left, *_, right = (phone.rstrip("012") for phone in (before, *plain, after))
    for place, phone in enumerate(plain):
        if phone in (left, *plain, right)[place : place + 3 : 2]:
            edits.add(Edit(place, None))
    edits |= {Edit(at, own, True) for at, own in ((0, left), (len(plain), right)) if own}
    return frozenset(edits)


def edits_towards(expected: Pronunciation, said: Pronunciation) -> list[Edit]:
    """Edits that together turn the one into the other."""
    edits = []
    for kind, start, end, first, last in SequenceMatcher(None, expected, said).get_opcodes():
        if kind != "equal":
            heard = iter(said[first:last])
            edits += [Edit(place, next(heard, None)) for place in range(start, end)]
            edits += [Edit(end, phone, True) for phone in heard]
    return edits


def edits_between(expected: Sequence[str], said: Sequence[str]) -> Iterator[Edit]:
    """Each single edit that turns the one into the other."""
    for place in range(max(len(expected), len(said))):
        if len(expected) == len(said):
            if expected[place] != said[place] and expected[place + 1 :] == said[place + 1 :]:
                yield Edit(place, said[place])
        elif expected[place + 1 :] == said[place:]:
            yield Edit(place, None)
        elif expected[place:] == said[place + 1 :]:
            yield Edit(place, said[place], True)
        if expected[place : place + 1] != said[place : place + 1]:
            return
