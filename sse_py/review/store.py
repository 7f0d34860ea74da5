"""A reviewer's scores in SQLite. Each is on disk before `record` returns, and none is erased."""

import sqlite3
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path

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
PRAGMA user_version = {REVIEWS_FORMAT};
COMMIT;
"""


class ReviewStore:
    """An aspect's latest row counts, and a null score withdraws the ones before it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def create(self) -> None:
        with self._connect() as database:
            database.executescript(SCHEMA)

    def scores(self) -> dict[str, dict[str, float]]:
        """By recording, then by aspect."""
        found: dict[str, dict[str, float]] = {}
        if self.path.exists():
            with self._connect() as database:
                query = "SELECT recording, aspect, score FROM scores ORDER BY rowid"
                for recording, aspect, score in database.execute(query):
                    own = found.setdefault(recording, {})
                    own[aspect] = score
                    if score is None:
                        del own[aspect]
        return found

    def record(self, recording: str, id: str | None, scores: Mapping[str, float | None]) -> None:
        with self._connect() as database:
            database.executemany(
                "INSERT INTO scores (recording, id, aspect, score) VALUES (?, ?, ?, ?)",
                [(recording, id, aspect, score) for aspect, score in scores.items()],
            )

    def _connect(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, REVIEWS_FORMAT, "the reviews")
