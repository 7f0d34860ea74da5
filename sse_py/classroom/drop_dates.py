"""The day that each date of a drop stands for. Where it could be two, the teacher is asked."""

import datetime
import re
from collections.abc import Collection
from contextlib import suppress

from sse_py.classroom.file_names import SHORT_DATE
from sse_py.classroom.questions import Question, Questions
from sse_py.tables.dates import AmbiguousDateError, DateOrder, order_of, parse_date

Days = dict[str, datetime.date | ValueError]
"""By the date as it is written. One that waits for an answer, or is no date, is left out."""
ORDERS: tuple[DateOrder, ...] = ("day", "month")
PLACES = {"day": (2, 1, 0), "month": (2, 0, 1), "year": (0, 1, 2)}
"""Where the year, the month and the day stand, by which comes first."""
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)", re.IGNORECASE)


def days_in_sheet(cells: Collection[str], questions: Questions) -> Days:
    days, order = Days(), order_of(cells)
    for cell in filter(None, cells):
        try:
            if day := _day_of(cell, order, questions):
                days[cell] = day
        except ValueError as error:
            days[cell] = error
    return days


def days_in_names(cells: Collection[str], questions: Questions) -> Days:
    short = {cell: _short_readings(cell) for cell in cells if SHORT_DATE.fullmatch(cell)}
    days = days_in_sheet([cell for cell in cells if cell not in short], questions)
    options: dict[str, str] = {}
    for cell, readings in short.items():
        for first, day in readings.items():
            options.setdefault(first, _option(first, cell, day))
    if options:
        text = "The files' names have numbers that may be dates. Which comes first in them?"
        options["none"] = "They are not dates"
        answer = questions.ask(Question("short dates", "date", text, options))
        for cell, readings in short.items() if answer in PLACES else ():
            days[cell] = readings.get(answer or "") or ValueError(f"“{cell}” is then no date")
    return days


def _day_of(cell: str, order: DateOrder | None, questions: Questions) -> datetime.date | None:
    with suppress(AmbiguousDateError):
        return parse_date(cell, order)
    readings = {str(first): parse_date(cell, first) for first in ORDERS}
    options = {first: _option(first, cell, day) for first, day in readings.items()}
    answer = questions.ask(Question("order", "date", "Which comes first in the dates?", options))
    return readings.get(answer or "")


def _short_readings(cell: str) -> dict[str, datetime.date]:
    fields, readings = re.findall(r"\d+|[^\W\d]+", _ORDINAL.sub(" ", cell)), {}
    for first, places in PLACES.items():
        year, month, day = (fields[place] for place in places)
        with suppress(ValueError):
            month = month if month.isdigit() else str(parse_date(f"1 {month} 2000").month)
            readings[first] = datetime.date.fromisoformat(f"20{year}-{month:0>2}-{day:0>2}")
    return readings


def _option(first: str, cell: str, day: datetime.date) -> str:
    return f"The {first}: {cell} is {day.day} {day:%b %Y}"
