"""A table of recordings: its columns under their standard names, and its rows."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from sse_py.core.errors import UserError
from sse_py.tables.cells import BLANK, NO_VALUE, Cell
from sse_py.tables.columns import standard_names
from sse_py.tables.sheets import read_sheet

MISSING = ("", "-", "na", "n/a", "#n/a", "nan", "null", "none")
SCORING_COLUMNS = ("text", "phones", "choices", "timed")
"""They are also keywords of `Scorer.score`."""
NEEDED_COLUMNS = ("audio", "id", "speaker", *SCORING_COLUMNS)
"""A blank in one of these has a meaning, so a cell that cannot be read must not pass for one."""
TIMED_COLUMNS = (
    "words_correct_per_minute",
    "seconds",
    "words_attempted",
    "words_correct",
    "percent_correct",
)
"""The figures of timed readings in an export, which are not ratings."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TableRow:
    """`line` is its number in the file. `fault` says why its cells cannot be trusted."""

    line: int
    cells: dict[str, str]
    folder: Path
    fault: str | None = None
    origin: str | None = None
    """Where a row that was not read from a table comes from."""
    file: Path | None = None
    """Its audio, where a cell cannot spell the name."""
    flaws: dict[str, str] = field(default_factory=dict)
    """Why a cell cannot be read, by its column. It is blank in `cells`."""

    def fault_in(self, columns: Iterable[str]) -> str | None:
        """For one who reads these columns."""
        return self.fault or next(filter(None, map(self.flaws.get, columns)), None)

    @property
    def place(self) -> str:
        return self.origin or f"row {self.line}"

    def get(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def audio(self) -> Path:
        return self.file or self.folder / self.get("audio").replace("\\", "/")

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


Naming = Callable[[Mapping[str, Sequence[str]], str], dict[str, str]]


def read_table(path: Path, name_columns: Naming = standard_names) -> Table:
    """Column names are made lower case."""
    header, records = read_sheet(path)
    columns = [name for name in header if name]
    if twice := sorted({name for name in columns if columns.count(name) > 1}):
        raise UserError(f"{path} has the column '{twice[0]}' twice. Rename or remove one.")
    filled = [
        (record, dict(zip(header, record.cells, strict=False)))
        for record in records
        if record.fault or _is_data([cell.value for cell in record.cells], header)
    ]
    if not filled:
        raise UserError(f"{path} has no rows under its header.")
    contents = {
        name: [value for _, cells in filled if (value := cells.get(name, BLANK).value)]
        for name in columns
    }
    names = name_columns(contents, str(path))
    for name in (name for name in columns if names[name] != name):
        log.info("the column '%s' is read as '%s'", name, names[name])
    rows = []
    for (line, unnamed, fault), cells in filled:
        texts, flaws = _texts_and_flaws({names[name]: cell for name, cell in cells.items() if name})
        if not fault and any(cell.value for cell in unnamed[len(header) :]):
            fault = "It has more cells than the header. Put text with a separator in quotes."
        if not fault and not texts.get("audio"):
            fault = flaws.get("audio", "It names no audio file.")
        rows.append(TableRow(line, texts, path.parent, fault, flaws=flaws))
    return Table(list(names.values()), with_distinct_ids(rows))


def _is_data(values: list[str], header: list[str]) -> bool:
    return any(values) and [value.lower() for value in values] != header


def _texts_and_flaws(cells: Mapping[str, Cell]) -> tuple[dict[str, str], dict[str, str]]:
    texts, flaws = {}, {}
    for name, cell in cells.items():
        text = _text_of(cell, name)
        texts[name] = text or ""
        if text is None and (cell.value.lower() not in MISSING or name in NEEDED_COLUMNS):
            flaws[name] = f"Its '{name}' {_flaw_of(cell)}"
    return texts, flaws


def _text_of(cell: Cell, column: str) -> str | None:
    """A prompt must be what its reader saw. A rating or a date is more exact than it is shown."""
    if cell.is_error:
        return None
    if column == "timed":
        return cell.shown or cell.value
    return cell.shown if column in SCORING_COLUMNS else cell.value


def _flaw_of(cell: Cell) -> str:
    if cell.value == NO_VALUE:
        return "is a formula with no value. Open the workbook in a spreadsheet, and save it again."
    if cell.is_error:
        return f"is the spreadsheet's error {cell.value}. Mend its formula."
    return (
        f"is kept as {cell.value}, which its format shows in another way. Format the cell as Text, "
        "and type it again."
    )


def with_distinct_ids(rows: Sequence[TableRow]) -> list[TableRow]:
    """Files that would share a default id, as Amy.ogg and Amy.opus would, keep their suffixes."""
    rows = list(rows)
    while True:
        names = defaultdict(set)
        for row in rows:
            names[row.id].add(row.audio.name)
        shared = [n for n, row in enumerate(rows) if not row.get("id") and len(names[row.id]) > 1]
        whole = {n: name for n in shared if (name := rows[n].get("audio").replace("\\", "/"))}
        if not whole:
            return rows
        for n, name in whole.items():
            rows[n] = replace(rows[n], cells=rows[n].cells | {"id": name})


def parse_number(cell: str) -> float | None:
    """A number with a decimal point or comma, or None for a blank. Raises ValueError otherwise."""
    if cell.lower() in MISSING:
        return None
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?", cell):
        raise ValueError(f"'{cell}' is not a number")
    return float(cell.replace(",", "."))
