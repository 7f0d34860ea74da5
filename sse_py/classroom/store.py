"""A class's pupils, readings and marks. Each change is one transaction."""

import datetime
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from sse_py.assess.assessment import Assessment
from sse_py.classroom.carried_marks import carried
from sse_py.classroom.folder import ClassFolder
from sse_py.classroom.marks import LAST_WORD, Mark, Value
from sse_py.classroom.reading import Details, Reading
from sse_py.core.errors import NotFoundError, RecordingError, UserError
from sse_py.core.files import bytes_digest, digest_of
from sse_py.core.names import pupil_key
from sse_py.core.rubric import Rubric
from sse_py.report.rows import Row, described
from sse_py.report.shown import FILE_FAULTS
from sse_py.tables.folder import RECORDING_NAME

WAITING: Row = {"status": "waiting", "scores": {}, "rate": None, "percent_correct": None}
READINGS = """
SELECT readings.*, pupils.name AS pupil_name FROM readings LEFT JOIN pupils ON pupil = pupils.id
"""


class MarksAtStakeError(UserError):
    """Nothing was changed, since it would have left some of her marks behind."""


def key_in(text: str) -> int:
    """Of a reading or a pupil, as an address has it. What is no key finds nothing."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 16 else 0


class ClassStore:
    def __init__(self, folder: ClassFolder, rubric: Rubric) -> None:
        self.folder, self.rubric = folder, rubric
        if not self.tasks():
            folder.forget_setting("rubric")
        own = Rubric.model_validate_json(folder.setting("rubric", rubric.model_dump_json()))
        if own != rubric:
            raise UserError(
                f"{folder.path} was scored for {', '.join(own.aspects)}, from {own.scale.low:g} to "
                f"{own.scale.high:g}. Give a --model with that rubric, or start a new class."
            )
        with self._changing() as database:
            _renew_keys(database)
            self._renew_figures(database)

    def rows(self, *, pupil: int | None = None, key: int | None = None) -> list[Row]:
        """The latest first."""
        chosen = "WHERE (:pupil IS NULL OR pupil = :pupil) AND (:key IS NULL OR readings.id = :key)"
        with self.folder.transaction() as database:
            query = f"{READINGS} {chosen} ORDER BY date DESC, pupils.key, readings.id DESC"
            found = database.execute(query, {"pupil": pupil, "key": key}).fetchall()
        return [
            {"key": row["id"], "pupil_key": row["pupil"], "timed": row["timed"]}
            | described(row["name"], row["pupil_name"], row["passage"], row["date"])
            | (json.loads(row["summary"]) if row["summary"] else WAITING)
            for row in found
        ]

    def pupils(self) -> dict[int, str]:
        with self.folder.transaction() as database:
            return dict(database.execute("SELECT id, name FROM pupils ORDER BY key").fetchall())

    def tasks(self) -> list[tuple[str, float | None]]:
        """Each passage with each time that it was read in. The latest first."""
        with self.folder.transaction() as database:
            query = "SELECT passage, timed FROM readings GROUP BY 1, 2 ORDER BY max(id) DESC"
            return [(passage, timed) for passage, timed in database.execute(query)]

    def dates_of_task(self, details: Details) -> dict[int, str]:
        """By key, for the readings with its passage and its time."""
        with self.folder.transaction() as database:
            query = "SELECT id, date FROM readings WHERE passage = ? AND timed IS ?"
            return dict(database.execute(query, (details.passage, details.timed)).fetchall())

    def waiting(self) -> list[int]:
        with self.folder.transaction() as database:
            query = "SELECT id FROM readings WHERE summary IS NULL ORDER BY id"
            return [key for (key,) in database.execute(query)]

    def reading(self, key: int) -> Reading:
        with self.folder.transaction() as database:
            return _reading(database, key)

    def audio_of(self, reading: Reading) -> Path:
        if not (path := self.folder.audio(reading.audio)).exists():
            raise RecordingError("missing_audio", FILE_FAULTS["missing_audio"])
        return path

    def add(self, data: bytes, name: str, details: Details) -> tuple[int, bool]:
        """Its key, and whether it is new. A file that is here already changes nothing."""
        digest = bytes_digest(data)
        audio = digest + PurePosixPath(name).suffix.lower() * bool(RECORDING_NAME.fullmatch(name))
        with self.folder.lock:
            with self.folder.transaction() as database:
                query = "SELECT id, audio FROM readings WHERE digest = ?"
                known = database.execute(query, [digest]).fetchone()
            if known and self.folder.audio(known["audio"]).exists():
                return known["id"], False
            with self.folder.adding_audio(known["audio"] if known else audio, data) as database:
                if known:
                    return known["id"], False
                pupil = _pupil_called(database, details.pupil)
                added = database.execute(
                    "INSERT INTO readings (digest, audio, name, pupil, date, passage, timed) "
                    "VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (digest, audio, name, pupil, str(details.date), details.passage, details.timed),
                )
                return added.lastrowid or 0, True

    def describe(
        self, keys: Iterable[int], *, may_leave_marks: bool = False, **changes: Any
    ) -> None:
        """`changes` are of `Details`. With another passage or time, a reading waits again."""
        with self._changing() as database:
            left = 0
            for key in keys:
                before = _reading(database, key)
                new = replace(before.details, **changes)
                pupil = _pupil_called(database, new.pupil)
                database.execute(
                    "UPDATE readings SET pupil = ?, date = ?, passage = ?, timed = ? WHERE id = ?",
                    (pupil, str(new.date), new.passage, new.timed, key),
                )
                if not before.details.has_task_of(new):
                    self._forget_scores(database, before)
                if new.passage != before.details.passage:
                    left += _carry_marks(database, before, new.passage)
            if left and not may_leave_marks:
                raise MarksAtStakeError(
                    f"{left} of your marks and scores would have no place in this passage. "
                    "They would come back with the present one."
                )

    def score_again(self, key: int) -> None:
        with self.folder.transaction() as database:
            self._forget_scores(database, _reading(database, key))

    def count_try(self, key: int, step: int = 1) -> int:
        with self.folder.transaction() as database:
            database.execute("UPDATE readings SET tries = tries + ? WHERE id = ?", (step, key))
            found = database.execute("SELECT tries FROM readings WHERE id = ?", [key])
            return sum(tries for (tries,) in found)

    def keep_assessment(self, scored: Reading, assessment: Assessment) -> None:
        """Unless its passage or its time has changed meanwhile."""
        with self.folder.transaction() as database:
            if _reading(database, scored.id).details.has_task_of(scored.details):
                query = "INSERT OR REPLACE INTO assessments VALUES (?, ?)"
                database.execute(query, (scored.id, assessment.to_json()))
                self._summarise(database, scored.id)

    def mark(
        self, key: int, changes: Mapping[str, Value], given_by: str, passage_key: str | None = None
    ) -> None:
        """None withdraws a mark. `passage_key` is of the passage that the marker saw."""
        with self.folder.transaction() as database:
            reading = _reading(database, key)
            if passage_key not in (None, reading.passage_key):
                raise UserError("This reading has another passage now. Load the page again.")
            reading.check(changes, self.rubric)
            present = {item: mark.value for item, mark in reading.stored_marks.items()}
            replaced = dict.fromkeys(part for item in changes for part in reading.parts_of(item))
            database.executemany(
                "INSERT INTO marks VALUES (?, ?, ?, ?, ?, CURRENT_TIMESTAMP)",
                [
                    (key, reading.passage_key, item, value, given_by)
                    for item, value in {**replaced, **changes}.items()
                    if value != present.get(item)
                ],
            )
            self._summarise(database, key)

    def rename_pupil(self, pupil: int, name: str) -> int:
        """With another pupil's name, the two become one. Returns the pupil's key."""
        with self._changing() as database:
            _require_pupil(database, pupil)
            return _rename(database, pupil, name)

    def delete_reading(self, key: int) -> None:
        self._delete("id", key)

    def delete_pupil(self, pupil: int) -> None:
        self._delete("pupil", pupil)

    def _delete(self, column: str, value: int) -> None:
        """What is gone already is no fault, so that a page may ask twice."""
        chosen = f"FROM readings WHERE {column} = ?"
        with self._changing() as database:
            database.execute(f"INSERT OR IGNORE INTO loose_audio SELECT audio {chosen}", [value])
            database.execute(f"DELETE {chosen}", [value])
        self.folder.erase_loose_audio()

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        """A pupil who is left with no reading is forgotten."""
        with self.folder.transaction() as database:
            yield database
            database.execute(
                "DELETE FROM pupils WHERE id NOT IN (SELECT pupil FROM readings WHERE pupil)"
            )

    def _forget_scores(self, database: sqlite3.Connection, reading: Reading) -> None:
        if not self.folder.audio(reading.audio).exists():
            raise UserError(
                f"{reading.name}: its audio is gone from the class. Add the file again."
            )
        database.execute("DELETE FROM assessments WHERE reading = ?", [reading.id])
        database.execute("UPDATE readings SET summary = NULL, tries = 0 WHERE id = ?", [reading.id])

    def _renew_figures(self, database: sqlite3.Connection) -> None:
        """Once: stored figures may be from before a last word near the end was a finish."""
        if database.execute("INSERT OR IGNORE INTO settings VALUES ('finishing', '1')").rowcount:
            query = """SELECT id FROM readings WHERE timed AND summary IS NOT NULL
            AND id IN (SELECT reading FROM marks WHERE item = ?)"""
            for (key,) in database.execute(query, [LAST_WORD]).fetchall():
                self._summarise(database, key)

    def _summarise(self, database: sqlite3.Connection, key: int) -> None:
        summary = json.dumps(_reading(database, key).summary(self.rubric))
        database.execute("UPDATE readings SET summary = ? WHERE id = ?", (summary, key))


def _reading(database: sqlite3.Connection, key: int) -> Reading:
    if not (row := database.execute(f"{READINGS} WHERE readings.id = ?", [key]).fetchone()):
        raise NotFoundError("The class has no such reading. It may have been deleted.")
    query = "SELECT assessment FROM assessments WHERE reading = ?"
    stored = database.execute(query, [key]).fetchone()
    latest = _latest_marks(database, key, row["passage"])
    date = datetime.date.fromisoformat(row["date"])
    return Reading(
        key,
        row["name"],
        row["audio"],
        Details(row["pupil_name"], date, row["passage"], row["timed"]),
        stored and stored[0],
        {item: mark for item, (_, mark) in latest.items() if mark.value is not None},
    )


def _latest_marks(
    database: sqlite3.Connection, key: int, passage: str
) -> dict[str, tuple[int, Mark]]:
    """By item, each with its place in the order of all marks. Withdrawals are among them."""
    given = database.execute(
        "SELECT item, rowid, value, given_by, saved_at FROM marks "
        "WHERE reading = ? AND passage = ? ORDER BY rowid",
        (key, digest_of(passage)),
    )
    return {item: (place, Mark(*rest)) for item, place, *rest in given}


def _carry_marks(database: sqlite3.Connection, reading: Reading, passage: str) -> int:
    """With their givers and their times. Returns how many are left behind."""
    old = reading.details.passage
    before, there = (_latest_marks(database, reading.id, own) for own in (old, passage))
    moved = carried(((item, mark.value) for item, (_, mark) in before.items()), old, passage)
    for old_item, (item, value) in moved.items():
        place, mark = before[old_item]
        if item not in there or there[item][0] < place:
            database.execute(
                "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?)",
                (reading.id, digest_of(passage), item, value, mark.given_by, mark.saved_at),
            )
    return len(reading.stored_marks.keys() - moved.keys())


def _pupil_called(database: sqlite3.Connection, name: str | None) -> int | None:
    if not name:
        return None
    key = pupil_key(name)
    if known := database.execute("SELECT id FROM pupils WHERE key = ?", [key]).fetchone():
        return int(known[0])
    return database.execute("INSERT INTO pupils (name, key) VALUES (?, ?)", (name, key)).lastrowid


def _renew_keys(database: sqlite3.Connection) -> None:
    """A stored key may be by an earlier rule. Pupils whose names now have one key become one."""
    for pupil, name, key in database.execute("SELECT id, name, key FROM pupils").fetchall():
        if key != pupil_key(name):
            _rename(database, pupil, name)


def _rename(database: sqlite3.Connection, pupil: int, name: str) -> int:
    query = "UPDATE OR IGNORE pupils SET name = ?, key = ? WHERE id = ?"
    database.execute(query, (name, pupil_key(name), pupil))
    named = _pupil_called(database, name)
    database.execute("UPDATE readings SET pupil = ? WHERE pupil = ?", (named, pupil))
    return named or pupil


def _require_pupil(database: sqlite3.Connection, pupil: int) -> None:
    if not database.execute("SELECT 1 FROM pupils WHERE id = ?", [pupil]).fetchone():
        raise NotFoundError("The class has no such pupil. They may have been deleted.")
