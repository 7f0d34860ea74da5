"""Errors that a user can mend, which the commands print without a traceback."""

import difflib
from collections.abc import Collection, Iterable

INTERNAL_ERROR = "internal_error"
"""The reason code for an exception that nothing foresaw."""


class UserError(Exception):
    """Bad input or a wrong call. The message names the cause and what to do."""


class RecordingError(UserError):
    """A fault of one recording or its prompt, which must not stop the others."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class NotFoundError(UserError):
    """What a client names is not there, or no longer."""


class StoreError(UserError):
    """A fault of the disk or of a database, and not of what was to be saved."""


def cause_of(error: UserError | OSError) -> str:
    """An error as a command prints it."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def require_known(name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        raise UserError(f"There is no {what} '{name}'. {suggest(name, known)}")


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest of the known names, or else all of them."""
    names = sorted(known)
    nearest = difflib.get_close_matches(name, names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
