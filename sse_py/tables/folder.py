"""A folder of recordings, as the rows of a table."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.tables.table import TableRow

RECORDING_NAME = re.compile(
    r".+\.(3g[ap]p?|aac|aif[cf]?|amr|au|avi|awb|caf|flac|m4[abv]|mk[av]|mov|mp[234]|mpeg|mpga|"
    r"og[ag]|opus|qta|sph|wave?|web[am]|wm[av])",
    re.IGNORECASE | re.DOTALL,
)
NAMES_SHOWN = 5

log = logging.getLogger(__name__)


def folder_rows(folder: Path, cells: dict[str, str]) -> list[TableRow]:
    """Each has these cells. Subfolders count, and hidden files do not."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    recordings = [name for name in names if RECORDING_NAME.fullmatch(name.name)]
    if not recordings:
        raise UserError(f"{folder} holds no recordings, such as MP3, M4A or WAV files.")
    if others := [str(name) for name in names if not RECORDING_NAME.fullmatch(name.name)]:
        log.info("passed over, as not named like recordings: %s", first_few([*map(ascii, others)]))
    return [
        TableRow(number, {**cells, "audio": name.as_posix()}, folder, origin=str(name))
        for number, name in enumerate(recordings, 1)
    ]


def first_few(names: Sequence[str]) -> str:
    rest = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + f", and {rest} more" * (rest > 0)
