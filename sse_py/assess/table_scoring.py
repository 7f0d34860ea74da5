"""Score a table's rows, or take them from the journal of a run that was cut short."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from sse_py.assess.assessment import Assessment
from sse_py.assess.journal import Journal
from sse_py.assess.scorer import Scorer
from sse_py.audio.decode import read_audio_file
from sse_py.core.errors import INTERNAL_ERROR, RecordingError, UserError
from sse_py.core.files import bytes_digest, digest_of, storable
from sse_py.core.progress import Progress
from sse_py.core.threads import side_by_side
from sse_py.tables.dates import order_of, parse_date
from sse_py.tables.table import MISSING, NEEDED_COLUMNS, SCORING_COLUMNS, TableRow

log = logging.getLogger(__name__)


class TableScoring:
    def __init__(self, scorer: Scorer, journal: Journal) -> None:
        self._scorer, self._journal = scorer, journal
        self._keys: list[str] = []

    def score(self, rows: Sequence[TableRow]) -> Iterator[Assessment]:
        settings, resumed = self._scorer.digest(), 0
        progress, dates = Progress("scoring", len(rows)), _dates_of(rows)

        def look_up(row: TableRow) -> tuple[TableRow, str, Assessment | None]:
            facts = [
                row.id,
                row.cells,
                dates.get(row.get("date")),
                row.fault_in(NEEDED_COLUMNS),
                str(row.audio.absolute()),
            ]
            key = digest_of([settings, *facts, _audio_digest(row.audio)])
            kept = self._journal.get(key)
            # Its cause, such as a lack of memory, may have passed.
            has_failed = kept and any(reason.code == INTERNAL_ERROR for reason in kept.reasons)
            return row, key, None if has_failed else kept

        def score(found: tuple[TableRow, str, Assessment | None]) -> tuple[str, Assessment, bool]:
            row, key, kept = found
            return key, kept or self._score(row, dates.get(row.get("date"))), kept is not None

        for key, assessment, was_kept in side_by_side(score, map(look_up, rows)):
            if not was_kept:
                self._journal.put(key, assessment)
            resumed += was_kept
            self._keys.append(key)
            progress.update(len(self._keys))
            yield assessment
        if resumed:
            log.info("%d of %d rows were already scored", resumed, len(rows))

    def __iter__(self) -> Iterator[Assessment]:
        """The rows scored so far, again, without holding them all in memory."""
        return filter(None, map(self._journal.get, self._keys))

    def _score(self, row: TableRow, date: str | None) -> Assessment:
        try:
            assessment = self._assess(row)
            assessment.to_json()  # one that cannot be written must fail here, and not the run
        except RecordingError as error:
            assessment = self._failure(row, error)
        except UserError, CancelledError:  # these concern the whole run
            raise
        except Exception as error:
            cause = f"The scorer failed at this recording, with {error!r:.300}."
            assessment = self._failure(row, RecordingError(INTERNAL_ERROR, cause))
        return assessment.model_copy(
            update={"audio": row.get("audio"), "speaker": row.get("speaker") or None, "date": date}
        )

    def _assess(self, row: TableRow) -> Assessment:
        if fault := row.fault_in(NEEDED_COLUMNS):
            raise RecordingError("bad_row", f"Row {row.line} cannot be read. {fault}")
        given: dict[str, Any] = {name: row.get(name) or None for name in SCORING_COLUMNS}
        if row.get("timed").lower() in MISSING:
            given["timed"] = None
        return self._scorer.score(row.audio, **given, id=row.id)

    def _failure(self, row: TableRow, error: RecordingError) -> Assessment:
        return self._scorer.failure(error, id=row.id, text=storable(row.get("text")) or None)


def _dates_of(rows: Sequence[TableRow]) -> dict[str, str]:
    """By cell. A score does not depend on its date, so one that cannot be read stops nothing."""
    cells = [row.get("date") for row in rows if row.get("date").lower() not in MISSING]
    order, dates, faults = order_of(cells), {}, []
    for cell in dict.fromkeys(cells):
        try:
            dates[cell] = parse_date(cell, order).isoformat()
        except ValueError as error:
            faults.append(str(error))
    flaws = [row.flaws["date"] for row in rows if "date" in row.flaws]
    if faults := faults + flaws:
        undated = sum(cell not in dates for cell in cells) + len(flaws)
        log.warning("%d rows get no date: %r. Write dates as 2027-01-31", undated, faults[0])
    return dates


def _audio_digest(path: Path) -> str:
    try:
        return bytes_digest(read_audio_file(path))
    except RecordingError as error:
        return str(error)
