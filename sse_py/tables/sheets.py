"""The header and the records of a CSV or TSV file, or of a workbook."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from sse_py.core.errors import UserError
from sse_py.core.files import read_user_bytes, read_user_text
from sse_py.tables.cells import BLANK, MAX_CELLS, TOO_MANY_CELLS, Cell, Grid
from sse_py.tables.columns import USUAL_NAMES, headers_for
from sse_py.tables.workbooks import is_workbook, read_grids

SEPARATORS = "\t;,"
MAX_TITLE_LINES = 30


class Record(NamedTuple):
    """`line` counts from 1. `fault` says why the cells cannot be trusted."""

    line: int
    cells: list[Cell]
    fault: str | None = None


class Sheet(NamedTuple):
    """The header is in lower case."""

    header: list[str]
    records: Iterable[Record]


def read_sheet(path: Path) -> Sheet:
    data = read_user_bytes(path)
    sheet = _read_workbook(data, path) if is_workbook(data) else _read_text(path)
    if sheet is None:
        raise UserError(
            f"{path} has no header with an 'audio' column. It must be a workbook, or text with "
            "commas, semicolons or tabs between the cells."
        )
    return sheet


def _find_header(candidates: Sequence[Sequence[str]]) -> tuple[int, list[str]] | None:
    """The candidate that names the most columns, since a title may be the one word "Audio"."""

    def likelihood(found: tuple[int, list[str]]) -> tuple[int, int]:
        header = found[1]
        return sum(bool(headers_for(name, header)) for name in USUAL_NAMES), sum(map(bool, header))

    headers = enumerate([cell.strip().lower() for cell in cells] for cells in candidates)
    return max((h for h in headers if headers_for("audio", h[1])), key=likelihood, default=None)


def _read_workbook(data: bytes, path: Path) -> Sheet | None:
    grids = read_grids(data, path)
    sheets = {name: sheet for name, grid in grids.items() if (sheet := _table_in(grid, path))}
    if len(sheets) > 1:
        raise UserError(
            f"{path} has a table on each of the sheets {', '.join(map(repr, sheets))}. Join them, "
            "or save each as a file."
        )
    return next(iter(sheets.values()), None)


def _table_in(grid: Grid, path: Path) -> Sheet | None:
    """The cells under the header's names, and none of the notes around them."""
    rows = sorted(grid)
    tops = [dict(sorted(grid[row].items())) for row in rows[:MAX_TITLE_LINES]]
    if not (found := _find_header([[cell.value for cell in top.values()] for top in tops])):
        return None
    start, header = found
    if len(rows) * len(header) > MAX_CELLS:
        raise UserError(f"{path} is too large: {TOO_MANY_CELLS}.")
    records = (
        Record(row + 1, [grid[row].get(column, BLANK) for column in tops[start]])
        for row in rows[start + 1 :]
    )
    return Sheet(header, records)


def _read_text(path: Path) -> Sheet | None:
    lines = list(io.StringIO(read_user_text(path), newline=None))
    tries = list(itertools.product(range(min(len(lines), MAX_TITLE_LINES)), SEPARATORS))
    found = _find_header(
        [
            next(csv.reader([lines[n][:10_000]], delimiter=separator, skipinitialspace=True), [])
            for n, separator in tries
        ]
    )
    if found is None:
        return None
    (start, separator), header = tries[found[0]], found[1]
    audio = header.index(headers_for("audio", header)[0])
    return Sheet(header, _records(lines, start + 1, separator, audio))


def _records(lines: list[str], position: int, separator: str, audio: int) -> Iterator[Record]:
    """A stray quotation mark spoils its own line alone."""
    while position < len(lines):
        rest = (lines[index] for index in range(position, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, used, fault = next(reader), reader.line_num, None
        except csv.Error as error:
            fault = "Its quotes do not pair. Double a quote in text."
            if "limit" in str(error) and '"' not in lines[position]:
                fault = f"A cell is over the limit of {csv.field_size_limit():,} characters."
        if not fault and used > 1 and _holds_other_rows(cells, separator, audio):
            fault = (
                f"A quotation mark opens in row {position + 1} and closes in row "
                f"{position + used}. Remove both, or double a quote in text."
            )
        if fault:
            cells, used = lines[position].split(separator), 1
        # Tab-separated files often have no quoting, and then a quote is only text.
        yield Record(position + 1, [*map(Cell.of, cells)], None if separator == "\t" else fault)
        position += used


def _holds_other_rows(cells: list[str], separator: str, audio: int) -> bool:
    """A cell may have several lines, but one that names a recording among them has taken rows."""
    own = PurePath(cells[audio].strip()).suffix if audio < len(cells) else ""
    kinds = "|".join([*filter(None, [re.escape(own[1:])]), "wav|mp3|m4a|ogg|opus|flac|webm|mp4"])
    name = re.compile(rf"\.({kinds})[ \"]*([{separator}\n]|\Z)", re.IGNORECASE)
    return any("\n" in cell and name.search(cell) for cell in cells)
