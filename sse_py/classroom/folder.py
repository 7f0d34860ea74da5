"""A class's folder, which can be moved, and in which a kill leaves each save whole or undone.

docs/class.md describes the format.
"""

import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sse_py.core.database import transaction
from sse_py.core.errors import StoreError, UserError, cause_of
from sse_py.core.files import writing

CLASS_FORMAT = 1
DATABASE, AUDIO = "class.sqlite", "audio"
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE pupils (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE
);
CREATE TABLE readings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    audio TEXT NOT NULL,
    name TEXT NOT NULL,
    pupil INTEGER REFERENCES pupils,
    date TEXT NOT NULL,
    passage TEXT NOT NULL,
    timed REAL,
    tries INTEGER NOT NULL DEFAULT 0,
    summary TEXT
);
CREATE TABLE assessments (
    reading INTEGER PRIMARY KEY REFERENCES readings ON DELETE CASCADE,
    assessment TEXT NOT NULL
);
CREATE TABLE marks (
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    passage TEXT NOT NULL,
    item TEXT NOT NULL,
    value,
    given_by TEXT NOT NULL,
    saved_at TEXT NOT NULL
);
CREATE INDEX marks_of_a_reading ON marks (reading);
CREATE TABLE loose_audio (audio TEXT PRIMARY KEY);
PRAGMA user_version = {CLASS_FORMAT};
COMMIT;
"""


def open_privately(path: str, flags: int) -> int:
    """For `open`, so that other users of the machine cannot read the file."""
    return os.open(path, flags, 0o600)


class ClassFolder:
    """One process has it at a time, and one of its threads."""

    def __init__(self, path: Path) -> None:
        self.path, self.lock = path.resolve(), threading.RLock()
        if not (path / DATABASE).exists() and any(
            not own.name.startswith(".") for own in path.glob("*")
        ):
            raise UserError(
                f"{path} is not empty, and is not a class. Name a new folder, and add the "
                "recordings in the browser."
            )
        path.mkdir(0o700, parents=True, exist_ok=True)
        self._claim = FileLock(self.path / ".lock", timeout=0, thread_local=False)
        try:
            self._claim.acquire()
        except Timeout:
            raise UserError(f"Another `sse serve` has {path} open. Use that one.") from None
        open(self.path / DATABASE, "ab", opener=open_privately).close()
        with self.transaction() as database:
            if not database.execute("PRAGMA user_version").fetchone()[0]:
                database.executescript(SCHEMA)
        (self.path / AUDIO).mkdir(0o700, exist_ok=True)
        self.erase_loose_audio()

    def close(self) -> None:
        self._claim.release()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.lock, transaction(self.path / DATABASE, CLASS_FORMAT, "the class") as database:
            database.row_factory = sqlite3.Row
            yield database

    def setting(self, name: str, first_value: str) -> str:
        with self.transaction() as database:
            database.execute("INSERT OR IGNORE INTO settings VALUES (?, ?)", (name, first_value))
            query = "SELECT value FROM settings WHERE name = ?"
            return str(database.execute(query, [name]).fetchone()[0])

    def token(self) -> str:
        """It outlasts a restart, so that an open page can go on saving."""
        return self.setting("token", secrets.token_urlsafe())

    def forget_setting(self, name: str) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM settings WHERE name = ?", [name])

    def audio(self, name: str) -> Path:
        return self.path / AUDIO / Path(name).name

    @contextmanager
    def adding_audio(self, name: str, data: bytes) -> Iterator[sqlite3.Connection]:
        """The file stays if this transaction ends well. Until then it is listed as loose."""
        with self.lock, _on_disk():
            with self.transaction() as database:
                database.execute("INSERT OR IGNORE INTO loose_audio VALUES (?)", [name])
            try:
                _write_durably(self.audio(name), data)
                with self.transaction() as database:
                    database.execute("DELETE FROM loose_audio WHERE audio = ?", [name])
                    yield database
            finally:
                self.erase_loose_audio()

    def erase_loose_audio(self) -> None:
        """Only what is listed, so that an older copy of the database never costs a recording."""
        with _on_disk(), self.transaction() as database:
            for (name,) in database.execute("SELECT audio FROM loose_audio").fetchall():
                self.audio(name).unlink(missing_ok=True)
                database.execute("DELETE FROM loose_audio WHERE audio = ?", [name])


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"The class's folder cannot be changed. {cause_of(error)}") from None


def _write_durably(path: Path, data: bytes) -> None:
    with writing(path), open(path, "wb", opener=open_privately) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
