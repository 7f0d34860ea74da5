"""The dates and the names that are written in a recording's path."""

import re
import unicodedata
from pathlib import PurePosixPath

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_ALSO_A_NAME = r"(?:jan|mar|april|may|june?|august|dec)\b"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"(?<!\d)(?:20\d\d[-. 年]\d\d?[-. 月]\d\d?(?!\d)日?|20\d\d[01]\d[0-3]\d|"
    r"\d\d?([-. ])\d\d?\1(?:20\d\d)(?!\d)|"
    rf"(?:{_DAY}[- ]?{_MONTH}[-, ]*|\b{_MONTH}[- ]?{_DAY}[-, ]+)20\d\d(?!\d|-\d\d-\d\d(?![-\d])))",
    re.IGNORECASE,
)
_RUN_TOGETHER = re.compile(r"(?<![^\W_])([0-3]\d)([0-3]\d)(20\d\d|\d\d)\b")
SHORT_DATE = re.compile(
    r"(?<!\d)(?:\d\d?([-. ])\d\d?\1\d\d(?!\d)|"
    rf"{_DAY}[- ]?{_MONTH}[- ]?\d\d(?![.:-]?\d))",
    re.IGNORECASE,
)
"""Its year may be at either end, or it may be the time of day."""
# "01 April Jones" is the first in a register.
_YEARLESS_DATE = re.compile(
    rf"(?<!\d)(\d\d?(st|nd|rd|th)[- ]?|\d\d?[- ]?(?!{_ALSO_A_NAME})){_MONTH}\b|"
    rf"(?<=[^\W\d])\W*\d\d?[- ]?{_MONTH}(?=[\W\d]*$)",
    re.IGNORECASE,
)
_TIME = re.compile(
    r"\bat \d\d?([.:-]\d\d)+( ?[ap]m\b)?|(?<![\d.:])\d\d?(([.:]\d\d){1,2} ?)?[ap]m\b", re.IGNORECASE
)

_NUMBERED = re.compile(r"\b(pupil|student|child|learner|speaker)[- ]?\d+", re.IGNORECASE)
_KIND_OR_NAME = "(?:reading|note|memo|record|sound)s?"
_KIND_ONLY = (
    "(?:voice|audio|video|record(?:ing|er|ed)|rec|message|whatsapp|signal|(?-i:AUD|VID)|ptt|img|"
    "untitled|download|desktop|document|copy(?: of)?)s?"
)
_KIND_OF_FILE = f"(?:{_KIND_ONLY}|{_KIND_OR_NAME})"
# "Ben Day 2" is a pupil's second take.
_NOT_A_NAME = re.compile(
    r"(\b(week|wk|(?-i:day)|term|take|passage|part|year|grade|class)|^day) ?\d+\w?\b|"
    rf"\b(new|my|{_KIND_OF_FILE}) ?{_KIND_OF_FILE}\d*\b|\b{_KIND_ONLY}\d*\b|"
    r"\bwa\d+|['’]s\b",
    re.IGNORECASE,
)
_MAY_BE_A_NAME = re.compile(rf"\b{_KIND_OR_NAME}\b|(?<=\d[- ]){_ALSO_A_NAME}", re.IGNORECASE)
# A number after a name counts takes, but one in a code such as S12 is a part of it.
_BETWEEN_PIECES = re.compile(r"\b[\d.:]+\b|(?<=[^\W\d]{3})\d+\b|\s-|-\s|[–—()[\]/]")
_CODE = re.compile(r"(\S*\d\S*)")


def parts_of(path: str) -> list[str]:
    """The file's own name, and then those of its folders from the nearest on."""
    own = PurePosixPath(unicodedata.normalize("NFKC", path).replace("_", " "))
    return [_TIME.sub(" ", part) for part in (own.stem, *own.parent.parts[::-1])]


def date_in(path: str) -> str:
    """As it is written, but with gaps. The more of a year it has, the surer it is."""
    parts = [_RUN_TOGETHER.sub(_with_gaps, part) for part in parts_of(path)]
    found = (form.search(part) for form in (_DATE, SHORT_DATE, _YEARLESS_DATE) for part in parts)
    return next((re.sub(r"^\W+", "", date[0]) for date in found if date), "")


def name_pieces(part: str) -> list[str]:
    """What may be a name, as dashes, brackets and all that is surely no name set it apart."""
    part = _undated(part)
    if numbered := _NUMBERED.search(part):
        return [numbered[0]]
    pieces = _pieces(_NOT_A_NAME.sub("/", _YEARLESS_DATE.sub("/", part)))
    return [piece for piece in pieces if not re.fullmatch(_KIND_OR_NAME, piece, re.IGNORECASE)]


def doubtful_words(part: str) -> list[str]:
    """Those that may be of a name or not, as in "Tom Reading" and "12 Dec Murphy"."""
    return _MAY_BE_A_NAME.findall(_undated(part))


def spellings_in(part: str) -> list[str]:
    """Each way that it may hold a whole name, the fullest first. "Jo Reading 2" may be one."""
    undated = _undated(part)
    whole, bare = _pieces(undated), name_pieces(part)
    before, comma, after = undated.partition(",")
    surname_last = name_pieces(after)[:1] + name_pieces(before)[-1:] if comma else []
    return [undated, " ".join(whole), " ".join(surname_last), *whole, " ".join(bare), *bare]


def _with_gaps(digits: re.Match[str]) -> str:
    return digits[0] if _DATE.fullmatch(digits[0]) else "-".join(digits.groups())


def _undated(part: str) -> str:
    return SHORT_DATE.sub("/", _DATE.sub("/", part))


def _pieces(text: str) -> list[str]:
    """A code such as 4B is a piece of its own."""
    runs = (run for own in _BETWEEN_PIECES.split(text) for run in _CODE.split(own))
    words = ([word.strip("-.,+#") for word in run.split()] for run in runs)
    return [" ".join(filter(None, own)) for own in words if any(own)]
