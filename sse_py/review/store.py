"""A reviewer's scores in SQLite. Each is on disk before `record` returns, and none is erased."""

import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from sse_py.core.database import transaction

REVIEWS_FORMAT = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS scores (
    recording TEXT NOT NULL,
    id TEXT,
    aspect TEXT NOT NULL,
    score REAL,
    saved_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE IF NOT EXISTS takes (recording TEXT PRIMARY KEY, take TEXT NOT NULL);
PRAGMA user_version = {REVIEWS_FORMAT};
COMMIT;
"""


class Entry(NamedTuple):
    """A null score withdraws the ones before it."""

    recording: str
    id: str | None
    aspect: str
    score: float | None
    take: str | None


class ReviewStore:
    def __init__(self, path: Path) -> None:
        self.path = path

    def create(self) -> None:
        with self._connect() as database:
            database.executescript(SCHEMA)

    def entries(self) -> list[Entry]:
        """The earliest first."""
        if not self.path.exists():
            return []
        with self._connect() as database:
            # A store that an earlier release wrote has no takes.
            has_takes = database.execute("PRAGMA table_info(takes)").fetchall()
            takes = dict(database.execute("SELECT recording, take FROM takes") if has_takes else [])
            query = "SELECT recording, id, aspect, score FROM scores ORDER BY rowid"
            return [Entry._make([*row, takes.get(row[0])]) for row in database.execute(query)]

    def record(self, entries: Sequence[Entry]) -> None:
        with self._connect() as database:
            _keep_takes(database, entries)
            database.executemany(
                "INSERT INTO scores (recording, id, aspect, score) VALUES (?, ?, ?, ?)",
                [entry[:4] for entry in entries],
            )

    def add_takes(self, entries: Sequence[Entry]) -> None:
        """To entries that were stored without."""
        self.create()
        with self._connect() as database:
            _keep_takes(database, entries)

    def _connect(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, REVIEWS_FORMAT, "the reviews")


def _keep_takes(database: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    pairs = [(entry.recording, entry.take) for entry in entries if entry.take]
    database.executemany("INSERT OR IGNORE INTO takes VALUES (?, ?)", pairs)
