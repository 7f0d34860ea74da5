"""The readings that a token gains from its capitals and its neighbours.

A prompt seldom settles how it is to be read, so these are accepted beside the plain reading.
"""

import re
from dataclasses import dataclass

from sse_py.text.spoken import MONTHS, cardinal, days, letters, ordinals

_ROMAN = re.compile("M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_OPERATORS = {
    "-": ["minus", "to", ""],
    "*": ["times"],
    "x": ["times", "by"],
    "/": ["divided by", "over", "out of", ""],
    "<": ["is less than", "less than"],
    ">": ["is greater than", "greater than", "is more than"],
}


@dataclass(frozen=True)
class Context:
    """The tokens on each side. In a prompt that is all in capitals, capitals mean nothing."""

    before: str = ""
    after: str = ""
    all_capitals: bool = False
    earlier: str = ""
    """The token before `before`."""


def further_readings(token: str, context: Context) -> list[list[str]]:
    """For an ASCII token. An empty reading means that it may be left unsaid."""
    core = token.strip("\"'()[]{}.,;:!?_")
    found = [*_roman(core, context), *_initialism(core, context), *_day(token, context)]
    if re.search(r"\d\W?$", context.before) and re.match(r"\W?\d", context.after):
        found += _OPERATORS.get(token, [])
    return [phrase.split() for phrase in found]


def _roman(token: str, context: Context) -> list[str]:
    numeral, ending = token.removesuffix("'s"), "'s" * token.endswith("'s")
    follows_a_name = context.before.istitle() and context.before[-1].isalpha()
    is_likely = numeral in "IVX" and follows_a_name if len(numeral) == 1 else numeral.isupper()
    # Lower case is taken only for the numerals that spell no word.
    is_likely |= bool(re.fullmatch("[ivx]{2,}", numeral))
    if not (numeral and is_likely and _ROMAN.fullmatch(numeral.upper())):
        return []
    values = [_ROMAN_DIGITS[digit] for digit in numeral.upper()]
    number = sum(-v if v < later else v for v, later in zip(values, [*values[1:], 0], strict=True))
    return [way + ending for way in [*cardinal(str(number)), *ordinals(str(number))]]


def _initialism(token: str, context: Context) -> list[str]:
    found = re.fullmatch("([A-Z]{2,6})('?s)?", token)
    if not found or context.all_capitals:
        return []
    return [letters(found[1])[0] + ("'s" if found[2] else "")]


def _day(token: str, context: Context) -> list[str]:
    found = re.fullmatch(r"\W*(\d\d?)(?:st|nd|rd|th)?(\W*)", token, re.IGNORECASE)
    if not found or not 1 <= int(found[1]) <= 31:
        return []
    if _is_month(context.after):
        return days(int(found[1]), before_month=True)
    is_dated = _is_month(context.before) or context.after.lower() == "of"
    return days(int(found[1]), before_month=False) if is_dated else []


def _is_month(token: str) -> bool:
    name = re.sub(r"\W", "", token).lower()
    return len(name) >= 3 and any(month.startswith(name) for month in MONTHS)
