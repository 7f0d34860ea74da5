"""Many results in one file: JSON Lines, or CSV for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sse_py.assess.assessment import Assessment, Delivery, TimedReading
from sse_py.core.files import atomic, storable, write_lines
from sse_py.core.rubric import Score
from sse_py.report.advice import label_of
from sse_py.report.habits import habits_cell, habits_with_words

if TYPE_CHECKING:
    from sse_py.assess.speakers import SpeakerGrade

type Result = Assessment | SpeakerGrade

SUFFIXES = (".jsonl", ".csv")
LEADING = {
    "id",
    "audio",
    "speaker",
    "text",
    "text_source",
    "duration",
    "responses",
    "scored",
    "status",
}
WORD_ERRORS = ("mispronounced", "omitted", "inserted", "repeated")

# Where Excel splits on semicolons, it heeds no quotes that begin inside what it takes for a cell.
_FORMULA = re.compile(r"(?<![^;\t\r\n])(?=[ \"\xa0]*[=+@-])")


def spreadsheet_safe(cells: Iterable[Any]) -> list[Any]:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return [_FORMULA.sub("'", storable(cell)) if isinstance(cell, str) else cell for cell in cells]


def spreadsheet_of(rows: Iterable[Iterable[Any]]) -> bytes:
    """CSV, with the byte-order mark that Excel needs to read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(spreadsheet_safe, rows))
    return text.getvalue().encode("utf-8-sig")


def write_results_file(path: Path, results: Iterable[Result], aspects: Sequence[str]) -> None:
    if path.suffix.lower() != ".csv":
        return write_lines(path, (result.model_dump_json() for result in results))
    # Excel needs the byte-order mark to read UTF-8.
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as stream:
        table = csv.writer(stream)
        for number, result in enumerate(results):
            names, cells = zip(*_columns(result, aspects), strict=True)
            table.writerows(map(spreadsheet_safe, [cells] if number else [names, cells]))


def is_results_header(header: Sequence[str]) -> bool:
    """Whether it has this module's columns alone, and so none that a person added."""
    aspects = [name.removesuffix("_std") for name in header if name.endswith("_std")]
    blank = Assessment(status="error", scale=(0, 1))
    return set(header) <= {*LEADING, *(name for name, _ in _columns(blank, aspects))}


def _columns(result: Result, aspects: Sequence[str]) -> Iterator[tuple[str, Any]]:
    yield from result.model_dump(include=LEADING).items()
    for aspect in aspects:
        score = (result.scores or {}).get(aspect)
        for field in Score.model_fields:
            yield (
                aspect if field == "value" else f"{aspect}_{field}",
                score and getattr(score, field),
            )
    if isinstance(result, Assessment):
        yield "completeness", result.completeness
        yield "words_correct_per_minute", result.words_correct_per_minute
        yield "pauses", len(result.pauses) if result.scores else None
        for error in WORD_ERRORS:
            yield error, " ".join(label_of(word) for word in result.words if word.error == error)
    yield "reasons", " ".join(f"{reason.code}: {reason.message}" for reason in result.reasons)
    if isinstance(result, Assessment):
        # Last, so that no column has moved since the first release.
        said = [word for word in result.words if word.in_prompt]
        yield "self_corrected", " ".join(label_of(w) for w in said if w.error == "self_corrected")
        yield "misstressed", " ".join(label_of(word) for word in said if word.is_misstressed)
        slips = (f"{label_of(word)} → {word.heard_text}" for word in said if word.heard_text)
        yield "heard_text", "; ".join(slips)
        likeliest = result.choices[0] if result.choices else None
        yield "choice", likeliest and likeliest.text
        yield "choice_probability", likeliest and likeliest.probability
        yield "told", " ".join(label_of(word) for word in said if word.error == "told")
        yield "late", " ".join(label_of(word) for word in said if word.late)
    else:
        yield "words_correct_per_minute", result.words_correct_per_minute
    yield from reading_columns(result.reading)
    if isinstance(result, Assessment):
        for name in Delivery.model_fields:
            yield name, result.delivery and getattr(result.delivery, name)
        yield "date", result.date
    habits = habits_with_words(result) if isinstance(result, Assessment) else result.habits
    yield "habits", habits_cell(habits)


def reading_columns(reading: TimedReading | None) -> Iterator[tuple[str, Any]]:
    return ((name, reading and getattr(reading, name)) for name in TimedReading.model_fields)
