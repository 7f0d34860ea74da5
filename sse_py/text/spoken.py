"""The ways to read a written token aloud: numbers, money, symbols and abbreviations."""

import itertools
import re
from collections.abc import Callable, Sequence

from num2words import num2words

MAX_READINGS = 6
MAX_NUMBER_DIGITS = 15

_ABBREVIATIONS = {
    "mr": ["mister"], "mrs": ["missus"], "ms": ["ms"], "dr": ["doctor", "drive"],
    "prof": ["professor"], "st": ["saint", "street"], "mt": ["mount"], "jr": ["junior"],
    "sr": ["senior"], "ave": ["avenue"], "rd": ["road"], "etc": ["et cetera"], "vs": ["versus"],
    "e.g": ["for example", "e. g."], "i.e": ["that is", "i. e."], "dept": ["department"],
    "approx": ["approximately"], "feb": ["february"], "apr": ["april"], "aug": ["august"],
    "sep": ["september"], "sept": ["september"], "oct": ["october"], "nov": ["november"],
    "dec": ["december"], "jan": ["jan", "january"], "km": ["kilometers", "kilometer"],
    "kg": ["kilograms", "kilogram"], "cm": ["centimeters", "centimeter"],
    "mm": ["millimeters", "millimeter"], "ml": ["milliliters"], "ft": ["feet", "foot"],
    "lb": ["pounds", "pound"], "lbs": ["pounds"], "mph": ["miles per hour", "m. p. h."],
    "°c": ["degrees celsius", "degrees"], "°f": ["degrees fahrenheit", "degrees"],
}  # fmt: skip
_SYMBOLS = {"&": "and", "%": "percent", "+": "plus", "=": "equals", "@": "at", "°": "degrees"}
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "¥": ("yen", "yen", "sen", "sen"),
}
_INTEGER = r"\d{1,3}(?:,\d{3})+(?!\d)|\d+"


def readings(token: str) -> list[list[str]]:
    """Each way to say an ASCII token, as dictionary words. A letter is `a.`, as in CMUdict."""
    parts, position = [], 0
    while position < len(token):
        for pattern, read in _RULES:
            if match := pattern.match(token, position):
                parts.append(read(*match.groups()))
                position = match.end()
                break
        else:
            position += 1
    return [phrase.split() for phrase in _join(parts)] if parts else []


def _join(parts: Sequence[Sequence[str]]) -> list[str]:
    return [" ".join(way) for way in itertools.islice(itertools.product(*parts), MAX_READINGS)]


def _words(number: int, kind: str = "cardinal") -> str:
    return re.sub("[-,]", " ", num2words(number, to=kind))


def _digits(digits: str) -> list[str]:
    spelt = " ".join(_words(int(digit)) for digit in digits)
    return list(dict.fromkeys([spelt, spelt.replace("zero", "oh")]))


def _number(integer: str, decimals: str | None = None) -> list[str]:
    digits = integer.replace(",", "")
    if len(digits) > MAX_NUMBER_DIGITS or (len(digits) > 1 and digits[0] == "0"):
        ways = _digits(digits)
    else:
        full = _words(int(digits))
        ways = [full.replace(" and ", " "), full, re.sub("^one (?=\\w)", "a ", full)]
        if len(integer) == 4:
            ways.insert(0 if 1100 <= int(digits) < 2100 else 3, _words(int(digits), "year"))
        if len(digits) > 2 and "," not in integer:
            ways += _digits(digits)
    ways = list(dict.fromkeys(ways))
    return _join([ways, ["point"], _digits(decimals)]) if decimals else ways


def _money(sign: str, integer: str, decimals: str | None, size: str | None) -> list[str]:
    unit, units, cent, cents = _CURRENCIES[sign]
    if size or (decimals and len(decimals) != 2):
        return _join([_number(integer, decimals), [size or ""], [units]])
    whole = _join([_number(integer), [unit] if integer == "1" else [units, unit]])
    if not decimals or decimals == "00":
        return whole
    count = _words(int(decimals))
    small = f"{count} {cent if decimals == '01' else cents}"
    if not integer.strip("0"):
        return [small]
    first = whole[0]
    return [
        f"{first} and {small}",
        f"{first} {small}",
        f"{first} {count}",
        f"{_number(integer)[0]} {count}",
    ]


def _time(hour: str, minute: str) -> list[str]:
    if minute == "00":
        return [f"{_words(int(hour))} o'clock", _words(int(hour))]
    return [f"{_words(int(hour))} {'oh ' * (minute[0] == '0')}{_words(int(minute))}"]


def _ordinal(integer: str) -> list[str]:
    ordinal = _words(int(integer), "ordinal")
    return [ordinal, f"the {ordinal}"]


def _decade(integer: str) -> list[str]:
    return [re.sub("y$", "ie", _number(integer)[0]) + "s"]


def _fraction(top: str, bottom: str) -> list[str]:
    name = {"2": "half", "4": "quarter"}.get(bottom) or _words(int(bottom), "ordinal")
    named = [f"one {name}", f"a {name}"] if top == "1" else [f"{_words(int(top))} {name}s"]
    return [*named, f"{_words(int(top))} {_words(int(bottom))}"]


def _letters(letters: str) -> list[str]:
    return [" ".join(f"{letter}." for letter in letters.lower() if letter.isalpha())]


_ABBREVIATION = "|".join(map(re.escape, sorted(_ABBREVIATIONS, key=len, reverse=True)))
_READERS: list[tuple[str, Callable[..., list[str]]]] = [
    (rf"([$€£¥])({_INTEGER})(?:\.(\d+))?(?:\s+(thousand|million|billion|trillion))?", _money),
    (r"(\d{1,2}):(\d\d)(?!\d)", _time),
    (r"(\d{1,9})(?:st|nd|rd|th)\b", _ordinal),
    (r"(\d{1,3}0)'?s\b", _decade),
    (r"(?<![\d/])([1-9])/([2-9]|10)(?![\d/])", _fraction),
    (rf"({_INTEGER})(?:\.(\d+))?", _number),
    (r"^-(?=\d)", lambda: ["minus", "negative"]),
    (r"(?<=\d)-(?=\d)", lambda: ["to", ""]),
    (r"#(?=\d)", lambda: ["number"]),
    (rf"({_ABBREVIATION})(?![a-z'])", lambda short: _ABBREVIATIONS[short.lower()]),
    (r"(?<=\d)([ap]m)\b", _letters),
    (r"([a-z](?:\.[a-z])+)\b(?!')", _letters),
    (r"([a-z]+(?:'[a-z]+)*)", lambda word: [word]),
    (f"([{re.escape(''.join(_SYMBOLS))}])", lambda symbol: [_SYMBOLS[symbol]]),
]
_RULES = [(re.compile(pattern, re.IGNORECASE | re.ASCII), read) for pattern, read in _READERS]
