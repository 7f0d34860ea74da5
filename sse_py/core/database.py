"""SQLite files that hold what people entered."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sse_py.core.errors import StoreError

# What is deleted is overwritten, since it may be a child's name.
SETTINGS = ("synchronous = EXTRA", "secure_delete = ON", "foreign_keys = ON")


@contextmanager
def transaction(path: Path, newest_format: int, holds: str) -> Iterator[sqlite3.Connection]:
    """All of its changes are on disk when the block ends, or none is."""
    try:
        with closing(sqlite3.connect(path)) as database, database:
            for setting in SETTINGS:
                database.execute(f"PRAGMA {setting}")
            if database.execute("PRAGMA user_version").fetchone()[0] > newest_format:
                raise StoreError(f"{path} was written by a newer release. Upgrade.")
            yield database
    except sqlite3.Error as error:
        raise StoreError(f"Cannot use {holds} in {path}: {error}.") from None
