"""Many results in one file, written as they come: JSON Lines, or CSV for a spreadsheet."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from sse_py.assess.assessment import Assessment
from sse_py.core.rubric import Score

if TYPE_CHECKING:
    from sse_py.assess.speakers import SpeakerGrade

Result: TypeAlias = "Assessment | SpeakerGrade"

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


def spreadsheet_safe(cells: Iterable[Any]) -> list[Any]:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return [
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
        for cell in cells
    ]


@contextmanager
def results_writer(path: Path, aspects: Sequence[str]) -> Iterator[Callable[[Result], None]]:
    is_csv = path.suffix.lower() == ".csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    # Excel needs the byte-order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig" if is_csv else "utf-8", newline="") as stream:
        table = csv.writer(stream)

        def write(result: Result) -> None:
            if is_csv:
                names, cells = zip(*_columns(result, aspects), strict=True)
                if not stream.tell():
                    table.writerow(spreadsheet_safe(names))
                table.writerow(spreadsheet_safe(cells))
            else:
                stream.write(result.model_dump_json() + "\n")
            stream.flush()

        yield write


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
            yield error, " ".join(word.text for word in result.words if word.error == error)
    yield "reasons", " ".join(f"{reason.code}: {reason.message}" for reason in result.reasons)
