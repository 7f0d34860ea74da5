"""The pupil and the date for each file of a drop, which the teacher checks before it is added."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from sse_py.classroom.drop_dates import days_in_names, days_in_sheet
from sse_py.classroom.drop_names import pupils_in
from sse_py.classroom.file_names import date_in
from sse_py.classroom.questions import Question, Questions
from sse_py.tables.columns import headers_among, headers_for
from sse_py.tables.folder import RECORDING_NAME, first_few
from sse_py.tables.table import MISSING, Table, TableRow

GIVEN_NAMES = (
    "pupil name", "student name", "full name", "name", "first name", "given name", "forename",
    "pupil", "student", "child", "learner", "reader",
)  # fmt: skip
FAMILY_NAMES = ("last name", "surname", "family name")
NOT_LISTED = "It is not in the spreadsheet."


@dataclass
class Label:
    path: str
    pupil: str = ""
    date: str = ""
    note: str = ""


@dataclass
class Plan:
    labels: list[Label] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def sheet_columns(cells: Mapping[str, Sequence[str]], _table: str) -> dict[str, str]:
    """Her passage is pasted, so no column is a prompt. A name serves her better than an id."""
    found = {
        "audio": headers_for("audio", list(cells)),
        "date": headers_for("date", list(cells)),
        "given name": headers_among(GIVEN_NAMES, cells) + headers_for("speaker", list(cells)),
        "family name": headers_among(FAMILY_NAMES, cells),
    }
    return {name: name for name in cells} | {own[0]: use for use, own in found.items() if own}


def plan(
    paths: Sequence[str], known: Iterable[str], sheet: Table | None, answers: Mapping[str, str]
) -> Plan:
    """The spreadsheet's word counts over a file's name."""
    recordings = [path for path in paths if RECORDING_NAME.fullmatch(PurePosixPath(path).name)]
    result, questions = Plan(list(map(Label, recordings))), Questions(answers)
    if others := sorted(set(paths) - set(recordings)):
        result.notes.append(f"Passed over, as not named like recordings: {first_few(others)}.")
    in_sheet = _apply_sheet(sheet, result) if sheet else {}
    if not all(label.pupil for label in result.labels):
        for label, name in zip(result.labels, pupils_in(recordings, known, questions), strict=True):
            label.pupil = label.pupil or name
    in_names = {path: date_in(path) for path in recordings if path not in in_sheet}
    by_path = {label.path: label for label in result.labels}
    for cells, days_in in ((in_sheet, days_in_sheet), (in_names, days_in_names)):
        days = days_in(cells.values(), questions)
        for path, cell in cells.items():
            if isinstance(day := days.get(cell, ""), ValueError):
                by_path[path].note = f"{day}."
            else:
                by_path[path].date = str(day)
    result.questions = list(questions.asked.values())
    return result


def _apply_sheet(sheet: Table, result: Plan) -> dict[str, str]:
    """Gives the labels their pupils, and returns their dates as they are written."""
    if not {"given name", "family name", "date"} & set(sheet.columns):
        result.notes.append("The spreadsheet has no column such as “pupil”, “name” or “date”.")
        return {}
    rows, dates = _rows_by_path(sheet, result), dict[str, str]()
    for label in result.labels:
        facts = {(_name_of(row), _cell(row, "date")) for row in rows.get(label.path, [])}
        if len(facts) != 1:
            lines = first_few([str(row.line) for row in rows[label.path]])
            label.note = f"The spreadsheet's rows {lines} differ." if facts else NOT_LISTED
            continue
        ((name, date),) = facts
        label.pupil = name
        dates |= {label.path: date} if date else {}
    return dates


def _rows_by_path(sheet: Table, result: Plan) -> dict[str, list[TableRow]]:
    """A row may give more of a file's folders or fewer, and may leave out its suffix."""
    by_name, rows, unmatched = defaultdict(list), defaultdict(list), []
    for label in result.labels:
        *folders, name = _path_parts(label.path)
        for key in {name, PurePosixPath(name).stem}:
            by_name[key].append((folders, label.path))
    for row in sheet.rows:
        *folders, name = _path_parts(row.get("audio"))
        shared = {path: _shared_end(folders, own) for own, path in by_name.get(name, [])}
        most = max([0, *shared.values()])
        nearest = [path for path, count in shared.items() if count == most]
        if row.fault or len(nearest) > 1:
            cause = row.fault or f"{len(nearest)} files have its name. Give its folder too."
            result.notes.append(f"Row {row.line} of the spreadsheet is not used. {cause}")
        elif nearest:
            rows[nearest[0]].append(row)
        else:
            unmatched.append(row.get("audio"))
    if unmatched and result.labels:
        result.notes.append(
            f"In the spreadsheet, but not among these files: {first_few(unmatched)}."
        )
    return rows


def _shared_end(first: list[str], second: list[str]) -> int:
    """How many folders two paths end in alike, or -1 if they differ in one."""
    count = min(len(first), len(second))
    return count if first[len(first) - count :] == second[len(second) - count :] else -1


def _path_parts(path: str) -> list[str]:
    parts = unicodedata.normalize("NFKC", path).casefold().replace("\\", "/").split("/")
    return [part for part in parts[:-1] if part not in ("", ".")] + parts[-1:]


def _name_of(row: TableRow) -> str:
    given, family = (row.get(column).strip("-") for column in ("given name", "family name"))
    return given if given.endswith(f" {family}") else f"{given} {family}".strip()


def _cell(row: TableRow, column: str) -> str:
    return "" if row.get(column).lower() in MISSING else row.get(column)
