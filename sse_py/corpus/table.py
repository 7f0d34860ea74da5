"""Read a CSV or TSV table as spreadsheets save it."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from sse_py.core.errors import UserError
from sse_py.core.files import read_user_text

KEY_COLUMN = "audio"
SEPARATORS = "\t;,"
MAX_TITLE_LINES = 30
MISSING = ("", "-", "na", "n/a", "#n/a", "nan", "null", "none")


@dataclass(frozen=True)
class TableRow:
    """`line` is its number in the file. `fault` says why its cells cannot be trusted."""

    line: int
    cells: dict[str, str]
    folder: Path
    fault: str | None = None
    origin: str | None = None
    """Where a row that was not read from a table comes from."""

    @property
    def place(self) -> str:
        return self.origin or f"row {self.line}"

    def get(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def audio(self) -> Path:
        return self.folder / self.get("audio").replace("\\", "/")

    @property
    def id(self) -> str:
        """By default the audio's path without its suffix, since names repeat across folders."""
        path = PurePosixPath(self.get("audio").replace("\\", "/"))
        default = str(path.with_suffix("")) if path.suffix else self.get("audio")
        return self.get("id") or default or f"line {self.line}"


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[TableRow]


def read_table(path: Path) -> Table:
    """The header is the first line with an `audio` cell. Column names are made lower case."""
    lines = list(io.StringIO(read_user_text(path), newline=None))
    start, separator, header = _find_header(lines, path)
    columns = [name for name in header if name]
    if twice := sorted({name for name in columns if columns.count(name) > 1}):
        raise UserError(f"{path} has the column '{twice[0]}' twice. Rename or remove one.")
    rows = []
    for line, cells, fault in _records(lines, start + 1, separator):
        if [cell.lower() for cell in cells] == header or not (fault or any(cells)):
            continue
        if any(cell for name, cell in itertools.zip_longest(header, cells) if name is None):
            fault = f"It has more cells than the header. Put text with a '{separator}' in quotes."
        named = {name: cell for name, cell in zip(header, cells, strict=False) if name}
        if not fault and not named.get(KEY_COLUMN):
            fault = "It names no audio file."
        rows.append(TableRow(line, named, path.parent, fault))
    if not rows:
        raise UserError(f"{path} has no rows under its header.")
    return Table(columns, rows)


def parse_number(cell: str) -> float | None:
    """A number with a decimal point or comma, or None for a blank. Raises ValueError otherwise."""
    if cell.lower() in MISSING:
        return None
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?", cell):
        raise ValueError(f"'{cell}' is not a number")
    return float(cell.replace(",", "."))


def _find_header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    found = []
    for index, line in enumerate(itertools.islice(lines, MAX_TITLE_LINES)):
        for separator in SEPARATORS:
            cells = next(
                csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []
            )
            header = [cell.strip().lower() for cell in cells]
            if KEY_COLUMN in header:
                found.append((index, separator, header))
    if not found:
        raise UserError(
            f"{path} has no header with an 'audio' column. It must be CSV or TSV, with commas, "
            "semicolons or tabs between the cells."
        )
    # The widest, since a title may be the one word "Audio".
    return max(found, key=lambda candidate: sum(map(bool, candidate[2])))


def _records(
    lines: list[str], position: int, separator: str
) -> Iterator[tuple[int, list[str], str | None]]:
    """Each record's line, cells and fault. An unclosed quote spoils its own line alone."""
    while position < len(lines):
        rest = (lines[index] for index in range(position, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, used, fault = next(reader), reader.line_num, None
        except csv.Error:
            cells, used = lines[position].split(separator), 1
            # Tab-separated files often have no quoting, and then a quote is only text.
            fault = None if separator == "\t" else "Its quotes do not pair. Double a quote in text."
        yield position + 1, [cell.strip() for cell in cells], fault
        position += used
