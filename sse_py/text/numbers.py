"""Whole numbers in English words, without hyphens or commas."""

import re

_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_POWERS = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip


def cardinal_words(number: int) -> str:
    """With the British "and" before what is left under a hundred."""
    if number < 20:
        return _SMALL[number]
    if number < 100:
        return _TENS[number // 10 - 2] + (f" {_SMALL[number % 10]}" if number % 10 else "")
    power = next(power for power in _POWERS if power <= number)
    count, rest = divmod(number, power)
    tail = f"{' and' * (rest < 100)} {cardinal_words(rest)}" if rest else ""
    return f"{cardinal_words(count)} {_POWERS[power]}{tail}"


def ordinal_words(number: int) -> str:
    *first, last = cardinal_words(number).split()
    return " ".join([*first, _ORDINALS.get(last) or re.sub("y$", "ie", last) + "th"])


def year_words(year: int) -> str:
    century, rest = divmod(year, 100)
    if century % 10 == 0 and rest < 10:
        return cardinal_words(year)
    ending = f"{'oh ' * (rest < 10)}{cardinal_words(rest)}" if rest else "hundred"
    return f"{cardinal_words(century)} {ending}"
