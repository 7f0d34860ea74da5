"""Whose each recording is, and of which day, from the names of its file and its folders."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from anyascii import anyascii

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"(?<!\d)(?:20\d\d[-. 年]\d\d?[-. 月]\d\d?(?!\d)日?|20\d\d[01]\d[0-3]\d|"
    r"\d\d?([-. ])\d\d?\1(?:20)?\d\d(?!\d)|"
    rf"{_DAY}[- ]?{_MONTH}[-, ]*20\d\d|\b{_MONTH}[- ]?{_DAY}[-, ]+20\d\d)",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"\b(week|wk|day|term|take|passage|part|year|grade|class) ?\d+\w?\b|"
    r"\b(new |my )?(voice|audio|video|sound|record(ing|er|ed)?|rec|memo|note|message|whatsapp|"
    r"signal|aud|ptt|img|vid|untitled|reading|copy( of)?)s?\d*\b|\bwa\d+|\(\d+\)|"
    rf"(?<!\d){_DAY}[- ]?{_MONTH}\b",
    re.IGNORECASE,
)
_TIME = re.compile(r"\bat \d\d?([.:-]\d\d)+( ?[ap]m)?", re.IGNORECASE)
_NUMBERED = re.compile(r"\b(pupil|student|child|learner|speaker)[- ]?\d+", re.IGNORECASE)
# A number after a name counts takes, but one in a code such as S12 is a part of it.
_TAKE_NUMBER = re.compile(r"\b[\d.:]+\b|(?<=[^\W\d]{3})\d+\b")
MIN_NAMES_TO_COMPARE = 3


def date_in(path: str) -> str:
    """As it is written in the file's name, or else in its nearest folder's."""
    return next((found[0] for part in _parts(path) if (found := _DATE.search(part))), "")


def pupils_in(paths: Sequence[str], known: Iterable[str]) -> list[str]:
    """Blank where a path has no name.

    A name may be the file's or a folder's. A class has more pupils than passages or weeks, so it is
    whichever varies most.
    """
    spellings: dict[str, list[str]] = {}
    for name in known:
        spellings.setdefault(_plain(name), []).append(name)
    parts = [list(map(_name_in, _parts(path))) for path in paths]
    levels = [
        _without_shared_words([own[level] if level < len(own) else "" for own in parts], spellings)
        for level in range(max(map(len, parts), default=0))
    ]
    # A folder that holds them all, such as "Downloads", is a name only if it is a pupil's.
    varied = [names for level, names in enumerate(levels) if not level or len(set(names)) > 1]
    likeliest = max(varied, key=lambda names: len(set(filter(None, names))), default=[])

    def pupil(place: int) -> str:
        for name in [likeliest[place], *(names[place] for names in levels)]:
            if (
                name
                and len(found := spellings.get(_plain(name), [])) == 1
                and (name.isascii() or name.casefold() == found[0].casefold())
            ):
                return found[0]
        name = likeliest[place]
        return name.title() if name.islower() else name

    return list(map(pupil, range(len(paths))))


def _parts(path: str) -> list[str]:
    """The file's own first."""
    own = PurePosixPath(unicodedata.normalize("NFKC", path).replace("_", " "))
    return [_TIME.sub(" ", part) for part in (own.stem, *own.parent.parts[::-1])]


def _name_in(part: str) -> str:
    part = _DATE.sub(" ", part)
    if numbered := _NUMBERED.search(part):
        return numbered[0]
    words = _TAKE_NUMBER.sub(" ", _NOT_A_NAME.sub(" ", part)).split()
    return " ".join(filter(None, (word.strip("-–—.,+()[]#") for word in words)))


def _without_shared_words(names: list[str], known: dict[str, list[str]]) -> list[str]:
    """Such as the passage's title, in "Amira - The Fox"."""
    words = [re.findall(r"[^\s-]+", name.casefold()) for name in set(names) if name]
    if len(words) < MIN_NAMES_TO_COMPARE:
        return names
    shared = set(words[0]).intersection(*words)

    def shortened(name: str) -> str:
        rest = re.sub(r"[^\s-]+", lambda word: word[0] * (word[0].casefold() not in shared), name)
        is_whole = _plain(name) in known or _NUMBERED.fullmatch(name)
        return name if is_whole else " ".join(rest.split()).strip("- ") or name

    return list(map(shortened, names))


def _plain(name: str) -> str:
    """A file's name often lacks a pupil's accents and spaces."""
    return re.sub(r"[\W_]", "", anyascii(name).lower())
