"""A class as a spreadsheet, with a row for each reading."""

from collections.abc import Iterator
from typing import Any

from sse_py.assess.assessment import TimedReading
from sse_py.classroom.store import ClassStore
from sse_py.core.names import pupil_key
from sse_py.report.results_file import spreadsheet_of
from sse_py.report.rows import Row

MISCUES = ("misread", "omitted", "told", "self_corrected", "late")
BLANK: Row = {"scores": {}}


def export(store: ClassStore) -> bytes:
    rows = sorted(store.rows(), key=lambda r: (pupil_key(r["pupil"] or ""), r["date"], r["key"]))
    header = [name for name, _ in _cells(BLANK, store.rubric.aspects)]
    lines = ([cell for _, cell in _cells(row, store.rubric.aspects)] for row in rows)
    return spreadsheet_of([header, *lines])


def _cells(row: Row, aspects: list[str]) -> Iterator[tuple[str, Any]]:
    yield from {"pupil": row.get("pupil"), "date": row.get("date"), "file": row.get("name")}.items()
    yield "passage", " ".join(row.get("excerpt", "").split())
    yield from ((name, row.get(name)) for name in ("timed", "status"))
    yield "words_correct_per_minute", (row.get("rate") or {}).get("value")
    yield from ((name, (row.get("reading") or {}).get(name)) for name in TimedReading.model_fields)
    yield from ((name, row.get("counts", {}).get(name)) for name in MISCUES)
    yield "words_marked_by_person", row.get("changed_words")
    yield "marked_by", "; ".join(row.get("marked_by", []))
    for aspect in aspects:
        score = row["scores"].get(aspect, {})
        yield aspect, score.get("value")
        yield from ((f"{aspect}_{end}", score.get(end)) for end in ("low", "high"))
        yield f"{aspect}_by", ("model" if "low" in score else "person") if score else None
    yield "habits", row.get("habits")
