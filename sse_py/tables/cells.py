"""A cell of a spreadsheet, whose value may not be what it shows."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sse_py.core.errors import UserError

NO_VALUE = "#NO VALUE!"
"""Stands for a formula that no spreadsheet has worked out yet."""
MAX_CELLS = 2_000_000
TOO_MANY_CELLS = f"a sheet has over {MAX_CELLS:,} cells; split it, or save it as CSV"

_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR)!)|Err:\d{3}")


class Cell(NamedTuple):
    """`value` has all of a number's digits, and a date as 2027-01-31.

    `shown` is None where only the spreadsheet knows it.
    """

    value: str
    shown: str | None
    is_error: bool = False

    @classmethod
    def of(cls, text: str) -> "Cell":
        """A spreadsheet that saves text writes its errors there as it shows them."""
        text = text.strip()
        return cls(text, text, bool(_ERROR.fullmatch(text)))

    @classmethod
    def error(cls, text: str) -> "Cell":
        return cls(text, text, True)


BLANK = Cell.of("")
Grid = dict[int, dict[int, Cell]]
"""The filled cells alone, by row and column from 0, so that a far one costs nothing."""


def grid_of(cells: Iterable[tuple[int, int, Cell]]) -> Grid:
    grid: Grid = {}
    for count, (row, column, cell) in enumerate(cells, 1):
        check_cell_count(count)
        if cell.value:
            grid.setdefault(row, {})[column] = cell
    return grid


def fill_merged(grid: Grid, top: int, bottom: int, column: int) -> None:
    """A cell that is merged down several rows, such as one passage for a class, is in each."""
    if cell := grid.get(top, {}).get(column):
        rows = range(top + 1, bottom + 1)
        for row in rows if len(rows) < len(grid) else filter(rows.__contains__, grid):
            if row in grid:
                grid[row][column] = cell


def check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise UserError(TOO_MANY_CELLS)
