"""Dates as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Literal

from dateutil import parser

DateOrder = Literal["day", "month"]
"""Which comes first in a date such as 05/01/2027."""
YEARS = range(1990, 2100)

_GAP = r"[^\w:]{1,3}"
_IN_NUMBERS = re.compile(
    rf"(?<![\d:])(?:\d{{4}}{_GAP}\d\d?{_GAP}\d|(?:19|20)\d{{6}}"
    rf"|(?P<first>\d\d?){_GAP}(?P<second>\d\d?){_GAP}(?P<year>\d{{4}}|\d\d)(?![\d:])\.?)"
)
"""Its groups are empty where the year comes first, which leaves no doubt."""


class AmbiguousDateError(ValueError):
    pass


def order_of(cells: Iterable[str]) -> DateOrder | None:
    """One date such as 13/01/2027 settles it for the others of its column."""
    found = list(filter(None, (_IN_NUMBERS.search(_plain(cell)) for cell in cells)))
    day, month = (any(int(own[part] or 0) > 12 for own in found) for part in ("first", "second"))
    return None if day == month else "day" if day else "month"


def parse_date(cell: str, order: DateOrder | None = None) -> date:
    """Raises ValueError, with the cause."""
    text, quoted = _plain(cell), f"“{cell[:40]}”"
    # A spreadsheet's own count of days, which shows where a cell has lost its format.
    if re.fullmatch(r"[4-6]\d{4}([.,]\d+)?", text):
        return date(1899, 12, 30) + timedelta(int(text[:5]))
    found = _IN_NUMBERS.search(text)
    day_first = [False] if found else [False, True]
    if found and found["year"]:
        first, second = int(found["first"]), int(found["second"])
        # Those who write full stops mostly put the day first.
        order = order or (
            "day" if "." in text[found.end("first") : found.start("second")] else None
        )
        if not order and first != second and max(first, second) <= 12:
            raise AmbiguousDateError(f"{quoted} may have its day or its month first")
        text = text.replace(found[0], f"{first}/{second}/{found['year']}")
        day_first = [order == "day"]
    try:
        # The parser guesses an order and fills in what is missing, so all its ways must agree.
        days = {
            parser.parse(text, default=default, dayfirst=is_day_first, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            for is_day_first in day_first
        }
    except (ValueError, OverflowError):
        days = set()
    if len(days) != 1 or min(days).year not in YEARS or (text.isdigit() and len(text) < 8):
        raise ValueError(f"{quoted} is not a date with a day, a month and a year")
    return min(days)


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell[:60])
    return re.sub("[年月] ?", "-", text).replace("日", " ").replace("_", " ").strip()
