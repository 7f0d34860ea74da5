"""A folder of recordings, as the rows of a table."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.core.files import storable
from sse_py.tables.table import TableRow, with_distinct_ids

RECORDING_NAME = re.compile(
    r".+\.(3g[ap]p?|aac|aif[cf]?|amr|au|avi|awb|caf|flac|m4[abv]|mk[av]|mov|mp[234]|mpeg|mpga|"
    r"og[ag]|opus|qta|sph|wave?|web[am]|wm[av])",
    re.IGNORECASE | re.DOTALL,
)
NAMES_SHOWN = 5

log = logging.getLogger(__name__)


def folder_rows(folder: Path, cells: dict[str, str]) -> list[TableRow]:
    """Each has these cells. Subfolders count, and hidden files do not."""
    paths = sorted(_files_in(folder))
    names = {path: storable(path.relative_to(folder).as_posix()) for path in paths}
    recordings = [path for path in paths if RECORDING_NAME.fullmatch(path.name)]
    if not recordings:
        raise UserError(f"{folder} holds no recordings, such as MP3, M4A or WAV files.")
    if others := [ascii(names[path]) for path in paths if not RECORDING_NAME.fullmatch(path.name)]:
        log.info("passed over, as not named like recordings: %s", first_few(others))
    rows = [
        TableRow(number, {**cells, "audio": names[path]}, folder, origin=names[path], file=path)
        for number, path in enumerate(recordings, 1)
    ]
    return with_distinct_ids(rows)


def _files_in(folder: Path) -> Iterator[Path]:
    """A link may lead back up, or to another class, so it is named and not followed."""

    def pass_over(name: str, cause: str | None) -> None:
        log.warning("the folder %a is passed over: %s", storable(name), cause)

    for parent, subfolders, names in os.walk(
        folder, onerror=lambda error: pass_over(error.filename, error.strerror)
    ):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for link in filter(os.path.islink, (os.path.join(parent, name) for name in subfolders)):
            pass_over(link, "it is a link. Score it by its own name")
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def first_few(names: Sequence[str]) -> str:
    rest = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + f", and {rest} more" * (rest > 0)
