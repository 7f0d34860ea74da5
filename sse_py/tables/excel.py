"""The sheets of Excel's workbooks."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime, time, timedelta
from typing import Any
from xml.etree.ElementTree import iterparse

import openpyxl
import xlrd
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from sse_py.tables.cells import NO_VALUE, Cell, Grid, fill_merged, grid_of

# It warns of each feature that it would lose in saving.
warnings.filterwarnings("ignore", module="openpyxl")


def xlsx_grids(data: bytes) -> Iterator[tuple[str, Grid]]:
    options = {"read_only": True, "data_only": True, "keep_links": False}
    with closing(openpyxl.load_workbook(io.BytesIO(data), **options)) as book:
        yield from ((sheet.title, _xlsx_grid(sheet)) for sheet in book.worksheets)


def _xlsx_grid(sheet: Any) -> Grid:
    # Or else each row would be filled out to the farthest cell.
    sheet.reset_dimensions()
    unworked, merged = _unworked_and_merged(sheet)

    def cells() -> Iterator[tuple[int, int, Cell]]:
        for cell in (cell for row in sheet.rows for cell in row if cell.value is not None):
            is_error = cell.data_type == "e"
            own = Cell.error(cell.value) if is_error else _cell(cell.value, cell.number_format)
            yield cell.row - 1, cell.column - 1, own
        for column, row, *_ in map(range_boundaries, unworked):
            yield row - 1, column - 1, Cell.error(NO_VALUE)

    grid = grid_of(cells())
    for left, top, _, bottom in map(range_boundaries, merged):
        fill_merged(grid, top - 1, bottom - 1, left - 1)
    return grid


def _unworked_and_merged(sheet: Any) -> tuple[list[str], list[str]]:
    """The places of formulas with no value, and of merged cells, which openpyxl does not stream."""
    unworked, merged = [], []
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                merged.append(element.attrib["ref"])
            elif element.tag.endswith("}row"):
                unworked += [
                    formula.attrib["r"]
                    for formula in element.iterfind("*[@r][{*}f]")
                    # One that gave empty text has that type, and an empty value.
                    if not formula.findtext("{*}v")
                    and (formula.get("t") != "str" or formula.find("{*}v") is None)
                ]
                element.clear()
    return unworked, merged


def xls_grids(data: bytes) -> Iterator[tuple[str, Grid]]:
    options = {"formatting_info": True, "ragged_rows": True, "logfile": io.StringIO()}
    book = xlrd.open_workbook(file_contents=data, **options)
    for sheet in book.sheets():
        grid = grid_of(
            (row, column, _xls_cell(cell, book))
            for row in range(sheet.nrows)
            for column, cell in enumerate(sheet.row(row))
            if cell.value != ""
        )
        for top, below, left, _ in sheet.merged_cells:
            fill_merged(grid, top, below - 1, left)
        yield sheet.name, grid


def _xls_cell(cell: Any, book: Any) -> Cell:
    value = cell.value
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return Cell.error(xlrd.error_text_from_code[value])
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    if cell.ctype == xlrd.XL_CELL_DATE:
        with suppress(OverflowError, ValueError):
            value = from_excel(value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH)
    return _cell(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "")


def _cell(value: object, number_format: str) -> Cell:
    """A format is a language of its own, and depends on the reader's country. Few are known."""
    code = number_format.lower().removesuffix(";@")
    match value:
        case str():
            return Cell.of(unescape(value))
        case bool():
            return Cell.of(str(value).upper())
        case int() | float():
            text = f"{value:.15g}"
            is_plain = code in ("general", "@") or (code == "0" and text.isdigit())
            return Cell(text, text if is_plain else None)
        case time():
            return Cell(
                str(value), _clock(3600 * value.hour + 60 * value.minute + value.second, code)
            )
        case timedelta():
            return Cell(str(value), _clock(round(value.total_seconds()), code))
        case datetime():
            return Cell(str(value).removesuffix(" 00:00:00"), None)
    return Cell(str(value), None)


def _clock(seconds: int, code: str) -> str | None:
    """Excel takes a typed 1:00 for an hour, and shows it as it was typed."""
    if not re.fullmatch(r"(h+:mm|m+:ss|h+:mm:ss)", code := re.sub(r"[][]", "", code)):
        return None
    parts = {"h": seconds // 3600, "m": seconds // 60 % 60, "s": seconds % 60}
    if code[0] == "m":
        parts["m"] = seconds // 60
    return ":".join(f"{parts[part[0]]:0{len(part)}}" for part in code.split(":"))
