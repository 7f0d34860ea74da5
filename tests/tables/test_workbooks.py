"""The same tables in each kind of workbook."""

import tracemalloc
import zipfile
from datetime import date, time
from typing import NamedTuple

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from sse_py.assess.journal import journal_beside
from sse_py.assess.table_scoring import TableScoring
from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.tables.rated_table import corpus_of
from sse_py.tables.table import read_table

GRID = [["Class 4"], [], ["Audio", "Text", "Speaker", "Mark"], ["a.wav", "Hi, you", 17, 3.5]]


class Formatted(NamedTuple):
    value: object
    code: str
    shown: str


def placed(grid):
    """Each cell's row, column, value, format and text."""
    for row, cells in enumerate(grid):
        for column, cell in enumerate(cells):
            yield row, column, *(cell if isinstance(cell, Formatted) else (cell, "General", cell))


def save_xlsx(path, *grids, far=None, merged=False):
    book = openpyxl.Workbook()
    for grid in grids:
        sheet = book.create_sheet()
        for row, column, value, code, _ in placed(grid):
            sheet.cell(row + 1, column + 1, value).number_format = code
    if far:
        sheet.cell(*far, "stray")
    if merged:
        sheet.merge_cells("B2:B3")
    book.save(path)


def save_xls(path, grid, far=None, merged=False):
    sheet = (book := xlwt.Workbook()).add_sheet("Class", cell_overwrite_ok=True)
    for row, column, value, code, _ in placed(grid):
        if value == "#N/A":
            sheet.row(row).set_cell_error(column, "#N/A!")
        else:
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    if far:
        sheet.write(far[0] - 1, far[1] - 1, "stray")
    if merged:
        sheet.merge(1, 2, 1, 1)
    book.save(path)


def ods_cell(value, shown):
    if str(value).startswith("="):
        return table.TableCell(formula=f"of:{value}")
    kinds = {
        str: {"valuetype": "string"},
        date: {"valuetype": "date", "datevalue": str(value)},
        time: {"valuetype": "time", "timevalue": "PT01H00M00S"},
    }
    cell = table.TableCell(**kinds.get(type(value), {"valuetype": "float", "value": value}))
    cell.addElement(text.P(text=str(shown)))
    return cell


def save_ods(path, grid, far=None, merged=False, last_repeats=1):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Class")
    rows = [table.TableRow() for _ in grid]
    for row, column, value, _, shown in placed(grid):
        rows[row].addElement(cell := ods_cell(value, shown))
        if merged and (row, column) == (1, 1):
            cell.setAttribute("numberrowsspanned", 2)
    rows[-1].setAttribute("numberrowsrepeated", last_repeats)
    if far:
        rows += [table.TableRow(numberrowsrepeated=far[0] - len(grid) - 1), table.TableRow()]
        rows[-1].addElement(table.TableCell(numbercolumnsrepeated=far[1] - 1))
        rows[-1].addElement(ods_cell("stray", "stray"))
    for row in rows:
        sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    book.save(path)


def save_csv(path, grid):
    path.write_text("\n".join(";".join(map(str, cells)) for cells in grid))


each_kind = pytest.mark.parametrize("save", [save_xlsx, save_xls, save_ods])


@pytest.fixture
def book(tmp_path):
    return tmp_path / "class"


@each_kind
def test_a_workbook_is_known_by_its_content(book, save):
    save(book, GRID)
    (row,) = read_table(book).rows
    cells = {"audio": "a.wav", "text": "Hi, you", "speaker": "17", "mark": "3.5"}
    assert (row.line, row.cells) == (4, cells)


def test_a_workbook_that_is_damaged_or_has_two_tables_says_so(book):
    save_xlsx(book, GRID, GRID)
    with pytest.raises(UserError, match="'Sheet1', 'Sheet2'"):
        read_table(book)
    book.write_bytes(book.read_bytes()[:500])
    with pytest.raises(UserError, match="no workbook that can be read"):
        read_table(book)


@each_kind
def test_a_cell_merged_down_a_workbook_is_in_each_row(book, save):
    save(book, [["audio", "text"], ["a.wav", "Hi"], ["b.wav"], ["c.wav"]], merged=True)
    assert [row.get("text") for row in read_table(book).rows] == ["Hi", "Hi", ""]


@pytest.mark.parametrize(
    ("save", "far"),
    [(save_xlsx, (5000, 16384)), (save_xls, (30000, 256)), (save_ods, (1048576, 16384))],
)
def test_a_stray_far_cell_costs_no_memory_and_is_no_row(book, save, far):
    save(book, GRID, far=far)
    tracemalloc.start()
    try:
        rows, peak = read_table(book).rows, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [row.id for row in rows] == ["a"]
    assert peak < 30e6


def test_a_small_file_that_stands_for_a_huge_table_is_refused(book, monkeypatch):
    save_ods(book, GRID, last_repeats=1_000_000)
    with pytest.raises(UserError, match="too large: a sheet has over 2,000,000 cells"):
        read_table(book)
    save_xlsx(book, GRID)
    monkeypatch.setattr("sse_py.tables.workbooks.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(UserError, match="too large: it unpacks to over"):
        read_table(book)


@pytest.mark.parametrize(
    ("save", "prompt", "cause"),
    [
        *((save, "#N/A", "error #N/A") for save in (save_xlsx, save_xls, save_ods, save_csv)),
        *((save, "=A1", "formula with no value") for save in (save_xlsx, save_ods)),
    ],
)
def test_a_prompt_whose_formula_failed_is_a_bad_row(scorer, book, save, prompt, cause):
    save(book, [["audio", "passage", "remark"], ["a.wav", prompt], ["b.wav", "Hi", prompt]])
    with journal_beside(None) as journal:
        bad, other = TableScoring(scorer, journal).score(read_table(book).rows)
    assert [result.reasons[0].code for result in (bad, other)] == ["bad_row", "missing_audio"]
    assert cause in bad.reasons[0].message


def test_a_formula_that_was_worked_out_gives_its_text(book):
    save_xlsx(book, [["audio", "text"], ["a.wav", "=A1"], ["b.wav", "=A2"]])
    with zipfile.ZipFile(book) as saved:
        parts = {name: saved.read(name).decode() for name in saved.namelist()}
    with zipfile.ZipFile(book, "w") as worked:
        for name, part in parts.items():
            for formula, value in {"A1": "One_x000D_two", "A2": ""}.items():
                old = f"><f>{formula}</f><v />"
                part = part.replace(old, f' t="str"><f>{formula}</f><v>{value}</v>')
            worked.writestr(name, part)
    found = [(row.get("text"), row.flaws) for row in read_table(book).rows]
    assert found == [("One\rtwo", {}), ("", {})]


def test_ratings_whose_formulas_failed_are_reported_unless_they_are_missing(book):
    rows = [["a.wav", 3, "=B2"], ["b.wav", "#DIV/0!"], ["c.wav", "#N/A"]]
    save_xlsx(book, [["audio", "pace", "total"], *rows])
    first, second = corpus_of(read_table(book), book, CorpusConfig(scale=(1, 5))).faults
    assert first.startswith("row 2: Its 'total' is a formula with no value")
    assert second.startswith("row 3: Its 'pace' is the spreadsheet's error #DIV/0!")


@each_kind
def test_a_prompt_is_read_as_it_is_shown_or_not_at_all(book, save):
    prompts = [
        Formatted(4.5, '"$"#,##0.00', "$4.50"),
        Formatted(0.5, "0%", "50%"),
        Formatted(date(2027, 6, 5), "mmmm d", "June 5"),
        Formatted(7, "000", "007"),
        Formatted(1984, "General", "1984"),
        Formatted(time(1), "h:mm", "1:00"),
    ]
    save(book, [["audio", "text"], *(["a.wav", prompt] for prompt in prompts)])
    rows, unknown = read_table(book).rows, 0 if save is save_ods else 4
    assert [row.get("text") for row in rows[unknown:]] == [p.shown for p in prompts[unknown:]]
    assert ["Format the cell as Text" in row.flaws["text"] for row in rows if row.flaws] == [
        True
    ] * unknown


@each_kind
def test_a_time_is_as_it_was_typed_and_a_date_or_a_rating_is_whole(book, save):
    exact = [Formatted(date(2027, 1, 5), "d-mmm", "5-Jan"), Formatted(3.25, "0", "3")]
    times = [Formatted(time(1), "h:mm", "1:00"), Formatted(60, "#,##0", "60")]
    save(book, [["audio", "timed", "date", "mark"], *(["a.wav", own, *exact] for own in times)])
    assert [list(row.cells.values())[1:] for row in read_table(book).rows] == [
        [timed, "2027-01-05", "3.25"] for timed in ("1:00", "60")
    ]
