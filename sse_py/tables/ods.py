"""The sheets of an OpenDocument workbook, which holds each cell as it is shown too.

The libraries for it expand repeated rows and columns, so that one far cell takes gigabytes.
"""

import itertools
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from sse_py.tables.cells import NO_VALUE, Cell, Grid, check_cell_count, fill_merged, grid_of

TABLE, OFFICE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)
CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}


def ods_grids(content: IO[bytes]) -> Iterator[tuple[str, Grid]]:
    blocks: list[tuple[range, range, Cell]] = []
    merged, rows = [], range(0)
    for _, element in iterparse(content):
        if element.tag == f"{TABLE}table-row":
            rows, columns = _after(rows, element, "rows-repeated"), range(0)
            for own in element:
                columns = _after(columns, own, "columns-repeated")
                if (cell := _cell(own)).value:
                    blocks.append((rows, columns, cell))
                    if (height := _count(own, "rows-spanned")) > 1:
                        merged.append((rows.start, rows.start + height - 1, columns.start))
            element.clear()
        elif element.tag == f"{TABLE}table":
            check_cell_count(sum(len(down) * len(across) for down, across, _ in blocks))
            grid = grid_of(
                (row, column, cell)
                for down, across, cell in blocks
                for row, column in itertools.product(down, across)
            )
            for span in merged:
                fill_merged(grid, *span)
            yield element.get(f"{TABLE}name", ""), grid
            blocks, merged, rows = [], [], range(0)


def _count(element: Element, name: str) -> int:
    return int(element.get(f"{TABLE}number-{name}", 1))


def _after(last: range, element: Element, repeats: str) -> range:
    return range(last.stop, last.stop + _count(element, repeats))


def _cell(element: Element) -> Cell:
    paragraphs = element.findall(f"{TEXT}p")
    shown, kind = "\n".join(map(_text, paragraphs)).strip(), element.get(f"{OFFICE}value-type")
    if element.get(f"{CALC}value-type") == "error":
        return Cell.error(shown)
    if element.get(f"{TABLE}formula") and not (kind or paragraphs):
        return Cell.error(NO_VALUE)
    if number := element.get(f"{OFFICE}value"):
        return Cell(f"{float(number):.15g}", shown or None)
    if date := element.get(f"{OFFICE}date-value"):
        return Cell(date.replace("T", " ").removesuffix(" 00:00:00"), shown or None)
    return Cell.of(shown or element.get(f"{OFFICE}string-value", ""))


def _text(element: Element) -> str:
    if element.tag in SPACES:
        return SPACES[element.tag] * min(int(element.get(f"{TEXT}c", 1)), 100)
    return (element.text or "") + "".join(_text(part) + (part.tail or "") for part in element)
