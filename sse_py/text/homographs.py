"""Which way a word such as "record" or "live" is said in its sentence.

A wrong choice would blame a right reading, so only the surest neighbours decide.
"""

from collections.abc import Callable, Sequence
from typing import Literal

from sse_py.text.context import Context
from sse_py.text.phones import Marked, is_vowel, stresses_of

Role = Literal["noun", "verb", "present", "past"]
"""A noun stands for an adjective too, and a verb is of either tense."""

_STRESS_MOVES = """
    addict conduct conflict console construct contest contract convert convict desert extract
    incline insert insult object perfect permit present produce progress project rebel record
    refuse reject subject suspect
"""
"""Left out are those, such as "export", whose verb is said either way."""
_ENDS_IN_ATE = "advocate alternate deliberate duplicate elaborate graduate moderate separate"
_VOICED_AS_VERB = "abuse excuse house misuse use"

_DETERMINERS = "a an the my your our their its every another very"
_SUBJECTS = "i we they"
_BEFORE_PLAIN_VERB = """
    will would can could shall should may might must cannot can't won't wouldn't couldn't
    shouldn't don't doesn't didn't please let's i'll you'll he'll she'll we'll they'll
"""
_BEFORE_TO = """
    want wants wanted like likes liked love loves need needs needed have has had able try tries
    tried learn learns learned hope hopes how going used
"""
_BEFORE_PARTICIPLE = "have has had haven't hasn't hadn't i've you've we've they've was were been"
_ADVERBS = "not never always often also just still really"


def _stresses_first(phones: Marked) -> bool:
    return stresses_of(phones)[0] == "1"


def _last_vowel(phones: Marked) -> str:
    return [phone for phone in phones if is_vowel(phone)][-1][:2]


_IS_VERB: dict[str, Callable[[Marked], bool]] = {
    **dict.fromkeys(_STRESS_MOVES.split(), lambda phones: not _stresses_first(phones)),
    **dict.fromkeys(_ENDS_IN_ATE.split(), lambda phones: _last_vowel(phones) == "EY"),
    **dict.fromkeys(_VOICED_AS_VERB.split(), lambda phones: phones[-1] == "Z"),
    "live": lambda phones: "IH1" in phones,
    "wind": lambda phones: "AY1" in phones,
}
_IS_VERB |= {f"{word}s": _IS_VERB[word] for word in [*_STRESS_MOVES.split(), "live", "wind"]}
_ONLY_AS_VERB = {"lead": "IY1", "tear": "EH1", "bow": "AW1", "close": "Z"}
"""The verb's sound, where the noun may have either."""
_HOMOGRAPHS = {"read", *_ONLY_AS_VERB, *_IS_VERB}


def fitting(word: str, ways: Sequence[Marked], context: Context) -> list[Marked]:
    """Those of a word's pronunciations that its neighbours allow. Mostly that is all."""
    word = word.lower()
    if word not in _HOMOGRAPHS:
        return list(ways)
    role, kept = _role(word, context), []
    if word == "read" and role in ("present", "past"):
        kept = [phones for phones in ways if ("IY1" in phones) == (role == "present")]
    elif word in _ONLY_AS_VERB and role in ("verb", "present"):
        kept = [phones for phones in ways if _ONLY_AS_VERB[word] in phones]
    elif word in _IS_VERB and role in ("noun", "verb", "present"):
        kept = [phones for phones in ways if _IS_VERB[word](phones) == (role != "noun")]
    return kept or list(ways)


def _role(word: str, context: Context) -> Role | None:
    # A neighbour keeps the punctuation after it, so that a cue does not reach across a comma.
    earlier, before = (
        token.lower().replace("’", "'").lstrip("\"'“‘(")
        for token in (context.earlier, context.before)
    )
    if before in _ADVERBS.split():
        earlier, before = "", "" if earlier in _DETERMINERS.split() else earlier
    if before in _DETERMINERS.split():
        return "noun"
    if word.endswith("s"):
        return "verb" if before in ("he", "she") else None
    if earlier in _DETERMINERS.split() and before not in _SUBJECTS.split():
        return None
    if before in _BEFORE_PLAIN_VERB.split() or (before == "to" and earlier in _BEFORE_TO.split()):
        return "present"
    if before in _SUBJECTS.split():
        return "verb"
    return "past" if before in _BEFORE_PARTICIPLE.split() else None
