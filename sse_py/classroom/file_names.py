"""The dates and the names that are written in a recording's path."""

import re
import unicodedata
from pathlib import PurePosixPath

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_ALSO_A_NAME = r"(?:jan|mar|april|may|june?|august)\b"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"(?<!\d)(?:20\d\d[-. 年]\d\d?[-. 月]\d\d?(?!\d)日?|20\d\d[01]\d[0-3]\d|"
    r"\d\d?([-. ])\d\d?\1(?:20\d\d)(?!\d)|"
    rf"(?:{_DAY}[- ]?{_MONTH}[-, ]*|\b{_MONTH}[- ]?{_DAY}[-, ]+)20\d\d(?!\d|-\d\d-\d\d(?![-\d])))",
    re.IGNORECASE,
)
SHORT_DATE = re.compile(r"(?<!\d)(\d\d?)(?P<gap>[-. ])(\d\d?)(?P=gap)(\d\d)(?!\d)")
"""Its year may be at either end, or it may be the time of day."""
_TIME = re.compile(r"\bat \d\d?([.:-]\d\d)+( ?[ap]m)?", re.IGNORECASE)

_NUMBERED = re.compile(r"\b(pupil|student|child|learner|speaker)[- ]?\d+", re.IGNORECASE)
# "Ben Day 2" is a pupil's second take, and "01 April Jones" is the first in a register.
_NOT_A_NAME = re.compile(
    r"(\b(week|wk|(?-i:day)|term|take|passage|part|year|grade|class)|^day) ?\d+\w?\b|"
    r"\b(new |my )?(voice( ?memo)?|audio|video|sound|record(ing|er|ed)?|rec|memo(?! [^\W\d])|note|"
    r"message|whatsapp|signal|(?-i:AUD|VID)|ptt|img|untitled|reading|download|desktop|document|"
    r"copy( of)?)s?\d*\b|\bwa\d+|"
    rf"(?<!\d)(\d\d?(st|nd|rd|th)[- ]?|\d\d?[- ]?(?!{_ALSO_A_NAME})){_MONTH}\b|"
    rf"(?<=[^\W\d])\W*\d\d?[- ]?{_MONTH}[\W\d]*$",
    re.IGNORECASE,
)
# A number after a name counts takes, but one in a code such as S12 is a part of it.
_BETWEEN_PIECES = re.compile(r"\b[\d.:]+\b|(?<=[^\W\d]{3})\d+\b|\s-|-\s|[–—()[\]/]")


def parts_of(path: str) -> list[str]:
    """The file's own name, and then those of its folders from the nearest on."""
    own = PurePosixPath(unicodedata.normalize("NFKC", path).replace("_", " "))
    return [_TIME.sub(" ", part) for part in (own.stem, *own.parent.parts[::-1])]


def date_in(path: str) -> str:
    """As it is written. One with a whole year is surer than any other."""
    found = (form.search(part) for form in (_DATE, SHORT_DATE) for part in parts_of(path))
    return next((date[0] for date in found if date), "")


def name_pieces(part: str) -> list[str]:
    """What may be a name, as dashes, brackets and all that is no name set it apart."""
    part = _DATE.sub("/", part)
    if numbered := _NUMBERED.search(part):
        return [numbered[0]]
    return _pieces(_NOT_A_NAME.sub("/", part))


def spellings_in(part: str) -> list[str]:
    """Each way that it may hold a whole name, the fullest first. "Jo Reading" may be one."""
    undated = _DATE.sub("/", part)
    whole, bare = _pieces(undated), name_pieces(part)
    return [undated, " ".join(whole), *whole, " ".join(bare), *bare]


def _pieces(text: str) -> list[str]:
    words = ([w.strip("-.,+#") for w in own.split()] for own in _BETWEEN_PIECES.split(text))
    return [" ".join(filter(None, own)) for own in words if any(own)]
