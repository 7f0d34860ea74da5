"""The ways to read a written token aloud: numbers, money, dates, symbols and abbreviations."""

import itertools
import re
from collections.abc import Callable, Sequence

from sse_py.text.numbers import cardinal_words, ordinal_words, year_words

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
SYMBOLS = {
    "&": ["and"], "%": ["percent"], "@": ["at"], "°": ["degrees"], "+": ["plus"],
    "−": ["minus", "take away"], "×": ["times", "multiplied by", "by"], "÷": ["divided by"],
    "=": ["equals", "is", "is equal to"],
}  # fmt: skip
MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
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
    """The first few combinations, or as many as the part with the most readings has."""
    limit = max(MAX_READINGS, *map(len, parts))
    return [" ".join(way) for way in itertools.islice(itertools.product(*parts), limit)]


def _digits(digits: str) -> list[str]:
    spelt = " ".join(cardinal_words(int(digit)) for digit in digits)
    return list(dict.fromkeys([spelt, spelt.replace("zero", "oh")]))


def cardinal(integer: str, decimals: str | None = None) -> list[str]:
    digits = integer.replace(",", "")
    if len(digits) > MAX_NUMBER_DIGITS or (len(digits) > 1 and digits[0] == "0"):
        ways = _digits(digits)
    else:
        full = cardinal_words(int(digits))
        ways = [full.replace(" and ", " "), full, re.sub("^one (?=\\w)", "a ", full)]
        if len(integer) == 4:
            ways.insert(0 if 1100 <= int(digits) < 2100 else 3, year_words(int(digits)))
        if len(digits) > 2 and "," not in integer:
            ways += _digits(digits)
    ways = list(dict.fromkeys(ways))
    return _join([ways, ["point"], _digits(decimals)]) if decimals else ways


def _money(sign: str, integer: str, decimals: str | None, size: str | None) -> list[str]:
    unit, units, cent, cents = _CURRENCIES[sign]
    if size or (decimals and len(decimals) != 2):
        return _join([cardinal(integer, decimals), [size or ""], [units]])
    whole = _join([cardinal(integer), [unit] if integer == "1" else [units, unit]])
    if not decimals or decimals == "00":
        return whole
    count = cardinal_words(int(decimals))
    small = f"{count} {cent if decimals == '01' else cents}"
    if not integer.strip("0"):
        return [small]
    first = whole[0]
    return [
        f"{first} and {small}",
        f"{first} {small}",
        f"{first} {count}",
        f"{cardinal(integer)[0]} {count}",
    ]


def _time(hour: str, minute: str) -> list[str]:
    """As a digital clock shows it, and as one reads a clock's face."""
    hours, minutes = int(hour), int(minute)
    now, following = (cardinal_words((own - 1) % 12 + 1) for own in (hours, hours + 1))
    names = dict.fromkeys([cardinal_words(hours), now])
    if not minutes:
        ways = [f"{name}{ending}" for ending in (" o'clock", "") for name in names]
        return ways + [f"{cardinal_words(hours)} hundred"] * (hours > 12)
    ways = [f"{name} {'oh ' * (minutes < 10)}{cardinal_words(minutes)}" for name in names]
    if minutes % 5 or minutes >= 60:
        return ways
    away = min(minutes, 60 - minutes)
    amounts = {15: ["quarter", "a quarter"], 30: ["half"]}.get(away, [cardinal_words(away)])
    places = [f"past {now}", *[f"after {now}"] * (away < 30)]
    places = [f"to {following}"] if minutes > 30 else places
    return ways + [f"{amount} {place}" for place in places for amount in amounts]


def _number_or_time(hour: str, minute: str) -> list[str]:
    """In Britain a time has a full stop."""
    return [*cardinal(hour, minute), *_time(hour, minute)]


def ordinals(integer: str) -> list[str]:
    ordinal = ordinal_words(int(integer))
    return [ordinal, f"the {ordinal}"]


def days(day: int, before_month: bool) -> list[str]:
    nth = ordinals(str(day))
    return [*(f"{way} of" for way in nth if before_month), *nth, cardinal_words(day)]


def _date(first: str, _separator: str, second: str, third: str) -> list[str]:
    """Month first and day first, where the numbers allow each; or else as numbers."""
    orders = [(first, second, third), (second, first, third)]
    ways = []
    for month, day, year in [(second, third, first)] if len(first) == 4 else orders:
        if 1 <= int(month) <= 12 and 1 <= int(day) <= 31:
            name, years = MONTHS[int(month) - 1], cardinal(year)[:3]
            dates = [f"{name} {way}" for way in days(int(day), before_month=False)]
            dates += [f"{way} {name}" for way in days(int(day), before_month=True)[:3]]
            full = cardinal(f"20{year}")[:1] if len(year) == 2 else []
            ways += [f"{date} {way}" for way in [*years, *full] for date in dates]
    numbers = (
        [cardinal_words(int(part)), *_digits(part)] if part[0] == "0" else cardinal(part)[:1]
        for part in (first, second, third)
    )
    ways += map(" ".join, itertools.product(*numbers))
    return list(dict.fromkeys(ways))


def _decade(integer: str) -> list[str]:
    return [re.sub("y$", "ie", cardinal(integer)[0]) + "s"]


def _fraction(top: str, bottom: str) -> list[str]:
    name = {"2": "half", "4": "quarter"}.get(bottom) or ordinal_words(int(bottom))
    named = [f"one {name}", f"a {name}"] if top == "1" else [f"{cardinal_words(int(top))} {name}s"]
    return [*named, f"{cardinal_words(int(top))} {cardinal_words(int(bottom))}"]


def letters(text: str) -> list[str]:
    return [" ".join(f"{letter}." for letter in text.lower() if letter.isalpha())]


_ABBREVIATION = "|".join(map(re.escape, sorted(_ABBREVIATIONS, key=len, reverse=True)))
_READERS: list[tuple[str, Callable[..., list[str]]]] = [
    (rf"([$€£¥])({_INTEGER})(?:\.(\d+))?(?:\s+(thousand|million|billion|trillion))?", _money),
    (r"(?<![\d./-])(\d{4}|\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?![./-]?\d)", _date),
    (r"(\d{3}(?:-\d{3,4}){2,3})(?!\d)", lambda phone: _digits(phone.replace("-", ""))),
    (r"(\d{1,2}):(\d\d)(?!\d)", _time),
    (r"(?<![\d.,])([1-9]|[01]\d|2[0-3])\.([0-5][05])(?![\d%]|\.\d)", _number_or_time),
    (r"(\d{1,9})(?:st|nd|rd|th)\b", ordinals),
    (r"(\d{1,3}0)'?s\b", _decade),
    (r"(?<![\d/])([1-9])/([2-9]|10)(?![\d/])", _fraction),
    (rf"({_INTEGER})(?:\.(\d+))?", cardinal),
    (r"^[-−](?=\d)", lambda: ["minus", "negative"]),
    (r"(?<=\d)-(?=\d)", lambda: ["to", "", "minus"]),
    (r"(?<=\d)[x*](?=\d)", lambda: SYMBOLS["×"]),
    (r"#(?=\d)", lambda: ["number"]),
    (rf"({_ABBREVIATION})(?![a-z'])", lambda short: _ABBREVIATIONS[short.lower()]),
    (r"(?<=\d)([ap]m)\b", letters),
    (r"([a-z](?:\.[a-z])+)\b(?!')", letters),
    (r"([a-z]+(?:'[a-z]+)*)", lambda word: [word]),
    (f"([{re.escape(''.join(SYMBOLS))}])", SYMBOLS.__getitem__),
]
_RULES = [(re.compile(pattern, re.IGNORECASE | re.ASCII), read) for pattern, read in _READERS]
