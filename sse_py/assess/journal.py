"""The assessments of a table so far, kept beside its output so that a killed run resumes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sse_py.assess.assessment import Assessment
from sse_py.core.errors import UserError
from sse_py.core.files import scratch_files


class Journal:
    """A key is a digest of all that an assessment depends on, so a stale one is never asked for."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: str) -> Assessment | None:
        found = self._database.execute("SELECT json FROM scored WHERE key = ?", [key]).fetchone()
        return found and Assessment.model_validate_json(found[0])

    def put(self, key: str, assessment: Assessment) -> None:
        self._database.execute("REPLACE INTO scored VALUES (?, ?)", [key, assessment.to_json()])


@contextmanager
def journal_beside(output: Path | None) -> Iterator[Journal]:
    """It is removed when the block succeeds. Without an output, it is a temporary one."""
    path = output and output.with_name(f"{output.name}.partial")
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path or "", timeout=0, isolation_level=None)) as database:
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS scored (key TEXT PRIMARY KEY, json TEXT); COMMIT;"
            )
            # This run alone now writes the output, so any others were killed.
            for scratch in scratch_files(output) if output else ():
                scratch.unlink()
            yield Journal(database)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise UserError(f"Another run is writing {output}. Wait for it to end.") from None
        raise UserError(f"Cannot keep the scores so far in {path or 'a file'}: {error}.") from None
    if path:
        path.unlink()
