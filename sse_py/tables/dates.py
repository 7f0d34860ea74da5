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

_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})([./ -])(\d{1,2})\2(\d{4}|\d\d)(?![\d:])")


class AmbiguousDateError(ValueError):
    pass


def order_of(cells: Iterable[str]) -> DateOrder | None:
    """One date such as 13/01/2027 settles it for the others of its column."""
    found = list(filter(None, (_YEAR_LAST.search(_plain(cell)) for cell in cells)))
    day, month = (any(int(own[place]) > 12 for own in found) for place in (1, 3))
    return None if day == month else "day" if day else "month"


def parse_date(cell: str, order: DateOrder | None = None) -> date:
    """Raises ValueError, with the cause."""
    text, quoted = _plain(cell), f"“{cell[:40]}”"
    # A spreadsheet's own count of days, which shows where a cell has lost its format.
    if re.fullmatch(r"[4-6]\d{4}([.,]\d+)?", text):
        return date(1899, 12, 30) + timedelta(int(text[:5]))
    is_day_first = False
    if found := _YEAR_LAST.search(text):
        first, second = int(found[1]), int(found[3])
        # Only those who put the day first write full stops.
        is_day_first = found[2] == "." or order == "day"
        if not (order or is_day_first) and first != second and max(first, second) <= 12:
            raise AmbiguousDateError(f"{quoted} may have its day or its month first")
    try:
        # The parser fills in what is missing, so two fillings must give the same day.
        days = {
            parser.parse(text, default=default, dayfirst=is_day_first, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        }
    except (ValueError, OverflowError):
        days = set()
    if len(days) != 1 or min(days).year not in YEARS or (text.isdigit() and len(text) < 8):
        raise ValueError(f"{quoted} is not a date with a day, a month and a year")
    return min(days)


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell[:60])
    return re.sub("[年月] ?", "-", text).replace("日", " ").replace("_", " ").strip()
